// Water in a tank, by weakly compressible smoothed particle hydrodynamics (Monaghan, 1994). Each
// particle is a blurred drop. One pass adds up the blurs to find the density, and the next moves
// each drop from high pressure to low.
#include <motes/bounds.glsl>
#include <motes/random.glsl>
#include <motes/tank.glsl>
#include <motes/vector.glsl>

// What neighbours read comes first, where it is cheapest to fetch.
struct Particle {
    vec3 position;
    vec3 velocity;
    float density; // In kilograms per cubic metre.
    float foam;    // From 0 to 1. It only changes the colour.
};

// Lengths are in world units. fluid.c fits `radius` and `scale` to the count.
uniform vec3 tank = vec3(2.4, 1.0, 0.45); // [0.3, 3] Half its size
uniform vec3 dam = vec3(0.45, 0.6, 1.0); // [0.1, 1] The part of it that the water fills at a reset
uniform float radius;                    // How far the blur of a drop reaches
uniform float scale;                     // Metres in a world unit
uniform float gravity = 9.81;            // [0, 20] In metres per second squared
uniform float rest_density = 1000.0;     // [500, 2000] In kilograms per cubic metre
uniform float viscosity = 0.04;          // [0, 0.5] Monaghan's alpha
uniform float air = 1.5;                 // [0, 5] How hard it holds back spray
uniform float rocking = 8.0;             // [0, 15] How many degrees the tank tips each way
uniform float reach = 0.5;               // [0.1, 1] Of the pointer, which lifts the water
uniform float sparkle = 0.0;             // [0, 1] In glow, how much of the light comes from a few drops
uniform bool glass = true;               // Show the tank and the floor

#pragma motes neighbours radius=radius box=tank
#pragma motes passes density:still force
#pragma motes post show_tank
#pragma motes dt 1/480

const float SPACING = 1.0 / 2.1; // Between drops at rest, in radii: about 38 neighbours.
const float SHARE = 0.351;       // Of the density at rest, the part that is a drop's own.
const float MIRROR = 1.84;       // A wall mirrors a drop and those beside it: this many in all.
const float COURANT = 0.45;      // How many radii sound travels in a step. More is unstable.

// Wendland's kernel, for a distance q in radii, and its slope divided by q.
float blur(float q) {
    float gap = max(1.0 - q, 0.0);
    return gap * gap * gap * gap * (1.0 + 4.0 * q);
}

float blur_slope(float q) {
    float gap = max(1.0 - q, 0.0);
    return -20.0 * gap * gap * gap;
}

// Sound is far slower than in real water, but as fast as the time step allows.
float sound_speed() {
    return COURANT * radius / sim.dt;
}

// Pressure over density squared, with the density at rest and the speed of sound as units. Water
// pushes back when it is squeezed, but does not pull.
float stress(Particle p) {
    float squeeze = max(p.density / rest_density, 1.0);
    return (squeeze - 1.0) / (squeeze * squeeze);
}

// From a drop to its image in the nearest wall on each axis, in radii.
vec3 to_images(vec3 position) {
    return 2.0 * sign(position) * max(tank - abs(position), 0.0) / radius;
}

// A block in the near left corner, stacked layer by layer.
void spawn(inout Particle p) {
    float spacing = SPACING * radius;
    vec2 base = 2.0 * tank.xz * dam.xz;
    uvec2 rows = uvec2(clamp(round(base / spacing), 1.0, 4096.0));
    vec2 pitch = max(base / vec2(rows), 0.5 * spacing);
    vec3 cell = vec3(pitch.x, spacing * spacing * spacing / (pitch.x * pitch.y), pitch.y);
    vec3 place = vec3(sim.id % rows.x, sim.id / (rows.x * rows.y), sim.id / rows.x % rows.y);
    place = cell * (place + 0.5 + 0.04 * (random3() - 0.5));

    // Already squeezed by its own weight, or it would bounce like jelly.
    float height = 2.0 * tank.y * dam.y, sound = sound_speed();
    float above = height - 0.5 * min(place.y, height); // The mean depth of what is under this drop.
    place.y *= 1.0 - clamp(gravity / scale * above / (sound * sound), 0.0, 0.1);
    p.position = (place - tank) * vec3(1.0, 1.0, -1.0);
    p.density = rest_density;
}

