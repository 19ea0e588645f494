// Water, jelly, snow and sand, by the moving least squares material point method (Hu et al., 2018).
// Particles carry the matter and remember how it is deformed. In each step they share out their
// momentum on a grid, where it meets gravity and the walls, and then take back the result.
#include <motes/color.glsl>
#include <motes/matrix.glsl>
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/tank.glsl>
#include <motes/vector.glsl>

const int WATER = 0, JELLY = 1, SNOW = 2, SAND = 3;
const float MASS[4] = float[](1.0, 0.8, 0.5, 1.5);

struct Particle {
    vec3 position;
    vec3 velocity;
    mat3 affine;  // How the velocity that it hands to the grid varies, for each cell of distance.
    int material;
    float volume; // 1 at first. For snow and sand, only the part that will not spring back.
    mat3 strain;  // The deformation that would spring back. Water has none.
};

// `motion` is momentum after `scatter`, and velocity after `settle`.
struct Node { vec3 motion; float mass; };

// Each body is a box or a ball of one material. mpm.c fits `side` and `gravity` to the count.
const int BODIES = 4;
uniform int body_count = 4; // [1, 4] At a reset
uniform int materials[BODIES] = int[](WATER, JELLY, SNOW, SAND); // [0, 3] Water, jelly, snow or sand
uniform bool balls[BODIES] = bool[](false, false, true, true);   // Round, or else square
uniform vec3 centres[BODIES] = vec3[](vec3(0.0, -0.9, 0.0), vec3(0.3, -0.1, 0.35), vec3(-0.45, 0.05, 0.2), vec3(0.1, -0.25, -0.45));
uniform vec3 sizes[BODIES] = vec3[](vec3(1.0, 0.1, 1.0), vec3(0.2), vec3(0.28), vec3(0.34)); // Half of each
uniform float tumble = 0.5;     // [0, 2] How fast solid bodies spin at a reset
uniform float firmness = 0.25;  // [0.02, 1] Of jelly
uniform float crumbling = 0.01; // [0.002, 0.1] The stretch at which snow breaks
uniform float repose = 35.0;    // [5, 50] Sand's angle of friction, in degrees
uniform float friction = 0.5;   // [0, 2] Of the floor and walls
uniform float reach = 0.4;      // [0.1, 1] Of the pointer, which lifts what is near it
uniform bool glass = true;      // Show the tank and the floor
uniform float gravity;          // In world units per second squared
uniform int side;               // Cells along each edge of the tank, which runs from -1 to 1

#pragma motes grid Node nodes size=side,side,side clear unit=1.0/67108864.0
#pragma motes passes scatter settle gather
#pragma motes post show_tank
#pragma motes dt 1/600

const float COURANT = 0.4; // How many cells sound travels in a step. Much more is unstable.
const int WALL = 2;        // Its thickness in cells.

float cell = 2.0 / float(side);
float tank = max(1.0 - float(WALL) * cell, 0.0); // Half its inside width.
float sound = COURANT * cell / sim.dt;

float body_volume(int body) {
    return abs(sizes[body].x * sizes[body].y * sizes[body].z) * (balls[body] ? 4.18879 : 8.0);
}

// Bodies share the particles by volume.
int own_body() {
    int last = clamp(body_count, 1, BODIES) - 1, body = 0;
    float rest = 0.0;
    for (int i = 0; i <= last; i++) rest += body_volume(i);
    rest *= (float(sim.id) + 0.5) / float(sim.count);
    while (body < last && rest > body_volume(body)) rest -= body_volume(body++);
    return body;
}

