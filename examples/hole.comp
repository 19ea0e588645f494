// Gas circles a black hole, whose gravity bends its light, so that the far side of the disc shows above and below.
// Lengths are in radii of the horizon. A grid serves as a table of the bending, which is worked out once.
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
};

// The ray that reaches a far eye from some radius, after sweeping through some angle round the hole.
struct Ray {
    float miss; // How far from the hole it seems to come.
};

uniform float pace = 3.0;    // [0, 10] How fast the gas goes round
uniform float beaming = 1.0; // [0, 1] The share of the Doppler effect that is shown
uniform float heat = 1.0;    // [0.5, 2]
uniform bool star = true;    // Show one that is being torn apart

const float PI = 3.1415927, INNER = 3.0, OUTER = 19.0, MOST_SWEEP = 3.0 * PI;

#pragma motes grid Ray rays size=64,768
#pragma motes default simulation.count = 400k
#pragma motes default camera.position = 0, 7, 40
#pragma motes default camera.target = -2.8, 0.6, 0
#pragma motes default camera.fov = 22
#pragma motes default camera.roll = -14
#pragma motes default render.exposure = 1.5
#pragma motes default render.bloom = 0.12

// One over the radius of a ray that is followed back from the eye, by Binet's equation for light: u'' = 1.5 u² - u.
float nearness_after(float miss, float sweep) {
    float u = 0.0, rate = 1.0 / miss, turn = sweep / 48.0;
    for (int i = 0; i < 48 && u >= 0.0 && u < 1.0; i++) {
        u += 0.5 * turn * rate;
        rate += turn * (1.5 * u - 1.0) * u;
        u += 0.5 * turn * rate;
    }
    return u;
}

void spawn(inout Ray ray) {
    vec2 share = 0.5 + 0.5 * rays_centre(sim.cell).xy;
    float radius = (OUTER + 1.0) * share.x, low = 0.0, high = radius + 3.0;
    for (int i = 0; i < 22; i++) {
        ray.miss = 0.5 * (low + high);
        if (nearness_after(ray.miss, MOST_SWEEP * share.y) * radius > 1.0) low = ray.miss;
        else high = ray.miss;
    }
}

// Where a place seems to be. Image 0 is by the shortest way, 1 round the other side, and 2 after a whole turn more.
vec3 image_of(vec3 place, int image) {
    vec3 to_eye = normalize(camera_position()), aside = place - dot(place, to_eye) * to_eye;
    float angle = atan(length(aside), dot(place, to_eye)), side = image == 1 ? -1.0 : 1.0;
    vec2 share = vec2(length(place) / (OUTER + 1.0), (side * angle + (image > 0 ? 2.0 * PI : 0.0)) / MOST_SWEEP);
    return side * rays_at(vec3(2.0 * share - 1.0, 0.0)).miss * normalize(aside);
}

vec3 turned(vec3 place, float angle) {
    return vec3(mat2(cos(angle), -sin(angle), sin(angle), cos(angle)) * place.xz, place.y).xzy;
}

void spawn(inout Particle p) {
    float radius = mix(INNER, OUTER, pow(random1(), 1.4));
    p.position = turned(vec3(radius, 0.0003 * radius * random_normal(), 0.0), 2.0 * PI * random1());
}

void update(inout Particle p) {
    p.position = turned(p.position, pace * sim.dt * sqrt(0.5) * pow(length(p.position), -1.5));
}

// Clouds that the orbits have drawn out into spirals.
float cloud(vec3 place) {
    float radius = length(place), ring = log(radius), sum = 0.0;
    vec2 around = turned(place, 2.0 * ring - 0.06 * pace * sim.time).xz / radius;
    for (float size = 1.0; size < 20.0; size *= 2.3)
        sum += noise(size * vec3(0.9 * around, 7.0 * ring)) * pow(size, -0.3);
    return exp(2.2 * sum);
}

// From indigo to white heat.
vec3 glow(float warmth) {
    return vec3(0.45, 0.62, 0.8) * exp(-vec3(1.0, 0.55, 0.1) * (1.0 / warmth - 1.0)) * 0.5 * pow(warmth, 3.3);
}

