// Gray and Scott's reaction-diffusion: two chemicals spread, and one turns the other into itself.
// There are no particles, only a grid, which is shown wound into a shell. Hold the right button to add some.
#include <motes/bounds.glsl>
#include <motes/noise.glsl>

struct Cell {
    float food;
    float growth;
};

uniform int side = 384;      // Cells from bottom to top
uniform int columns = 682;   // Cells from left to right
uniform int pace = 12;       // [1, 40] Rounds of the rule in a step
uniform float feed = 0.037;  // [0.01, 0.08] How fast food arrives
uniform float kill = 0.0605; // [0.045, 0.07] How fast growth dies
uniform float variety = 1.0; // [0, 2] How much those two differ from place to place
uniform bool coiled = true;  // Show the dish wound into a shell
uniform vec3 extent = vec3(1.778, 1.0, 1.0); // Half the size of the dish

const vec2 EYE = vec2(0.7, 0.22); // The middle of the shell.

#pragma motes grid Cell dish size=columns,side box=extent wrap
#pragma motes passes react*pace

vec2 amounts(int right, int up) {
    Cell c = dish_cell(sim.cell + ivec3(right, up, 0));
    return vec2(c.food, c.growth);
}

// Which place in the dish is shown at a place in the picture. The dish wraps, so it can be wound round a point:
// the logarithm of the distance goes along it, and the angle goes across. That scales shapes, and keeps them.
vec3 shown_at(vec3 place) {
    vec2 from_eye = place.xy - EYE;
    vec2 wound = vec2(log(length(from_eye) + 1e-6), atan(from_eye.y, from_eye.x + 1e-9)) * extent.y / 1.5707963;
    return coiled ? vec3(wound.x - 0.1, wound.y, 0.0) : place;
}

void spawn(inout Cell c) {
    bool seeded = noise(vec3(sim.cell.xy, sim.seed % 1000u) / 17.0) > 0.42;
    c = seeded ? Cell(0.5, 0.25) : Cell(1.0, 0.0);
}

void react(inout Cell c) {
    vec2 sides = amounts(1, 0) + amounts(-1, 0) + amounts(0, 1) + amounts(0, -1);
    vec2 corners = amounts(1, 1) + amounts(-1, 1) + amounts(1, -1) + amounts(-1, -1);
    vec2 laplacian = 0.2 * sides + 0.05 * corners - amounts(0, 0);

    // Mazes in the middle give way to spots at the rim.
    vec3 place = dish_centre(sim.cell);
    float dying = kill + variety * 0.0026 * (dot(place, place) - 0.5) / (1.0 + 0.2 * dot(place, place));
    float eaten = c.food * c.growth * c.growth;
    c.food += laplacian.x - eaten + feed * (1.0 - c.food);
    c.growth += 0.5 * laplacian.y + eaten - (dying + feed) * c.growth;
    if (sim.pointer_down && length(wrap(place - shown_at(sim.pointer), extent).xy) < 0.04) c = Cell(0.5, 0.25);
}

float height(vec3 place) {
    return dish_at(shown_at(place)).growth;
}

// Lit as if growth were a height: ridges of beaten gold, over a dark glaze with fine contours.
vec4 shade(Cell c) {
    vec3 at = dish_centre(sim.cell), d = vec3(0.005, 0.0, 0.0);
    float here = height(at), size = coiled ? 0.1 + distance(at.xy, EYE) : 0.7;
    vec2 slope = vec2(height(at + d.xyy) - height(at - d.xyy), height(at + d.yxy) - height(at - d.yxy));
    vec3 normal = normalize(vec3(-13.0 * size * slope, 1.0) + 0.1 * curl_noise(70.0 * at));
    float lit = max(dot(normal, normalize(vec3(-0.35, 0.45, 0.8))), 1e-3), rim = max(dot(normal.xy, vec2(0.7, -0.7)), 0.0);
    vec3 gold = vec3(1.0, 0.5, 0.12) * (0.03 + 0.8 * pow(lit, 7.0) + 0.5 * rim * rim) + vec3(1.6, 1.3, 0.8) * pow(lit, 50.0);
    vec3 glaze = vec3(0.001, 0.016, 0.028) * (0.5 + 2.0 * pow(0.5 + 0.499 * sin(130.0 * here), 3.0)) * (1.0 - smoothstep(0.1, 0.26, here));
    return vec4(mix(glaze, gold, smoothstep(0.235, 0.255, here)) * 2.2 / (1.0 + size * size), 1.0);
}
