// A sheet of water: a sum of travelling sine waves, with Gerstner's sharpened crests.

struct Particle {
    vec3 position;
    vec3 rest;
    vec2 slope; // Of the height, along x and z.
};

const int MOST_WAVES = 12;
const float TAU = 6.2831853;

// Speeds go as the square root of the wavelength, as they do in deep water.
uniform int wave_count = 12; // [0, 12] How many waves are added up
uniform float amplitude[MOST_WAVES] = float[](0.11, 0.07, 0.045, 0.03, 0.019, 0.012, 0.008, 0.0055, 0.0036, 0.0024, 0.0016, 0.001); // [0, 0.3]
uniform float wavelength[MOST_WAVES] = float[](3.7, 2.3, 1.53, 1.07, 0.71, 0.49, 0.353, 0.251, 0.181, 0.131, 0.097, 0.071); // [0.05, 8]
uniform float speed[MOST_WAVES] = float[](0.77, 0.61, 0.49, 0.41, 0.34, 0.28, 0.24, 0.2, 0.17, 0.145, 0.125, 0.107); // [-2, 2]
uniform vec2 direction[MOST_WAVES] = vec2[](vec2(0.5, 1), vec2(1, 0.6), vec2(-0.3, 1), vec2(1, 0.1), vec2(0.2, 1), vec2(-0.8, 1),
                                            vec2(1, 0.8), vec2(-1, 0.3), vec2(0.4, -1), vec2(1, -0.4), vec2(-0.1, 1), vec2(0.9, 1)); // [-1, 1]
uniform float phase[MOST_WAVES] = float[](0.0, 1.3, 4.1, 2.2, 5.5, 0.7, 3.3, 1.9, 6.0, 2.8, 4.7, 0.4); // [0, 6.2832]
uniform float steepness = 0.8; // [0, 1.5] How far the water gathers under each crest
uniform float extent = 4.0;    // [0.5, 10] Half the width of the sheet; takes effect on reset

uniform vec3 deep = vec3(0.005, 0.05, 0.16);   // [color] In a trough
uniform vec3 shallow = vec3(0.02, 0.42, 0.48); // [color] On a crest
uniform vec3 sky = vec3(0.45, 0.65, 1.0);      // [color] What a slope reflects
uniform vec3 sun = vec3(1.0, 0.75, 0.45);      // [color]

// Rows that share the particles as equally as they can, so any count fills the sheet evenly.
void spawn(inout Particle p) {
    uint rows = uint(round(sqrt(float(sim.count))));
    // Floats only guess the row. Whole numbers, which wrap exactly, say how far past its start we are.
    uint row = uint(float(sim.id) / float(sim.count) * float(rows));
    float along = (float(int(sim.id * rows - row * sim.count)) + 0.5 * float(rows)) / float(sim.count);
    vec2 place = vec2(fract(along), (float(row) + floor(along) + 0.5) / float(rows));
    p.rest.xz = extent * (2.0 * place - 1.0);
    p.position = p.rest;
}

void update(inout Particle p) {
    p.position = p.rest;
    p.slope = vec2(0.0);
    for (int i = 0; i < min(wave_count, MOST_WAVES); i++) {
        if (wavelength[i] == 0.0) continue;
        vec2 heading = direction[i] * inversesqrt(max(dot(direction[i], direction[i]), 1e-30));
        // Cycles so far, plus those of this step.
        float cycles = motes_phase(speed[i], wavelength[i]) + speed[i] / wavelength[i] * sim.dt;
        float angle = TAU * fract(dot(heading, p.rest.xz) / wavelength[i] - cycles) + phase[i];
        p.position.y += amplitude[i] * sin(angle);
        p.position.xz += steepness * amplitude[i] * cos(angle) * heading;
        p.slope += TAU / wavelength[i] * amplitude[i] * cos(angle) * heading;
    }
}

vec4 shade(Particle p) {
    vec3 eye = -sim.view[3].xyz * mat3(sim.view);
    vec3 ray = normalize(p.position - eye), normal = normalize(vec3(-p.slope.x, 1.0, -p.slope.y));
    float facing = abs(dot(ray, normal)), height = p.position.y - p.rest.y;
    float glint = pow(max(dot(reflect(ray, normal), normalize(vec3(-0.25, 0.4, -1.0))), 1e-3), 40.0);
    vec3 color = mix(deep, shallow, smoothstep(-0.15, 0.3, height));
    color += sky * pow(max(1.0 - facing, 1e-3), 5.0) + sun * (0.6 * glint + 60.0 * pow(glint, 22.0));
    float rim = smoothstep(0.7, 1.05, length(p.rest.xz) / max(extent, 1e-6));
    // Seen edge on, the points crowd together and would add up to a glare. The corners fade out.
    return vec4(color, (0.25 + 5.0 * facing) * (1.0 - 0.995 * rim));
}