void density(inout Particle p) {
    vec3 images = abs(to_images(p.position));
    float sum = blur(0.0) + MIRROR * (blur(images.x) + blur(images.y) + blur(images.z));
    for_each_neighbour(n) sum += blur(sqrt(n.distance2) / radius);
    p.density = rest_density * SHARE * sum;
}

// Gravity, as felt in a tank that rocks in time with its longest wave.
vec3 weight() {
    float g = gravity / scale, wavenumber = 1.5707963 / tank.x;
    float depth = 2.0 * tank.y * dam.x * dam.y * dam.z;
    float hertz = sqrt(abs(g * wavenumber * tanh(min(wavenumber * depth, 9.0)))) / 6.2831853;
    float tilt = radians(rocking) * sin(6.2831853 * motes_phase(hertz));
    return g * vec3(sin(tilt), -cos(tilt), 0.0);
}

void force(inout Particle p) {
    float sound = sound_speed(), own = stress(p);
    vec3 images = to_images(p.position), q = abs(images);
    vec3 push = 2.0 * MIRROR * own * images * vec3(blur_slope(q.x), blur_slope(q.y), blur_slope(q.z));
    float churn = 0.0;
    for_each_neighbour(n) {
        vec3 offset = n.offset / radius, slip = (n.particle.velocity - p.velocity) / sound;
        float q2 = dot(offset, offset), slope = blur_slope(sqrt(q2));
        float friction = -0.5 * viscosity * dot(slip, offset) / (q2 + 0.0025);
        push += (own + stress(n.particle) + friction) * slope * offset;
        churn -= slope * dot(slip, slip);
    }
    vec3 acceleration = SHARE * sound * sound / radius * push + weight();

    vec3 to_pointer = sim.pointer - p.position;
    if (sim.pointer_down && length(to_pointer) < reach)
        acceleration += 4.0 * gravity / scale * to_pointer / reach - weight();

    float spray = 1.0 - smoothstep(0.4, 0.75, p.density / rest_density);
    p.velocity = limit_length(p.velocity + acceleration * sim.dt, sound);
    p.velocity /= 1.0 + air * spray * length(p.velocity) * sim.dt;
    p.position += p.velocity * sim.dt;
    bounce(p.position, p.velocity, tank - 0.3 * SPACING * radius, 0.0);

    // Foam forms where drops are flung apart or tumble over each other, and fades.
    p.foam = max(0.992 * p.foam, max(spray, smoothstep(0.01, 0.15, churn)));
}

// Still water is ink blue. It turns turquoise as it runs, and white where it breaks.
vec4 shade(Particle p) {
    float pace = smoothstep(0.0, 0.25, length(p.velocity) / sound_speed()), foam = smoothstep(0.5, 1.0, p.foam);
    vec3 water = mix(vec3(0.0005, 0.008, 0.02), vec3(0.008, 0.22, 0.21), pace * pace);
    // A few thousand drops shine, whatever the count, and their trails show the flow. Foam shines as it is
    // thrown up. The light fades toward the ends of the tank and its floor.
    float rarity = max(float(sim.count) / 5000.0, 1.0), shine = 0.12 + rarity * exp(-rarity * random1());
    vec2 room = smoothstep(0.0, 0.4, vec2(tank.x - abs(p.position.x), tank.y + p.position.y + 0.1));
    shine = mix((2.0 + 3.0 * pace) * shine, 0.15 + 30.0 * random1() * random1() * smoothstep(0.0, 0.1, p.velocity.y / sound_speed()), smoothstep(0.1, 0.5, p.foam));
    return vec4(mix(water, vec3(0.85, 0.95, 1.0), mix(0.8, 0.4, sparkle) * foam), mix(1.0, shine * (0.01 + room.x * room.y), sparkle));
}

float draw_radius(Particle p) {
    return 0.75 * SPACING * radius * mix(0.12, 1.0, smoothstep(0.3, 0.85, p.density / rest_density)); // Spray is fine.
}

vec4 show_tank(vec2 uv) {
    return glass ? in_glass_tank(uv, tank, vec3(0.002, 0.004, 0.006)) : motes_picture(uv);
}