// How much shows through the near side of the disc, which is seen with little bending.
float clearness(vec3 image, vec3 to_eye) {
    float along = -image.y / to_eye.y; // How far before the hole the ray meets the disc's plane.
    if (along < 0.0) return smoothstep(0.0, 0.7 * OUTER, -along);
    return smoothstep(0.55 * OUTER, OUTER, length(image + along * to_eye));
}

// A star has come too near, and the tide has drawn it out into a stream, which frays into strands as it winds in.
vec3 along_stream(float share, float strand) {
    float radius = max(mix(13.5, 3.4, pow(share, 0.62)) * (1.0 + strand * 0.6 * share), INNER + 0.2), angle = 3.3 - 7.5 * share;
    return vec3(radius * cos(angle), 0.1, -radius * sin(angle));
}

void draw_stream() {
    float strand = 2.0 * random1() - 1.0, share = fract(random1() + motes_phase(0.01 * pace));
    vec3 aside = 0.04 * exp(-60.0 * share) * random_in_ball();
    vec3 color = mix(vec3(1.0, 0.6, 0.25), vec3(1.0, 0.36, 0.05), smoothstep(0.0, 0.3, share));
    float amount = exp(5.0 * noise(vec3(11.0 * strand, 6.0 * share, 0.5)) - 3.0 * strand * strand) * (1.0 - share) * (0.08 + 0.1 * exp(-90.0 * share));
    vec3 from = along_stream(share, strand) + aside, to = along_stream(share + 0.005, strand) + aside;
    motes_line(image_of(from, 0), image_of(to, 0), 0.006, vec4(color, amount));
}

// What is left of the star: a white core, in a glow that the tide draws out toward the stream.
void draw_star() {
    float far = random1() * random1(), size = 0.035 * exp(2.6 * far);
    vec3 at = along_stream(-0.006 * far * log(1.0 - random1()), 0.0) + size * vec3(random_normal(), random_normal(), random_normal());
    motes_dot(image_of(at, 0), size, vec4(mix(vec3(1.0, 0.85, 0.6), vec3(1.0, 0.4, 0.08), far), 0.25));
}

// Each particle of the disc is a short stretch of its orbit.
void draw(Particle p) {
    if (star && sim.id % 4u == 0u) {
        if (sim.id % 32u == 0u) draw_star();
        else draw_stream();
        return;
    }
    float radius = length(p.position), speed = inversesqrt(2.0 * (radius - 1.0));
    vec3 ahead = turned(p.position, 0.05), to_eye = normalize(camera_position());
    float warmth = 1.5 * heat * pow(INNER / radius, 0.85) * pow(max(1.0 - 0.97 * INNER / radius, 0.0), 0.14);
    float amount = cloud(p.position) * exp(0.3 * random_normal() + 2.2 * noise(vec3(110.0 * log(radius), 0.5, 0.5)));
    amount *= pow(max(radius - INNER, 0.0), 0.3) * (1.0 - smoothstep(0.55 * OUTER, OUTER, radius));
    float toward = dot(normalize(ahead - p.position), to_eye) / max(length(cross(p.position, to_eye)), 0.05 * radius);
    for (int image = 0; image < 3; image++) {
        vec3 from = image_of(p.position, image), to = image_of(ahead, image);
        // Bending keeps the brightness of a surface, so a stretch that looks wider sends more light.
        float width = length(cross(image_of(1.01 * p.position, image) - from, normalize(to - from))) / (0.01 * radius);
        // Light that goes round the other side sets off the other way.
        float shift = 1.0 / (1.0 - beaming * speed * clamp((image == 1 ? -toward : toward) * length(from), -1.0, 1.0));
        float seen = image == 0 ? 1.0 : clearness(0.5 * (from + to), to_eye);
        motes_line(from, to, 0.006, vec4(glow(warmth * shift), 0.2 * amount * seen * (width + 0.01)));
    }
}
