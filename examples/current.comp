// A shoal swims with a current, and parts round a mesh: an arch of rock. Drop another mesh on the window.
#include <motes/light.glsl>
#include <motes/mesh.glsl>
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/shapes.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    float fright; // 1 when it brushes the shape, and fading after.
};

uniform sampler3D shape;   // [mesh arch.obj] What is in the way
uniform sampler3D fish;    // [mesh fish.obj] What each one looks like. It faces along z
uniform float speed = 0.9; // [0, 3] Of the current
uniform float sight = 0.2; // [0.02, 1] How far ahead they notice the shape
uniform float swirl = 0.16;// [0, 1] How much the water eddies
uniform float align = 3.0; // [0, 10] How much each follows its neighbours

const vec3 ROOM = vec3(3.2, 1.5, 1.1);
const float BED = -0.77; // The height of the sea bed.
const vec3 STONE = vec3(0.07, 0.05, 0.045), SAND = vec3(0.1, 0.11, 0.1);
const vec3 TO_SUN = normalize(vec3(-0.6, 0.8, -0.75));

#pragma motes neighbours radius=0.03 box=3.2
#pragma motes post sea
#pragma motes default simulation.count = 9000
#pragma motes default camera.position = 1.5, -0.68, 1.85
#pragma motes default camera.target = 0.05, 0.33, 0
#pragma motes default render.look = solid
#pragma motes default render.sun = -0.6, 0.8, -0.75
#pragma motes default render.shadow = 0.85
#pragma motes default render.occlusion = 0.8

vec3 somewhere() {
    return ROOM * vec3(2.0 * random1() - 1.0, 0.12 * random_normal(), 0.24 * random_normal());
}

void spawn(inout Particle p) {
    p.position = somewhere();
    p.position -= min(mesh_distance(shape, p.position), 0.0) * mesh_normal(shape, p.position);
    p.velocity = vec3(speed, 0.0, 0.0);
}

void update(inout Particle p) {
    vec3 others = p.velocity;
    float crowd = 1.0;
    for_each_neighbour(n) {
        others += n.particle.velocity;
        crowd += 1.0;
    }
    vec3 water = speed * (vec3(1.0, 0.0, 0.0) + swirl * curl_noise(1.2 * p.position - 0.2 * sim.time));
    p.velocity += (2.0 * (water - p.velocity) + align * (others / crowd - p.velocity)) * sim.dt;

    // The nearer the shape, the more of its motion toward it a fish turns aside.
    float gap = mesh_distance(shape, p.position), near = 1.0 - smoothstep(0.0, sight, gap);
    vec3 away = mesh_normal(shape, p.position);
    p.velocity -= min(30.0 * near * sim.dt, 1.0) * min(dot(p.velocity, away), 0.0) * away;
    p.position += p.velocity * sim.dt - min(gap, 0.0) * away;
    p.position.y = max(p.position.y, BED + 0.05);
    p.fright = max(p.fright * exp(-1.5 * sim.dt), near * near);

    if (p.position.x > ROOM.x) p.position = vec3(p.position.x - 2.0 * ROOM.x, somewhere().yz);
}

void draw(Particle p) {
    if (sim.id == 0u) {
        motes_mesh(shape, mat4(1.0), vec4(STONE, 1.0));
        motes_mesh(shape, mat4(0, 0, -1.2, 0, 0, 1.2, 0, 0, 1.2, 0, 0, 0, -4.4, 0.1, -0.6, 1), vec4(STONE, 1.0)); // Far off.
        motes_triangle(vec3(-60.0, BED, 30.0), vec3(60.0, BED, 30.0), vec3(0.0, BED, -70.0), vec4(SAND, 1.0));
    }
    float size = (3.2 + 1.5 * random1()) / sqrt(float(sim.count) + 1000.0);
    size *= smoothstep(0.0, 0.8, ROOM.x - abs(p.position.x)); // Fish grow in, and shrink away.
    // A fish sways as it swims, and rolls when it is frightened, which makes its flank flash.
    float sway = 0.12 * sin(6.2831853 * (motes_phase(3.0) + random1()));
    vec3 heading = safe_normalize(p.velocity) + sway * vec3(0.0, 0.0, 1.0);
    mat4 place = mat4(size * frame_along(heading, vec3(0.0, 1.0, (0.5 + 2.0 * p.fright) * (random1() - 0.5))));
    place[3].xyz = p.position;
    motes_mesh(fish, place, vec4(mix(vec3(1.0), vec3(1.5, 1.1, 0.55), p.fright), 1.0));
}

