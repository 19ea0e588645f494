// Dark smoke billows from a volcano at dusk. In the soft look, each sprite covers what is behind it by its alpha.
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/vector.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
    vec3 outward; // From the middle of its billow. It is also the way that it faces the light.
    float age;    // From 0 to 1.
};

uniform sampler2D puffs;                     // [image puffs.png] Four sprites side by side
uniform float lifetime = 9.0;                // [2, 20] In seconds
uniform float wind = 1.0;                    // [-2, 2]
uniform float thickness = 0.75;              // [0, 1] The alpha of a puff
uniform vec3 soot = vec3(0.006, 0.007, 0.01); // [color] In the shade
uniform vec3 sunlit = vec3(0.1, 0.1, 0.17);  // [color] By what is left of the day

#pragma motes post dusk
#pragma motes default simulation.count = 32000
#pragma motes default camera.position = -0.85, -1.3, 2.45
#pragma motes default camera.target = -0.85, -0.68, 0
#pragma motes default render.look = soft
#pragma motes default render.bloom = 0.6

const vec3 FIRE = vec3(-1.25, -1.55, 0.0), TO_SUN = vec3(0.45, 0.85, 0.27);
const uint BILLOWS = 60u, LOBES = 14u;

vec3 direction_of(uint key, int salt) {
    vec3 v = vec3(hash(ivec3(key, salt, 0)), hash(ivec3(key, salt, 1)), hash(ivec3(key, salt, 2))) - 0.5;
    return normalize(v);
}

// Smoke rises in billows. Each has lobes on it, and the puffs lie on those, as on a cauliflower.
void place(inout Particle p) {
    uint billow = sim.id % BILLOWS, lobe = sim.id % (BILLOWS * LOBES);
    float age = p.age, radius = 0.08 + 0.55 * pow(age, 0.85);
    vec3 middle = FIRE + vec3(wind * (0.5 + 2.9 * age) * age, 3.0 * pow(age, 0.85) - 0.55 * age * age, 0.0);
    middle += 0.95 * radius * direction_of(billow, 0);
    vec3 on_billow = direction_of(lobe, 1), on_lobe = direction_of(sim.id, 2);
    float roll = 2.5 * age * sign(direction_of(billow, 0).x); // A billow turns outward as it climbs.
    on_billow.xy = mat2(cos(roll), -sin(roll), sin(roll), cos(roll)) * on_billow.xy;
    p.position = middle + radius * (0.7 * on_billow + 0.3 * on_lobe);
    p.position += 0.22 * age * age * curl_noise(1.7 * p.position - 0.1 * sim.time);
    p.outward = 0.35 * direction_of(billow, 0) + 0.45 * on_billow + 0.4 * on_lobe;
}

void spawn(inout Particle p) {
    p.age = float(sim.id % BILLOWS) / float(BILLOWS);
    place(p);
}

void update(inout Particle p) {
    p.age = fract(p.age + sim.dt / lifetime);
    place(p);
}

// A drop of lava is thrown from the crater. It is drawn as a camera would see it, as a short arc that cools.
void draw_spatter() {
    vec3 thrown = vec3(0.0, 1.0 + 2.2 * pow(random1(), 1.5), 0.0) + vec3(0.3, 0.0, 0.3) * vec3(random_normal(), 0.0, random_normal());
    float flight = fract(random1() + motes_phase(0.22)), bright = pow(random1(), 6.0) * (1.0 - 0.8 * flight);
    vec3 last = FIRE;
    for (int i = 0; i <= 5; i++) {
        float t = (0.52 * thrown.y + 0.05) * max(flight - 0.014 * float(i), 0.0);
        vec3 at = FIRE + t * (thrown + vec3(0.08 * wind, -1.9 * t, 0.0));
        if (i > 0) motes_line(last, at, 0.00022 + 0.0014 * bright, vec4(5.0, 0.7 + 2.0 * bright, 0.05 + 0.3 * bright, (0.15 + bright) * (1.15 - 0.2 * float(i))));
        last = at;
    }
}

void draw(Particle p) {
    if (random1() < 0.25) {
        draw_spatter();
        return;
    }
    float angle = 6.2831853 * random1() + p.age, size = (0.026 + 0.085 * p.age) * (0.7 + 0.6 * random1());
    vec3 right = camera_axes() * vec3(cos(angle), sin(angle), 0.0), up = camera_axes() * vec3(-sin(angle), cos(angle), 0.0);
    float sun = smoothstep(-0.05, 0.95, dot(p.outward, TO_SUN));
    vec3 color = mix(soot, sunlit, sun * sun * (0.15 + p.age)) + p.age * p.age * vec3(0.02, 0.018, 0.03);
    // The fire lights the billows from below, and shows longest between their lobes.
    float below = smoothstep(-0.2, 1.0, dot(p.outward, safe_normalize(FIRE + vec3(0.6, 0.0, 0.5) - p.position)));
    color += below * below * below * vec3(1.1, 0.15, 0.015) * exp(-4.5 * p.age);
    float heat = max(1.4 - 2.1 * p.age - 1.45 * length(p.outward) * smoothstep(-0.16, 0.12, p.age), 0.0);
    color += 3.6 * heat * heat * vec3(1.0, 0.05 + 0.4 * heat * heat, 0.004 + 0.03 * heat * heat);
    float kind = floor(4.0 * random1()), alpha = thickness * pow(1.0 - smoothstep(0.35, 1.0, p.age), 2.0);
    motes_sprite(p.position, size * right, size * up, puffs, vec4(kind / 4.0, 0.0, (kind + 1.0) / 4.0, 1.0), vec4(color, alpha));
}

