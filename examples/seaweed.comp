// Seaweed grows, and is printed as a cyanotype: the paper turns blue wherever the sun reaches it. Each growing tip
// leaves a stem behind it, and buds new tips to either side in turn.
#include <motes/noise.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    float heading; // In radians.
    float reach;   // The whole length of its branch.
    float grown;   // The share of that which is behind it.
    float curl;    // Radians over the whole branch.
    bool is_tip;
};

uniform float current = 1.1;    // [0, 3] How much the water bends it
uniform float bushiness = 0.42; // [0.1, 0.45] The length of a bud, beside that of its branch

#pragma motes births alive=11 most=2
#pragma motes post print
#pragma motes default simulation.count = 350k
#pragma motes default camera.position = 0, 0, 5
#pragma motes default camera.fov = 23
#pragma motes default render.bloom = 0
#pragma motes default render.tone = none

const vec2 ROOT = vec2(-0.4, -0.62);
const float SHORTEST = 0.011; // Of a branch.

// Four fronds, and the short roots that hold them to a rock.
void spawn(inout Particle p) {
    float fan = float(sim.id) - 1.5, reach = (1.8 - 0.16 * fan) * (0.75 + 0.3 * random1());
    p = Particle(vec3(ROOT, 0.0), 1.15 + 0.22 * fan, reach, 0.0, 0.85 * fan - 0.1, true);
    if (sim.id >= 4u) p = Particle(p.position, 3.3 + 1.5 * random1(), 0.1 + 0.22 * random1(), 0.0, 0.6 * random_normal() - 0.7, true);
}

vec3 stride(Particle p) {
    return clamp(p.reach / 40.0, 0.003, 0.012) * vec3(cos(p.heading), sin(p.heading), 0.0);
}

void update(inout Particle p) {
    if (!p.is_tip) return;
    float share = length(stride(p)) / p.reach;
    vec3 water = curl_noise(vec3(1.6 * p.position.xy, float(sim.seed % 256u) + 0.5)) + vec3(0.1, 0.2, 0.0);
    p.heading += share * p.curl + current * cross(stride(p), water).z + 0.4 * sqrt(share) * random_normal();
    p.position += stride(p);
    p.position.z += 2.0 * share * p.reach * noise(vec3(2.0 * p.position.xy, 2.0 * p.heading)); // It lifts off the paper.
    motes_emit(Particle(p.position, p.heading, p.reach, p.grown, 0.0, false));

    float buds = min(60.0 * sqrt(p.reach), 24.0), budded = floor(buds * p.grown), side = 2.0 * mod(budded, 2.0) - 1.0;
    p.grown += share;
    if (p.grown >= 1.0 || (p.reach < 1.0 && random1() < 0.25 * share)) motes_die(); // Some break off.
    // The longest buds are near the middle of a branch.
    float outline = sqrt(max(1.0 - p.grown, 0.0)) * smoothstep(0.05, 0.45, p.grown);
    float reach = bushiness * p.reach * outline * (0.65 + 0.9 * pow(random1(), 6.0)) * (1.0 + 0.45 * noise(3.0 * p.position));
    if (floor(buds * p.grown) > budded && reach > SHORTEST)
        motes_emit(Particle(p.position, p.heading + side * (0.7 + 0.3 * random1()), reach, 0.0, -0.8 * side, true));
}

// The light that is drawn stands for the sunlight that is stopped: red by what lies on the paper, and green by the rest.
void draw(Particle p) {
    float radius = 0.00055 + 0.003 * pow(p.reach, 0.9) * (1.0 - p.grown) * (1.0 + 0.9 * noise(45.0 * p.position));
    float lifted = smoothstep(0.2, 0.45, p.position.z);
    vec3 to = vec3(p.position.xy, 0.0);
    motes_line(to - stride(p), to, radius, vec4(1.0 - 0.9 * lifted, 0.1 + lifted, 0.0, 0.55 + 0.6 * sqrt(p.reach)));
    // Some twigs have a blade, so thin that most of the light passes.
    float blade = 0.1 * p.reach * sin(3.1415927 * p.grown * p.grown) * step(0.06, p.reach) * step(p.reach, 0.3) * step(0.45, fract(917.0 * p.reach));
    if (p.position.y > ROOT.y + 0.1) motes_line(to - stride(p), to, blade, vec4(0.3, 0.0, 0.0, 1.0));
}

// Light creeps under what is lifted. The paper's coat was brushed on from side to side, and pooled at its edge.
vec4 print(vec2 uv) {
    vec2 half_size = 0.5 * sim.resolution / sim.resolution.y;
    vec3 at = vec3((2.0 * uv - 1.0) * half_size, 0.5);
    float stopped = motes_picture(uv).r;
    for (float i = 0.5; i < 40.0; i++)
        stopped += 0.03 * motes_picture(uv + 0.00006 * i * vec2(cos(2.4 * i), sin(2.4 * i)) / half_size).g;
    float bristles = 0.0, fibres = noise(vec3(300.0 * at.xy + 3.0 * noise(70.0 * at), 0.5));
    for (float size = 1.0; size < 30.0; size *= 2.3)
        bristles += noise(vec3(0.8 * at.x, size * (9.0 * at.y + 0.7 * noise(1.5 * at) + 0.5 * at.x * at.x), size)) * pow(size, -0.45);
    vec2 room = half_size - abs(at.xy) - vec2(0.055, 0.03) + vec2(0.022, 0.011) * bristles + 0.008 * noise(7.0 * at) + 0.006 * fibres;
    float coat = smoothstep(0.0, 0.008, min(room.x, room.y)) * (1.0 + 0.35 * exp(-45.0 * max(min(room.x, room.y), 0.0)));
    coat *= 0.95 + 0.17 * noise(2.2 * at) + 0.04 * bristles + 0.13 * fibres;
    return vec4(vec3(0.9, 0.89, 0.82) * exp(-vec3(5.8, 3.9, 2.4) * coat * exp(-2.2 * stopped)), 1.0);
}
