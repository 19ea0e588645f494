// A plume of smoke, by Stam's stable fluids. The air carries itself along, heat lifts it, and a
// pressure is solved for that stops it from piling up anywhere. Hold the right button to add smoke.
#include <motes/color.glsl>
#include <motes/noise.glsl>

// Each part of the velocity is that through the cell's lower face on that axis.
struct Air { vec3 velocity; };
struct Smoke { float soot, heat; };
struct Solver { float pressure, outflow; };
struct Light { float sun; };

uniform int side = 96;        // Cells along each edge: 32 for a software renderer, 224 for a fast card
uniform int iterations = 20;  // [0, 100] Rounds of the pressure solve
uniform float lift = 3.0;     // [0, 8] How hard heat rises
uniform float gusts = 1.6;    // [0, 5] How much the smoke is stirred
uniform float cooling = 0.9;  // [0, 5] How fast heat fades
uniform float thinning = 0.6; // [0, 2] How fast soot fades
uniform float opacity = 40.0; // [0, 100] What thick soot absorbs in a unit of distance

#pragma motes grid Solver solver size=side,side,side
#pragma motes grid Air air size=side,side,side
#pragma motes grid Smoke smoke size=side,side,side
#pragma motes grid Light light size=side,side,side
#pragma motes passes blow measure relax*iterations project carry shine

const ivec3 X = ivec3(1, 0, 0), Y = ivec3(0, 1, 0), Z = ivec3(0, 0, 1);

float cell_width() { return 2.0 / float(side); }

vec3 wind_at(vec3 place) {
    vec2 up = vec2(0.5 * cell_width(), 0.0);
    return vec3(air_at(place + up.xyy).velocity.x, air_at(place + up.yxy).velocity.y, air_at(place + up.yyx).velocity.z);
}

void blow(inout Air a) {
    vec3 place = air_centre(sim.cell);
    Smoke here = smoke_cell(sim.cell);
    a = air_at(place - wind_at(place) * sim.dt);
    vec3 stirring = gusts * min(4.0 * here.soot, 1.0) * curl_noise(6.0 * place - vec3(0.0, 2.0 * sim.time, 0.0));
    a.velocity += (lift * here.heat * vec3(Y) + stirring - 0.3 * a.velocity) * sim.dt;
}

void measure(inout Solver s) {
    vec3 leaving = vec3(air_cell(sim.cell + X).velocity.x, air_cell(sim.cell + Y).velocity.y, air_cell(sim.cell + Z).velocity.z);
    vec3 entering = air_cell(sim.cell).velocity;
    // The box is open, so at its far faces the air goes on as it came.
    s.outflow = dot(leaving - entering, vec3(lessThan(sim.cell, air_size - 1)));
}

float pressure(ivec3 offset) { return solver_cell(sim.cell + offset).pressure; }

// Jacobi's method, from the last step's answer. It is damped, or a chequered error would never fade.
void relax(inout Solver s) {
    float around = pressure(X) + pressure(-X) + pressure(Y) + pressure(-Y) + pressure(Z) + pressure(-Z);
    s.pressure = mix(s.pressure, (around - s.outflow) / 6.0, 0.9);
}

void project(inout Air a) {
    a.velocity -= pressure(ivec3(0)) - vec3(pressure(-X), pressure(-Y), pressure(-Z));
}

void carry(inout Smoke s) {
    vec3 place = smoke_centre(sim.cell);
    s = smoke_at(place - wind_at(place) * sim.dt);
    float fire = 1.0 - smoothstep(0.11, 0.17, distance(place, vec3(0.0, -0.78, 0.0)));
    if (sim.pointer_down) fire = max(fire, 1.0 - smoothstep(0.07, 0.12, distance(place, sim.pointer)));
    s.soot = max(s.soot * exp(-thinning * sim.dt), fire);
    s.heat = max(s.heat * exp(-cooling * sim.dt), fire);
}

// Sunlight creeps down by one cell in each step, and soot takes from it.
void shine(inout Light l) {
    ivec3 from = sim.cell + ivec3(-1, 1, 0);
    bool outside = from != clamp(from, ivec3(0), light_size - 1);
    l.sun = outside ? 1.0 : light_cell(from).sun * exp(-2.0 * opacity * smoke_cell(from).soot * cell_width());
}

vec4 shade(Smoke s) {
    vec3 margin = 1.0 - abs(smoke_centre(sim.cell));
    float fade = smoothstep(0.0, 0.3, min(min(margin.x, margin.z), sim.cell.y > side / 2 ? margin.y : 1.0));
    vec3 lit = vec3(0.012, 0.022, 0.05) + vec3(0.7, 0.64, 0.58) * light_cell(sim.cell).sun;
    vec3 glow = 3.0 * s.heat * s.heat * s.heat * palette_fire(0.55 + 0.25 * s.heat);
    return vec4(lit * (1.0 - smoothstep(0.2, 0.7, s.heat)) + glow, opacity * s.soot * fade);
}