// Zero along the gullies that wind down from the crater.
float gully(vec2 place) {
    vec2 from = place - FIRE.xz + 0.07 * vec2(noise(vec3(4.0 * place, 3.0)), noise(vec3(4.0 * place, 7.0)));
    from += 0.016 * noise(vec3(17.0 * place, 5.0));
    return abs(noise(vec3(2.3 * safe_normalize(from), 0.55 * length(from))));
}

// The height of the volcano: a cone with a broken crater and a shoulder, under so many octaves of crags.
float ground(vec2 place, int octaves) {
    vec2 from = place - FIRE.xz - vec2(0.05 * wind, 0.0);
    float away = length(from), rim = 0.8 - 0.09 * dot(safe_normalize(from), vec2(0.6, 0.8));
    float height = FIRE.y - 0.55 + rim * exp(-1.05 * abs(away - 0.25)) + 0.13 * gully(place) * exp(-0.6 * away);
    height += 0.2 * exp(-3.5 * distance(from, vec2(-0.85, 0.1)));
    for (int i = 0; i < octaves; i++) {
        float scale = 3.0 * pow(2.1, float(i));
        height += 0.36 / scale * exp(-0.25 * away * away) * (0.25 - abs(noise(vec3(scale * place, float(i)))));
    }
    return height;
}

// The volcano as a ray meets it, lit by the fire and the sunset. Lava runs in its gullies.
vec4 volcano(vec3 ray, out bool is_behind_fire) {
    vec3 at = camera_position() + max(distance(camera_position(), FIRE) - 2.5, 0.0) * ray;
    float gap = 1.0, least = 1.0;
    for (int i = 0; i < 64 && gap > 0.001 && at.y < FIRE.y + 0.55 && distance(at, FIRE) < 6.0; i++) {
        gap = at.y - ground(at.xz, 4);
        least = min(least, gap);
        at += 0.8 * gap * ray;
    }
    is_behind_fire = dot(at.xz - FIRE.xz, normalize(ray.xz)) > -0.08;
    if (least > 0.004) return vec4(0.0);
    vec2 beside = vec2(ground(at.xz + vec2(0.002, 0.0), 6), ground(at.xz + vec2(0.0, 0.002), 6));
    vec3 normal = normalize(vec3(ground(at.xz, 6) - beside, 0.002).xzy), to_fire = FIRE + vec3(0.25, 0.8, 0.15) - at;
    float fire = max(dot(normal, normalize(to_fire)), 0.0) / pow(length(to_fire), 3.0), sunset = max(dot(normal, vec3(0.9, 0.15, -0.4)), 0.0);
    vec3 color = fire * fire * vec3(0.012, 0.0018, 0.0002) + sunset * sunset * vec3(0.06, 0.026, 0.018);
    color += pow(max(dot(normal, vec3(-0.5, 0.8, 0.33)), 0.0), 3.0) * vec3(0.004, 0.007, 0.016);
    // A stream narrows and cools as it goes, and each ends at a length of its own.
    float away = distance(at.xz, FIRE.xz), channel = gully(at.xz);
    float heat = (1.0 - smoothstep(0.1, 1.15, away + 0.7 * noise(vec3(1.7 * safe_normalize(at.xz - FIRE.xz), 4.0)))) * (0.75 + 0.6 * noise(55.0 * at));
    color += heat * vec3(0.16, 0.012, 0.001) * exp(-16.0 * channel) * normal.y;
    color += heat * vec3(2.2, 0.08 + 0.5 * heat * heat, 0.01) * (1.0 - smoothstep(0.0, 0.002 + 0.02 * heat, channel));
    return vec4(color, (1.0 - smoothstep(0.002, 0.004, least)) * (1.0 - smoothstep(1.8, 2.8, away)));
}

// Round the smoke: the last of the sunset, the glare of the fire, hills and the volcano.
vec4 dusk(vec2 uv) {
    vec3 ray = normalize(camera_ray(uv));
    float height = max(ray.y, 0.0), glare = exp(-11.0 * distance(ray, normalize(FIRE - camera_position())));
    vec3 far = mix(vec3(0.012, 0.024, 0.055), vec3(0.001, 0.003, 0.012), smoothstep(0.0, 0.6, height));
    far += vec3(0.2, 0.07, 0.025) * exp(-16.0 * height + 2.0 * ray.x - 0.8);
    for (int i = 0; i < 3; i++) {
        vec3 at = vec3(ray.xz * (6.0 - float(i)), 3.3 * float(i));
        float top = 0.018 - 0.028 * float(i) - 0.035 * abs(noise(at)) - 0.012 * abs(noise(3.1 * at)) + 0.002 * noise(11.0 * at);
        far = mix(far, vec3(0.022, 0.022, 0.04) * pow(0.33, float(i)), 1.0 - smoothstep(-0.0008, 0.0008, ray.y - top));
    }
    bool is_behind;
    vec4 cone = volcano(ray, is_behind), smoke = motes_picture(uv);
    far = mix(far + glare * vec3(0.3, 0.05, 0.006), cone.rgb, cone.a);
    return vec4(mix(smoke.rgb + (1.0 - smoke.a) * far, cone.rgb, is_behind ? 0.0 : cone.a), 1.0);
}