void spawn(inout Particle p) {
    int body = own_body();
    // Steps of these three fractions fill a cube evenly, for any count. They wrap round at 2^32.
    vec3 even = vec3(sim.id * uvec3(3518319155u, 2882110345u, 2360945575u)) / 4294967296.0;
    vec3 place = 2.0 * even - 1.0;
    if (balls[body]) {
        vec2 ring = sqrt(1.0 - place.y * place.y) * vec2(cos(6.2831853 * even.x), sin(6.2831853 * even.x));
        place = pow(even.z + 1e-9, 1.0 / 3.0) * vec3(ring.x, place.y, ring.y);
    }
    p.material = clamp(materials[body], WATER, SAND);
    // A ball of snow or sand is lumpy, and a block of jelly has rounded edges.
    vec3 squares = place * place;
    float farthest = sqrt(max(squares.x, max(squares.y, squares.z)));
    if (p.material >= SNOW && balls[body]) place *= 1.0 + 0.25 * noise(1.6 * place + float(body)) + 0.1 * noise(4.5 * place);
    if (p.material == JELLY && !balls[body]) place *= 1.04 * farthest / pow(dot(squares * squares, squares * squares) + 1e-20, 0.125);
    place = place * sizes[body] + 0.6 * cell * (random3() - 0.5);

    p.position = tank * clamp(centres[body] + place, -1.0, 1.0);
    if (p.material != WATER) p.velocity = tumble * sqrt(abs(gravity)) * cross(vec3(1.0, 0.5, 0.8), place);
    p.volume = 1.0;
    p.strain = mat3(1.0);
}

// Each material gives its Kirchhoff stress, in units of density × the speed of sound squared.
// The solids give it along the axes of their stretch, and may yield, which changes the stretch.

// Water resists being squeezed, and hardly being pulled apart. The last term stops it from ringing.
float water(inout float volume, float swelling) {
    volume = clamp(volume * (1.0 + swelling), 0.3, 1.3);
    return min(volume - 1.0, 0.001) + 0.3 * swelling;
}

// The fixed corotated model, with a Poisson's ratio of 1/4.
vec3 elastic(vec3 stretch) {
    float volume = stretch.x * stretch.y * stretch.z;
    return (2.0 * (stretch - 1.0) * stretch + (volume - 1.0) * volume) / 3.0;
}

// Snow gives way beyond a small stretch, and hardens as it is packed (Stomakhin et al., 2013).
vec3 snow(inout vec3 stretch, inout float volume) {
    vec3 kept = clamp(stretch, 1.0 - 3.0 * crumbling, 1.0 + crumbling), lost = stretch / kept;
    volume = clamp(volume * lost.x * lost.y * lost.z, 0.3, 3.0);
    stretch = kept;
    return min(0.4 * exp(8.0 * (1.0 - volume)), 1.2) * elastic(stretch);
}

// Sand bears shear only in proportion to the pressure on it (Klár et al., 2016). Grains that have
// drawn apart bear nothing until they have closed up again.
vec3 sand(inout vec3 stretch, inout float volume) {
    vec3 logs = log(max(stretch, 0.1));
    float swelling = logs.x + logs.y + logs.z;
    vec3 shear = logs - swelling / 3.0;
    swelling += log(volume);
    volume = exp(clamp(swelling, 0.0, 0.5));
    swelling = min(swelling, 0.0);

    float slope = sin(radians(repose)), grip = 1.633 * slope / (3.0 - slope);
    logs = limit_length(shear, -2.5 * grip * swelling) + swelling / 3.0;
    stretch = exp(logs);
    return (2.0 * logs + swelling) / 3.0;
}

// Deforms a particle by one step's `flow`, and gives the stress that results.
mat3 deform(inout Particle p, mat3 flow) {
    if (p.material == WATER) return mat3(water(p.volume, flow[0].x + flow[1].y + flow[2].z));
    mat3 u, v;
    vec3 stretch, stress;
    svd(p.strain + flow * p.strain, u, stretch, v);
    stretch = clamp(stretch, 0.2, 3.0);
    if (p.material == JELLY) stress = firmness * elastic(stretch);
    else if (p.material == SNOW) stress = snow(stretch, p.volume);
    else stress = sand(stretch, p.volume);
    p.strain = u * diagonal(stretch) * transpose(v);
    return u * diagonal(stress) * transpose(u);
}

