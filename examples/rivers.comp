// Rain wears a rising land into mountains. Each drop runs downhill, and the ground sinks where many pass.
#include <motes/noise.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    vec2 heading;
};

struct Ground {
    float height;
    float stream; // The area whose rain passes through.
    uint counted; // The drops that are in `stream` already.
};

struct Wet { uint drops; }; // That have ever passed through.

uniform int columns = 1024, rows = 576;
uniform int pace = 8;        // [1, 50] Rounds in a step
uniform float uplift = 0.1;  // [0, 0.4]
uniform float wear = 0.15;   // [0, 1]
uniform float creep = 0.001; // [0, 0.05] How fast soil slides, which rounds the ridges
uniform float tide = 0.02;   // [0.001, 0.1] The height of the water in the picture

const vec3 EXTENT = vec3(1.778, 1.0, 1.0), SUN = vec3(-0.8, 0.55, 0.42);
const float SOAK = 0.3; // The share of drops that soak away, on a path as long as the map is high.

#pragma motes grid Ground land size=columns,rows box=EXTENT
#pragma motes grid Wet wet size=columns,rows box=EXTENT
#pragma motes passes (run erode)*pace
#pragma motes default simulation.count = 500k
#pragma motes default camera.position = 0, 0, 2.38
#pragma motes default render.bloom = 0

// Above zero on land.
float inland(vec2 place) {
    vec3 at = vec3(place, 7.5 + float(sim.seed % 64u));
    float bends = 0.3 * sin(2.0 * place.x + 0.5) + 0.3 * noise(1.6 * at);
    return abs(place.y + 0.3 * place.x + bends) - 0.035 - 0.015 * place.x;
}

float cell_size() {
    return 2.0 / float(rows);
}

void spawn(inout Ground g) {
    vec3 at = land_centre(sim.cell);
    float bumps = abs(0.001 * noise(6.0 * at) + 0.0004 * noise(19.0 * at) + 0.0002 * noise(57.0 * at));
    g.height = 0.0015 * inland(at.xy) + min(20.0 * inland(at.xy), 1.0) * bumps;
}

void spawn(inout Particle p) {
    p.position.xy = EXTENT.xy * (2.0 * random2() - 1.0);
    p.heading = vec2(0.0);
}

vec2 slope_at(vec3 at) {
    vec3 d = vec3(0.5 * cell_size(), 0.0, 0.0);
    return vec2(land_at(at + d).height - land_at(at - d).height,
                land_at(at + d.yxy).height - land_at(at - d.yxy).height) / cell_size();
}

// A drop keeps some of its heading, which carries it over hollows.
void run(inout Particle p) {
    p.heading = normalize(1.5 * p.heading - normalize(slope_at(p.position) + 1e-9));
    p.position.xy += cell_size() * p.heading;
    p.position = clamp(p.position, -0.999 * EXTENT, 0.999 * EXTENT);
    wet_add(wet_index(p.position), Wet(1u));
    if (land_at(p.position).height < 0.0 || random1() < SOAK / float(rows)) spawn(p);
}

// The stream power law: the ground sinks by its slope, times a power of the stream.
void erode(inout Ground g) {
    float drops = float(wet_cell(sim.cell).drops - g.counted), steepest = 0.0, mean = 0.0;
    g.counted = wet_cell(sim.cell).drops;
    g.stream = mix(g.stream, drops * float(columns * rows) / (SOAK * float(sim.count)), 0.1);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) {
            float other = land_cell(clamp(sim.cell + ivec3(x, y, 0), ivec3(0), land_size - 1)).height;
            steepest = max(steepest, (g.height - other) / max(length(vec2(x, y)), 1.0));
            mean += other / 9.0;
        }
    float rise = 0.05 * uplift * cell_size() * smoothstep(0.0, 0.35, inland(land_centre(sim.cell).xy));
    float worn = 0.25 * wear * pow(g.stream + 0.03, 0.65);
    if (g.height > 0.0) g.height += rise - steepest * worn / (1.0 + worn) + creep * (mean - g.height);
}

// The drops do not show.
vec4 shade(Particle p) {
    return vec4(0.0);
}

// A map in low sunlight, with the valleys flooded.
vec4 shade(Ground g) {
    vec3 at = land_centre(sim.cell), to_sun = normalize(SUN), normal = normalize(vec3(-slope_at(at), 0.6));
    float lit = 1.0;
    for (float away = cell_size(); away < 0.2; away *= 1.25)
        lit = min(lit, 0.5 + 10.0 * (g.height + away * to_sun.z * 0.6 - land_at(at + away * to_sun).height) / away);
    lit = max(lit, 0.0);
    vec3 daylight = vec3(2.2, 1.6, 1.0) * max(dot(normal, to_sun), 0.0) * lit + vec3(0.1, 0.14, 0.25) * normal.z;
    vec3 rock = mix(vec3(0.3, 0.09, 0.03), vec3(0.75, 0.42, 0.2), smoothstep(tide, 3.5 * tide, g.height));
    float depth = 1.0 - g.height / tide;
    vec3 water = vec3(0.3, 0.75, 0.62) * exp(-vec3(11.0, 4.4, 3.0) * max(depth, 0.0)) + vec3(0.001, 0.002, 0.0);
    return vec4(mix(rock * daylight, water * (0.7 + 0.3 * lit), smoothstep(-0.03, 0.03, depth)), 1.0);
}
