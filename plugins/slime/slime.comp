// Slime mould (Jones, 2010). Each agent sniffs ahead, turns toward the strongest scent of its own
// kind, steps, and leaves more. The scent spreads and fades, and the paths that are used survive.
#include <motes/bounds.glsl>
#include <motes/color.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    float heading; // In radians.
};

// Each species' scent is an arrow that points its own way round a circle. So two numbers hold any
// number of species, and to each the others smell bad.
struct Cell { vec2 scent; };

// Lengths are in cells, and rates are for each step. slime.c fits the grid to the count.
uniform int species_count = 3;  // [1, 8]
uniform float sight = 24.0;     // [1, 60] How far ahead an agent sniffs
uniform float spread = 35.0;    // [5, 120] Degrees to each side at which it sniffs too
uniform float turn = 25.0;      // [0, 90] Degrees by which it turns
uniform float wander = 6.0;     // [0, 60] Degrees by which it strays
uniform float stride = 1.3;     // [0.1, 5] How far it steps
uniform float boldness = 0.4;   // [-1, 1] Above 0, it sees and steps further on a strong trail
uniform float diffusion = 0.5;  // [0, 0.8] The share of a cell's scent that goes to those beside it
uniform float fading = 0.1;     // [0.01, 0.5] The share that is lost
uniform float lifetime = 500.0; // [20, 5000] Steps, on average, until an agent starts again as a spore
uniform sampler2D food;         // [image] Agents thrive where it is bright. Drop one on the window
uniform float stain = 0.0;      // [0, 1] How much of the food's colour they take on
uniform float reach = 0.25;     // [0.05, 1] Of the pointer, in world units
uniform float hue = 0.1;        // [0, 1] Of the first species
uniform float hue_range = -0.6; // [-1, 1] Over all of them
uniform float rivals = 0.07;    // [0, 1] How bright the other species are beside the first
uniform int columns;
uniform int rows;
uniform vec3 bounds;                        // Half the size of the world, which wraps

#pragma motes grid Cell trail size=columns,rows box=bounds wrap unit=1e-6
#pragma motes passes walk diffuse

const float SPORE_RANGE = 96.0;

// From 0 to 1, round the circle.
float species() {
    uint kinds = uint(max(species_count, 1));
    return float(sim.id % kinds) / float(kinds);
}

vec2 arrow(float angle) {
    return vec2(cos(angle), sin(angle));
}

vec2 own_scent() {
    return arrow(6.2831853 * species());
}

// The picture fills the world and keeps its shape.
vec3 food_at(vec3 position) {
    vec2 size = vec2(textureSize(food, 0)), fit = bounds.xy / size;
    vec4 pixel = texture(food, 0.5 + 0.5 * position.xy / (size * max(fit.x, fit.y)));
    return pixel.rgb * pixel.a;
}

float plenty(vec3 position) {
    vec3 color = food_at(position);
    return clamp(max(color.r, max(color.g, color.b)), 0.0, 1.0);
}

// About 1 in an even crowd of the agent's own kind.
float smell(vec2 place) {
    return dot(own_scent(), trail_cell(trail_index(vec3(place, 0.0))).scent);
}

void spawn(inout Particle p) {
    p.position = vec3(bounds.xy * (2.0 * random2() - 1.0), 0.0);
    p.heading = 6.2831853 * random1();
}

void walk(inout Particle p) {
    vec2 here = p.position.xy;
    vec3 luck = random3();
    float cell = 2.0 * bounds.y / float(rows);
    float scale = cell * pow(clamp(smell(here), 0.1, 10.0), boldness);
    float far = scale * sight * min(float(rows) / 720.0, 1.0); // A small grid has less room.

    float left = smell(here + far * arrow(p.heading + radians(spread)));
    float ahead = smell(here + far * arrow(p.heading));
    float right = smell(here + far * arrow(p.heading - radians(spread)));
    if (ahead < max(left, right)) p.heading += radians(turn) * sign(left - right);
    p.heading += radians(wander) * (2.0 * luck.x - 1.0);

    // Near the pointer, agents turn to circle it.
    vec2 away = here - sim.pointer.xy;
    if (sim.pointer_down && length(away) < reach)
        p.heading += 1.5 * (1.0 - length(away) / reach) * dot(arrow(p.heading), away) / max(length(away), 1e-6);

    p.heading = mod(p.heading, 6.2831853);
    // Steps of one length would march in ranks.
    p.position.xy += scale * stride * (0.5 + luck.y) * arrow(p.heading);
    p.position = wrap(p.position, bounds);

    // Hungry agents leave less scent, and die sooner.
    float fed = mix(0.03, 1.0, plenty(p.position));
    float share = fading * float(columns) * float(rows) / float(sim.count);
    trail_add(p.position, Cell(fed * share * float(species_count) * own_scent()));
    if (luck.z * lifetime * fed < 1.0) {
        // A spore lands nearby. Agents that are close in memory then stay close on the grid.
        p.position = wrap(p.position + vec3(SPORE_RANGE * cell * (2.0 * random2() - 1.0), 0.0), bounds);
        p.heading = 6.2831853 * random1();
        motes_jump();
    }
}

void diffuse(inout Cell c) {
    vec2 around = trail_cell(sim.cell + ivec3(1, 0, 0)).scent + trail_cell(sim.cell - ivec3(1, 0, 0)).scent +
                  trail_cell(sim.cell + ivec3(0, 1, 0)).scent + trail_cell(sim.cell - ivec3(0, 1, 0)).scent;
    c.scent = (1.0 - fading) * mix(c.scent, around / 4.0, diffusion);
}

// Agents glow brighter and paler on a strong trail. The first species stands out from the rest.
vec4 shade(Particle p) {
    float trodden = smoothstep(-2.0, 4.0, log2(max(smell(p.position.xy), 0.01))), rest = species() > 0.0 ? rivals : 1.0;
    vec3 color = oklch(mix(0.5, 0.86, trodden), mix(0.2, 0.13, trodden), hue + hue_range * species() + 0.1 * trodden);
    float share = rest * float(max(species_count, 1)) / (1.0 + rivals * float(max(species_count, 1) - 1));
    return vec4(mix(color, 1.5 * food_at(p.position), stain), mix(share, 1.0, stain));
}
