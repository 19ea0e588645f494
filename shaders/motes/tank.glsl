// For a post pass: a glass tank on a floor, so that the walls which hold a liquid can be seen.
#include <motes/view.glsl>

vec4 motes_tank_over(vec4 near, vec4 far) {
    return near + (1.0 - near.a) * far;
}

// The pane that a ray meets at that depth. Its edges catch the light, and all of it does at a glancing angle.
vec4 motes_tank_pane(vec3 eye, vec3 ray, float depth, vec3 half_size) {
    vec3 at = eye + depth * ray, gaps = half_size - abs(at);
    float least = min(gaps.x, min(gaps.y, gaps.z)), most = max(gaps.x, max(gaps.y, gaps.z));
    vec3 facing = vec3(lessThanEqual(gaps, vec3(least)));
    float is_pane = at.y > 0.0 && facing.y > 0.0 ? 0.0 : 1.0; // There is no lid.
    float glance = pow(1.0 - min(abs(dot(facing, normalize(ray))), 0.999), 3.0);
    float to_edge = gaps.x + gaps.y + gaps.z - least - most;
    float sheen = smoothstep(0.5, 1.0, sin(1.3 * (at.x - at.z + 0.5 * at.y) / half_size.y + 2.4));
    float alpha = is_pane * (0.001 + 0.025 * glance + 0.004 * sheen + 0.03 * exp(-40.0 * to_edge / half_size.y));
    return alpha * vec4(0.55, 0.8, 0.9, 1.0);
}

// How much of a pixel the four edges that run along z cover, for those nearer than `depth` and for those beyond it.
vec2 motes_tank_edges(vec3 eye, vec3 ray, vec3 half_size, float depth, float radius) {
    float pixel = 2.0 / (sim.projection[1][1] * sim.resolution.y), per_length = inversesqrt(max(dot(ray.xy, ray.xy), 1e-12));
    vec4 x = half_size.x * vec4(-1.0, 1.0, -1.0, 1.0) - eye.x, y = half_size.y * vec4(-1.0, -1.0, 1.0, 1.0) - eye.y;
    vec4 nearest = (x * ray.x + y * ray.y) * per_length * per_length, apart = abs(x * ray.y - y * ray.x) * per_length;
    vec4 width = max(nearest * pixel, 1e-9);
    vec4 share = clamp(min(radius - apart + 0.5 * width, 2.0 * radius) / width, 0.0, 1.0);
    share *= step(1e-9, nearest) * step(abs(eye.z + nearest * ray.z), half_size.zzzz);
    vec4 beyond = share * step(depth, nearest), before = share - beyond;
    return max(max(vec2(before.x, beyond.x), vec2(before.y, beyond.y)), max(vec2(before.z, beyond.z), vec2(before.w, beyond.w)));
}

// The picture at `uv`, in a tank that runs from `-half_size` to `half_size`. The floor is the background, with
// the tank's shadow on it, and a pool of light of `floor_color`.
vec4 in_glass_tank(vec2 uv, vec3 half_size, vec3 floor_color) {
    vec3 eye = camera_position(), ray = camera_ray(uv);
    ray = mix(ray, vec3(1e-9), lessThan(abs(ray), vec3(1e-9)));
    vec3 enters = (-sign(ray) * half_size - eye) / ray, leaves = (sign(ray) * half_size - eye) / ray;
    float front = max(enters.x, max(enters.y, enters.z)), back = min(leaves.x, min(leaves.y, leaves.z));
    vec4 color = vec4(0.0);

    float to_floor = (-half_size.y - eye.y) / ray.y;
    if (to_floor > 0.0 && ray.y < 0.0) {
        vec3 at = eye + to_floor * ray;
        float size = length(half_size.xz), outside = length(max(abs(at.xz) - half_size.xz, 0.0)) / size;
        float shadow = 0.3 * exp(-5.0 * outside) + 0.3 * exp(-40.0 * outside);
        color = exp(-0.3 * dot(at.xz, at.xz) / (size * size)) * vec4((1.0 - shadow) * floor_color, shadow);
    }
    float depth = motes_depth(uv) + 0.05 * half_size.y, radius = 0.004 * half_size.y;
    vec2 edges = max(motes_tank_edges(eye, ray, half_size, depth, radius),
                     max(motes_tank_edges(eye.yzx, ray.yzx, half_size.yzx, depth, radius),
                         motes_tank_edges(eye.zxy, ray.zxy, half_size.zxy, depth, radius)));
    const vec4 EDGE = vec4(0.2, 0.27, 0.29, 1.0); // It shows on a dark background, and on a pale one.
    if (front < back && back > 0.0) color = motes_tank_over(motes_tank_pane(eye, ray, back, half_size), color);
    color = motes_tank_over(motes_picture(uv), motes_tank_over(0.6 * edges.y * EDGE, color));
    if (front < back && front > 0.0) color = motes_tank_over(motes_tank_pane(eye, ray, front, half_size), color);
    return motes_tank_over(0.8 * edges.x * EDGE, color);
}
