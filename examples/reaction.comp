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

// Lit as if growth were a height: ridges of polished gold, which cast shadows on a dark glaze.
vec4 shade(Cell c) {
    vec3 at = dish_centre(sim.cell);
    float here = height(at), size = coiled ? distance(at.xy, EYE) : 0.64;
    vec3 d = vec3(0.008 * size + 0.001, 0.0, 0.0);
    vec2 slope = vec2(height(at + d.xyy) - height(at - d.xyy), height(at + d.yxy) - height(at - d.yxy));
    vec3 mirrored = reflect(vec3(0.0, 0.0, -1.0), normalize(vec3(-9.0 * slope, 1.0)));
    float toward = dot(mirrored.xy, vec2(-0.6, 0.8));
    vec3 gold = vec3(1.0, 0.52, 0.13) * (0.03 + 0.5 * smoothstep(-0.35, 0.25, toward) + 0.3 * smoothstep(0.75, 0.95, -toward));
    gold += vec3(2.2, 1.7, 0.9) * smoothstep(0.4, 0.5, toward) * (1.0 - smoothstep(0.75, 0.85, toward));
    float shadow = smoothstep(0.1, 0.27, height(at + 3.0 * d.x * vec3(-0.6, 0.8, 0.0)));
    vec3 glaze = vec3(0.002, 0.022, 0.034) * (1.0 - 0.92 * shadow) * (1.0 - smoothstep(0.1, 0.26, here));
    float depth = smoothstep(0.0, 0.55, size); // The middle of the shell is too fine to show, and lies in the dark.
    return vec4(mix(glaze, gold, smoothstep(0.238, 0.252, here)) * depth * depth * 1.8 / (1.0 + 0.8 * size * size), 1.0);
}