// A particle touches 3 × 3 × 3 cells. This gives the lowest, the particle's offset from its centre
// in cells, and the weights of a quadratic spline along each axis.
ivec3 stencil(vec3 position, out vec3 offset, out mat3 weights) {
    ivec3 first = nodes_index(position) - 1;
    offset = (position - nodes_centre(first)) / cell;
    weights = mat3(0.5 * (1.5 - offset) * (1.5 - offset), 0.75 - (offset - 1.0) * (offset - 1.0),
                   0.5 * (offset - 0.5) * (offset - 0.5));
    return first;
}

void scatter(inout Particle p) {
    vec3 offset;
    mat3 w;
    ivec3 first = stencil(p.position, offset, w);
    for (int k = 0; k < 3; k++)
        for (int j = 0; j < 3; j++)
            for (int i = 0; i < 3; i++) {
                float mass = MASS[p.material & 3] * w[i].x * w[j].y * w[k].z;
                vec3 velocity = p.velocity + p.affine * (vec3(i, j, k) - offset);
                nodes_add(first + ivec3(i, j, k), Node(mass * velocity, mass));
            }
}

void settle(inout Node n) {
    if (n.mass <= 0.0) return;
    vec3 velocity = n.motion / n.mass - vec3(0.0, gravity * sim.dt, 0.0);

    vec3 to_pointer = sim.pointer - nodes_centre(sim.cell);
    if (sim.pointer_down && length(to_pointer) < reach)
        velocity += gravity * sim.dt * (6.0 * to_pointer / reach + vec3(0.0, 1.0, 0.0));

    // Walls stop what moves into them, and rub as hard as they are pressed.
    vec3 stopped = min(velocity, 0.0) * vec3(lessThanEqual(sim.cell, ivec3(WALL))) +
                   max(velocity, 0.0) * vec3(greaterThanEqual(sim.cell, nodes_size - 1 - WALL));
    velocity -= stopped;
    velocity -= limit_length(velocity, friction * length(stopped));
    n.motion = limit_length(velocity, sound);
}

void gather(inout Particle p) {
    vec3 offset;
    mat3 w, gradient = mat3(0.0);
    ivec3 first = stencil(p.position, offset, w);
    p.velocity = vec3(0.0);
    for (int k = 0; k < 3; k++)
        for (int j = 0; j < 3; j++)
            for (int i = 0; i < 3; i++) {
                vec3 share = w[i].x * w[j].y * w[k].z * nodes_cell(first + ivec3(i, j, k)).motion;
                p.velocity += share;
                gradient += outerProduct(4.0 * share, vec3(i, j, k) - offset);
            }
    p.position = clamp(p.position + p.velocity * sim.dt, -tank, tank);

    // Stress pushes the cells round a particle in proportion to their distance, so it joins the gradient.
    mat3 stress = deform(p, gradient * (sim.dt / cell));
    p.affine = gradient - 4.0 * sim.dt / cell * sound * sound * stress;
}

const vec3 JELLY_COLORS[BODIES] = vec3[](vec3(0.22, 0.03, 0.5), vec3(0.6, 0.3, 0.012), vec3(0.04, 0.4, 0.12), vec3(0.42, 0.012, 0.03));

vec4 shade(Particle p) {
    float grain = random1(), pace = length(p.velocity) / sound;
    if (p.material == WATER) return vec4(mix(vec3(0.002, 0.03, 0.045), vec3(0.015, 0.2, 0.22), min(5.0 * pace, 1.0)), 1.0);
    if (p.material == JELLY) return vec4(JELLY_COLORS[own_body()], 1.0);
    if (p.material == SNOW) return vec4(oklch(0.92 + 0.06 * grain, 0.02, 0.7), 1.0);
    return vec4(oklch(0.55 + 0.2 * grain, 0.035, 0.19), 1.0);
}

float draw_radius(Particle p) {
    return (p.material == JELLY ? 0.7 : p.material == SNOW ? 0.45 : 0.45 / max(p.volume * p.volume, 1.0)) * cell;
}

vec4 show_tank(vec2 uv) {
    return glass ? in_glass_tank(uv, vec3(tank), vec3(0.003, 0.005, 0.008)) : motes_picture(uv);
}