// The open water, which is brightest toward the sun.
vec3 water(vec3 direction) {
    float height = smoothstep(-0.15, 0.9, direction.y), apart = distance(direction, TO_SUN);
    vec3 color = mix(vec3(0.0002, 0.002, 0.01), vec3(0.001, 0.016, 0.055), height);
    return color + vec3(0.04, 0.75, 1.0) * exp(-6.5 * apart) + vec3(3.0, 3.2, 2.6) * exp(-16.0 * apart);
}

vec3 light(motes_surface s) {
    // The stone is pitted, with weed on its ledges and sand drifted over its feet. Only fish shine.
    bool is_fish = min(distance(s.color, STONE), distance(s.color, SAND)) > 0.02;
    if (!is_fish) {
        float grain = noise(6.0 * s.position) + 0.6 * noise(vec3(14.0, 45.0, 14.0) * s.position);
        float sand = 1.0 - smoothstep(0.08, 0.22, s.position.y - BED + 0.08 * grain);
        float ripple = sin(34.0 * s.position.x + 12.0 * s.position.z + 9.0 * noise(1.8 * s.position));
        vec3 pitted = s.normal + 0.22 * curl_noise(19.0 * s.position) + 0.2 * curl_noise(53.0 * s.position);
        vec3 stone = mix(STONE, vec3(0.08, 0.08, 0.07), smoothstep(0.3, 0.9, pitted.y)) * (1.0 + 0.6 * grain);
        s.normal = normalize(mix(pitted, vec3(0.3 * ripple, 1.0, 0.1 * grain), sand));
        s.color = mix(stone, SAND, sand);
    }

    // Waves overhead gather the sunlight into drifting bands.
    vec2 above = s.position.xz - s.position.y * s.to_sun.xz / max(s.to_sun.y, 0.1);
    float bands = pow(1.0 - abs(noise(vec3(2.4 * above, 0.5 * sim.time))), 6.0);
    vec3 color = sun_light(s, (0.7 + 1.3 * bands) * vec3(0.95, 1.25, 1.2), is_fish ? 0.6 : 0.0);
    color += ambient_light(s, vec3(0.1, 0.36, 0.46), vec3(0.02, 0.08, 0.13));
    // The bright water behind gives the rock a rim of light.
    if (!is_fish) color += pow(1.0 - abs(0.999 * dot(s.normal, s.to_camera)), 3.0) * smoothstep(-0.4, 0.8, s.normal.y) * 1.5 * water(-s.to_camera);
    // A silver flank mirrors the water, and flashes when it catches the light from above.
    vec3 mirrored = reflect(-s.to_camera, s.normal);
    if (is_fish) color = 0.5 * color + s.color * (0.8 * water(mirrored) + vec3(1.6, 2.0, 2.0) * pow(max(mirrored.y, 1e-3), 8.0));
    return haze(s, color, water(-s.to_camera), 1.2, is_fish ? 6.0 : 2.2);
}

// Fills what is empty with water, and lays shafts of sunlight over it all. Whatever is toward the sun dims a shaft.
vec4 sea(vec2 uv) {
    vec3 ray = normalize(camera_ray(uv)), around = normalize(ray - dot(ray, TO_SUN) * TO_SUN + 1e-6);
    float shafts = smoothstep(-0.5, 0.9, noise(6.0 * around + 0.1 * sim.time) + 0.5 * noise(17.0 * around - 0.15 * sim.time));
    vec4 sun = sim.projection * sim.view * vec4(TO_SUN, 0.0);
    vec2 to_sun = 0.5 * sun.xy / max(sun.w, 0.01) + 0.5 - uv;
    to_sun *= 0.4 / max(length(to_sun), 0.4);
    float open = 0.0, jitter = random1();
    for (int i = 0; i < 16; i++) open += (1.0 - motes_picture(uv + (float(i) + jitter) / 16.0 * to_sun).a) / 16.0;
    vec3 glow = (0.08 + shafts) * open * open * exp(-4.6 * distance(ray, TO_SUN)) * vec3(0.12, 0.5, 0.6);
    // Seen from below, ripples on the surface break up the light.
    vec3 above = vec3(7.0 * ray.xz / max(ray.y, 0.05), 0.4 * sim.time);
    float ripples = 1.0 + 0.7 * (noise(above) + 0.5 * noise(2.7 * above)) * smoothstep(0.4, 0.75, ray.y);
    vec4 near = motes_picture(uv);
    return vec4(near.rgb + (1.0 - near.a) * ripples * water(ray) + glow, 1.0);
}
