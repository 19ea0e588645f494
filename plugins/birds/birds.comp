// A flock as in `boids`, with the same fields, that wheels over its roost at dusk. A bird is four triangles.
#include <motes/bounds.glsl>
#include <motes/light.glsl>
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/shapes.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    float crowd; // How many neighbours it had.
};

uniform float radius;                       // [0.005, 0.5] How far a bird sees. Fitted to the count
uniform vec3 bounds = vec3(3.2, 1.7, 1.0);  // [0.1, 4] Half the size of the box
uniform float max_speed;                    // [0, 2] Fitted to the count
uniform float separation_weight = 1.0;      // [0, 5] Away from neighbours, most from the nearest
uniform float alignment_weight = 1.0;       // [0, 8] Toward their mean heading
uniform float cohesion_weight = 1.0;        // [0, 5] Toward their mean position
uniform float wingspan = 0.4;               // [0.1, 1.5] As a share of how far a bird sees
uniform float wingbeats = 3.0;              // [0, 10] In each second
uniform float roost = 1.0;                  // [0, 3] Toward its place in the flock
uniform int party;                          // [1, 16] Smaller birds drawn for each one. Fitted to the count
uniform vec3 plumage = vec3(0.012);         // [color]
uniform bool scenery = true;                // The sky and the lake

#pragma motes neighbours radius=radius box=bounds wrap
#pragma motes post dusk

// Each bird has a place in a wheeling disc, which wide, slow gusts stretch and fold. Folds are dark where they are seen edge on.
vec3 place_in_flock(float seconds) {
    float flown = max_speed * seconds, out_by = pow(max(-0.4 * log(1.0 - hash(ivec3(sim.id, 0, 0))), 1e-12), 0.4);
    float angle = 6.2831853 * hash(ivec3(sim.id, 1, 0)) + 0.25 * flown;
    vec3 at = out_by * vec3(2.1 * cos(angle), 0.3 * sin(angle), 0.8 * sin(angle));
    for (int i = 0; i < 4; i++) at += 0.22 * curl_noise(0.6 * at + vec3(0.3, 0.1, 0.1 * flown));
    return 0.95 * bounds * tanh(at / vec3(3.0, 1.7, 1.6));
}

void spawn(inout Particle p) {
    p.position = place_in_flock(0.0);
    p.velocity = max_speed * random_direction();
}

void update(inout Particle p) {
    vec3 away = vec3(0.0), velocities = vec3(0.0), offsets = vec3(0.0);
    p.crowd = 0.0;
    for_each_neighbour(n) {
        away -= n.offset / (n.distance2 + 1e-12);
        velocities += n.particle.velocity;
        offsets += n.offset;
        p.crowd += 1.0;
    }
    vec3 mean = (velocities + p.velocity) / (p.crowd + 1.0);
    vec3 steer = separation_weight * 0.016 * max_speed * radius * away;
    steer += alignment_weight * (0.5 * (mean + max_speed * safe_normalize(mean)) - p.velocity);
    steer += cohesion_weight * max_speed * offsets / max(p.crowd * radius, 1e-6);
    steer += roost * 3.0 * (2.0 * (place_in_flock(sim.time + 0.5) - p.position) - p.velocity);
    steer.y -= 0.1 * p.velocity.y; // They prefer level flight.
    p.velocity = limit_length(p.velocity + steer * min(1.8 * sim.dt, 1.0), max_speed);
    p.position = wrap(p.position + p.velocity * sim.dt, bounds);
}

void draw_bird(vec3 at, vec3 velocity) {
    // A bird shrinks away at the front and back of the box, so that it does not vanish at once.
    float size = 0.5 * wingspan * radius / sqrt(float(max(party, 1))) * smoothstep(0.0, 0.1, bounds.z - abs(at.z));
    mat3 frame = size * frame_along(velocity);
    vec3 side = frame[0], up = frame[1], ahead = frame[2], tail = at - 0.6 * ahead;
    vec4 feather = vec4(plumage, 1.0);

    motes_triangle(at + 0.55 * ahead, tail, at - 0.2 * up, feather);
    motes_triangle(at + 0.55 * ahead, tail - 0.13 * side, tail + 0.13 * side, feather);
    float lift = 0.8 * sin(6.2831853 * (motes_phase(wingbeats) + random1()));
    for (int wing = -1; wing <= 1; wing += 2) {
        vec3 reach = float(wing) * cos(lift) * side + sin(lift) * up - 0.25 * ahead;
        motes_triangle(at + 0.3 * ahead, at - 0.2 * ahead, at + reach, feather);
    }
}

