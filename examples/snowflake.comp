// A snow crystal grows from vapour, by the rule of Gravner and Griffeath (Physica D 237, 2008). The cells are hexagons.
// The grid holds one sixth of the crystal, between two mirrors, and a post pass shows the whole of it.
#include <motes/view.glsl>

struct Cell {
    float vapour;
    float water; // On the crystal's rim, and not yet part of it.
    float ice;
    bool is_frozen;
};

struct Extent { float reach; }; // Of the tips, as a share of the grid.

uniform int side = 520;         // Cells from the middle to the edge of the air
uniform int pace = 40;          // [1, 100] Rounds of the rule in a step
uniform float humidity = 0.628; // [0.5, 0.8] At the start
uniform float faceting = 1.89;  // [1.05, 2.5] The water that a tip or a flat side needs to freeze
uniform float weather = 0.25;   // [0, 0.4] How much that varies as it grows, which turns plates to branches and back

#pragma motes grid Cell air size=side,side
#pragma motes grid Extent extent max=reach
#pragma motes passes measure grow*pace
#pragma motes post photograph
#pragma motes default camera.position = -0.1, 0, 2.1
#pragma motes default camera.target = -0.1, 0, 0
#pragma motes default render.bloom = 0.2

// The two axes are 60 degrees apart, and each is a mirror.
Cell cell_at(ivec2 at) {
    if (at.x < 0) at = ivec2(-at.x, at.x + at.y);
    if (at.y < 0) at = ivec2(at.x + at.y, -at.y);
    if (at.x < 0) at = ivec2(-at.x, at.x + at.y);
    return air_cell(ivec3(min(at, side - 1), 0));
}

void spawn(inout Cell c) {
    c = sim.id == 0u ? Cell(0.0, 0.0, 1.0, true) : Cell(humidity, 0.0, 0.0, false);
}

void measure(inout Cell c) {
    if (c.is_frozen) extent_add(Extent(float(sim.cell.x + sim.cell.y) / float(side)));
}

void grow(inout Cell c) {
    const ivec2 AROUND[6] = {ivec2(1, 0), ivec2(0, 1), ivec2(-1, 1), ivec2(-1, 0), ivec2(0, -1), ivec2(1, -1)};
    if (c.is_frozen || sim.cell.x + sim.cell.y >= side - 1 || extent.reach >= 0.8) return;
    float near = c.vapour;
    int touching = 0;
    for (int i = 0; i < 6; i++) {
        Cell other = cell_at(sim.cell.xy + AROUND[i]);
        near += other.vapour;
        touching += int(other.is_frozen);
    }
    c.vapour = (near + float(touching) * c.vapour) / 7.0;
    if (touching == 0) return;

    // Beside the crystal, all vapour condenses. A hollow freezes sooner than a tip. The rest evaporates a little.
    c.water += 0.995 * c.vapour;
    c.ice += 0.005 * c.vapour;
    float at_tip = faceting * (1.0 + weather * sin(0.03 + 26.6 * extent.reach + float(sim.seed % 64u)));
    if (c.water >= (touching > 3 ? 0.0 : touching < 3 ? at_tip : near < 0.025 ? 0.4 : 1.0))
        c = Cell(0.0, 0.0, c.ice + c.water, true);
    else
        c = Cell(0.015 * c.water + 0.0002 * c.ice, 0.985 * c.water, 0.9998 * c.ice, false);
}

// The slope of the crystal at a place, and its thickness in z, both smoothed over a few cells.
vec3 crystal(vec2 place) {
    const float SIXTH = 1.0471976, TURN = 0.2;
    const mat2 TO_PLANE = mat2(1.0, 0.0, 0.5, 0.8660254);
    float sector = floor((atan(place.y, place.x) - TURN) / SIXTH) * SIXTH + TURN;
    mat2 turn = mat2(cos(sector), sin(sector), -sin(sector), cos(sector));
    vec2 at = inverse(TO_PLANE) * (float(side) * place * turn);
    vec3 sum = vec3(0.0);
    for (int y = -3; y <= 3; y++)
        for (int x = max(-3, -3 - y); x <= min(3, 3 - y); x++) {
            ivec2 index = ivec2(round(at)) + ivec2(x, y);
            vec2 away = TO_PLANE * (vec2(index) - at);
            Cell c = cell_at(index);
            if (c.is_frozen) sum += c.ice * vec3(2.0 * away / 1.2, 1.0) * exp(-dot(away, away) / 1.2) / 4.353;
        }
    return vec3(turn * sum.xy, sum.z);
}

// Ice is clear. It shows by bending the lamps behind it: a warm one to one side, and a cold one to the other.
vec4 photograph(vec2 uv) {
    vec3 ray = camera_ray(uv);
    vec2 place = camera_position().xy - ray.xy * camera_position().z / ray.z, from_lamp = place - vec2(0.35, 0.3);
    vec3 color = vec3(0.0006, 0.0012, 0.004) + vec3(0.001, 0.007, 0.024) * exp(-1.3 * dot(from_lamp, from_lamp));
    vec3 ice = length(place) < 0.85 ? crystal(place) : vec3(0.0);
    float steep = length(ice.xy), sweep = smoothstep(-0.7, 0.7, 0.8 * place.x + 0.7 * place.y);
    vec2 bend = ice.xy / (0.022 + steep);
    float warm = max(dot(bend, vec2(-0.6, -0.8)), 0.0), cold = max(dot(bend, vec2(0.95, 0.3)), 0.0);
    vec3 lamp = mix(vec3(0.7, 1.5, 3.0), vec3(4.5, 3.6, 2.6), sweep);
    vec3 facets = lamp * pow(warm, 4.0) + vec3(0.05, 0.5, 1.3) * cold * cold + vec3(0.004, 0.03, 0.09);
    color += facets * smoothstep(0.6, 1.5, ice.z) * (0.5 + 0.8 * sweep) / (1.0 + 30.0 * steep * steep);
    color += (lamp * warm * warm + vec3(0.5, 1.0, 1.7)) * smoothstep(0.3, 1.3, steep);
    return vec4(color, 1.0);
}