// Most of a party fly close to their leader, and a few straggle, which frays the flock's edges. A leader at the rim
// has a smaller party, strung out along its way.
void draw(Particle p) {
    float lonely = 0.25 + 0.75 * pow(hash(ivec3(sim.id, 0, 0)), 25.0);
    draw_bird(p.position, p.velocity);
    for (float i = 1.0; i < float(party) * (1.0 - 0.85 * lonely * lonely); i++) {
        vec3 aside = (0.1 + 0.7 * lonely * lonely) * radius * log(1.0 - random1()) * random_direction();
        draw_bird(p.position + aside + (0.06 + 0.3 * lonely) * random_normal() * p.velocity, p.velocity);
    }
}

const vec3 TO_SUNSET = vec3(0.33, 0.035, -0.943);

// A winter dusk: slate above, and a band of straw-coloured light under thin cloud.
vec3 sky(vec3 direction) {
    float height = max(direction.y, 0.0), sunward = exp(-2.6 * distance(direction, TO_SUNSET));
    vec3 color = mix(vec3(0.56, 0.43, 0.4), vec3(0.1, 0.19, 0.31), smoothstep(0.0, 0.66, height));
    color += sunward * vec3(2.2, 1.15, 0.36) * exp(-3.5 * height);
    vec3 far_off = vec3(direction.xz / (height + 0.1), 0.01 * sim.time) * vec3(0.55, 1.2, 1.0);
    far_off.y += 0.5 * far_off.x;
    float cloud = 0.0;
    for (float size = 1.0; size < 70.0; size *= 2.2) cloud += noise(size * far_off + 0.7 * cloud) * pow(size, -0.7);
    // Thin cloud catches the sun, and thick cloud is in its own shade.
    float cover = smoothstep(0.05, 0.5, cloud) * smoothstep(0.01, 0.08, height) * (1.0 - 0.85 * smoothstep(0.1, 0.36, height));
    color += vec3(1.5, 0.62, 0.25) * cover * (1.0 - cover) * (0.25 + 2.0 * sunward);
    return mix(color, vec3(0.2, 0.17, 0.22) + 0.3 * color, 0.8 * cover * cover) * (1.0 + 0.12 * cloud);
}

// How much of a pixel a line of trees covers. They are about `size` radians tall, and their tops blur over `soft` of that.
float trees(vec3 ray, float size, float soft) {
    vec2 at = normalize(ray.xz + 1e-9) / size;
    float top = 0.6 + 1.0 * noise(vec3(0.09 * at, 31.0 * size)) + 0.4 * abs(noise(vec3(0.6 * at, 0.5)));
    top += 0.3 * abs(noise(vec3(1.9 * at, 1.5))) + 0.14 * noise(vec3(7.0 * at, 2.5));
    return smoothstep(-soft, soft, max(top, 0.15) - ray.y / size);
}

// Distant birds fade into the sky, which gives the flock its depth.
vec3 light(motes_surface s) {
    vec3 color = distant_light(s, TO_SUNSET, vec3(4.0, 2.0, 0.8), 0.0) + ambient_light(s, vec3(0.6, 0.7, 1.0), vec3(0.4));
    return scenery ? haze(s, color, 0.6 * sky(-s.to_camera), 4.0, 9.0) : color;
}

// Behind the birds: the sky, a far shore, and a lake that mirrors it all.
vec4 dusk(vec2 uv) {
    vec4 near = motes_picture(uv);
    if (!scenery) return near;
    vec3 ray = normalize(camera_ray(uv));
    bool is_lake = ray.y < 0.0;
    vec3 on_lake = vec3(ray.xz / (0.004 + abs(ray.y)) * vec2(1.6, 4.0), 0.4 * sim.time);
    if (is_lake) ray.y *= -1.0 - 0.35 * noise(on_lake) - 0.25 * noise(2.7 * on_lake);
    vec3 far = sky(ray);
    // Nearer trees are darker, and mist lies at their feet.
    vec3 mist = sky(vec3(ray.x, 0.0, ray.z));
    for (float line = 0.0; line < 3.0 && ray.y < 0.12; line++) {
        float size = 0.022 - 0.003 * line, clear = (0.15 + 0.25 * line) * (1.0 - 0.6 * exp(-3.0 * ray.y / size));
        far = mix(far, mix(mist, vec3(0.008, 0.01, 0.014), pow(clear, 0.6)), trees(ray, size, is_lake ? 0.9 : 0.08));
    }
    if (is_lake) {
        // The flock is mirrored as if it were far off.
        vec4 seen = sim.projection * sim.view * vec4(ray, 0.0);
        far *= 1.0 - 0.8 * motes_picture(0.5 * seen.xy / max(seen.w, 1e-3) + 0.5).a;
    }
    return near + (1.0 - near.a) * vec4(is_lake ? far * mix(0.8, 0.2, smoothstep(0.0, 0.2, ray.y)) : far, 1.0);
}
