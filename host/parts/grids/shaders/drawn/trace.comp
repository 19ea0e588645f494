// Follows each pixel's ray through the sheets and volumes, and lays what it meets around the
// particles that the picture already holds. Distances along a ray are depths.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D sheets; // See grids/shade_cells.glsl.
uniform sampler3D volumes;
layout(binding = 0, rgba16f) uniform restrict image2D colors;
layout(binding = 1, r32f) uniform restrict image2D depths;

const float NOTHING = 1e30;
const float FAINT = 1.0 / 4096.0; // Nothing shows through less than this.

uniform ivec2 size;
uniform uint first_row;
uniform uint has_particles, has_depth;
uniform vec3 eye, ahead;
uniform vec3 right, down; // For one pixel at a depth of one.

// Volumes come first. A sheet's own two axes are the x and y of its box and of its texels.
uniform uint volume_count, grid_count;
uniform vec4 boxes[MOST_FIGURES];  // Half-widths; then a volume's step, or the axis that a sheet faces.
uniform vec4 texels[MOST_FIGURES]; // How many on each axis; then the first row, or layer.

// Light, and then how much is hidden of what lies behind.
vec4 over(vec4 near, vec4 far) {
    return near + (1.0 - near.a) * far;
}

vec2 within_plane(vec3 v, int axis) {
    return axis == 2 ? v.xy : axis == 1 ? v.xz : v.yz;
}

// The mean over the pixel, so that a fine grid does not shimmer and an edge is smooth.
vec4 sheet_color(uint grid, int axis, vec3 ray, float depth) {
    vec2 n = texels[grid].xy, scale = 0.5 * n / boxes[grid].xy;
    vec2 at = within_plane(eye + depth * ray, axis) * scale + 0.5 * n;
    vec2 dx = within_plane(right - ray * right[axis] / ray[axis], axis) * depth * scale;
    vec2 dy = within_plane(down - ray * down[axis] / ray[axis], axis) * depth * scale;
    vec2 width = max(abs(dx), abs(dy));
    vec2 inside = clamp(min(at / width + 0.5, 1.0) - max((at - n) / width + 0.5, 0.0), 0.0, 1.0);
    // A pixel on the plane's horizon seems to span all of it.
    float covered = abs(ray[axis]) > abs(right[axis]) + abs(down[axis]) ? inside.x * inside.y : 0.0;
    // Each tap blends two texels each way.
    ivec2 taps = ivec2(clamp(ceil(0.75 * vec2(length(dx), length(dy))), 1.0, 12.0));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < (covered > 0.0 ? taps.x * taps.y : 0); i++) {
        vec2 offset = (vec2(i % taps.x, i / taps.x) + 0.5) / vec2(taps) - 0.5;
        vec2 texel = clamp(at + offset.x * dx + offset.y * dy, vec2(0.5), n - 0.5);
        sum += textureLod(sheets, (texel + vec2(0.0, texels[grid].w)) / vec2(textureSize(sheets, 0)), 0.0);
    }
    return covered > 0.0 ? sum * covered / float(taps.x * taps.y) : vec4(0.0);
}

// The depths at which the ray enters and leaves a volume's box.
vec2 span_of(uint grid, vec3 inverse_ray) {
    vec3 middle = -eye * inverse_ray, reach = boxes[grid].xyz * abs(inverse_ray);
    vec3 enter = middle - reach, leave = middle + reach;
    return vec2(max(enter.x, max(enter.y, enter.z)), min(leave.x, min(leave.y, leave.z)));
}

// What a volume gives off and absorbs in a world unit.
vec4 density_at(uint grid, vec3 place) {
    vec3 n = texels[grid].xyz, box = boxes[grid].xyz;
    vec3 texel = clamp(place * (0.5 * n / box) + 0.5 * n, vec3(0.5), n - 0.5);
    texel.z += texels[grid].w;
    return textureLod(volumes, texel / vec3(textureSize(volumes, 0)), 0.0) / max(box.x, max(box.y, box.z));
}

// A stretch that is wholly inside the volumes that have a bit in `present`. Each step is solved
// exactly for the density at its middle. `jitter` shortens the first, which breaks up any bands.
vec4 march(vec3 ray, float from, float to, uint present, float longest_step, float jitter) {
    float whole = present != 0u ? (to - from) * length(ray) : 0.0, gone = 0.0, clear = 1.0;
    vec3 light = vec3(0.0), start = eye + from * ray, direction = normalize(ray);
    uint first = uint(max(findLSB(present), 0)), others = present & present - 1u;
    for (float steps = jitter; gone < whole && clear > FAINT && steps < 2048.0; steps++) {
        float next = min(steps * longest_step, whole), stride = next - gone;
        vec3 place = start + 0.5 * (gone + next) * direction;
        gone = next;
        vec4 density = density_at(first, place);
        for (uint left = others; left != 0u; left &= left - 1u) density += density_at(uint(findLSB(left)), place);
        float absorbed = density.a * stride, kept = exp(-absorbed);
        light += clear * density.rgb * stride * (absorbed > 0.01 ? (1.0 - kept) / absorbed : 1.0 - 0.5 * absorbed);
        clear *= kept;
    }
    return vec4(light, clear > FAINT ? 1.0 - clear : 1.0);
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, first_row);
    if (any(greaterThanEqual(at, size))) return;
    vec2 offset = vec2(at) + 0.5 - 0.5 * vec2(size);
    vec3 ray = ahead + offset.x * right + offset.y * down;
    ray = mix(ray, vec3(1e-9), lessThan(abs(ray), vec3(1e-9)));
    vec3 inverse_ray = 1.0 / ray, planes = -eye * inverse_ray; // Every sheet goes through the origin.
    float jitter = fract(dot(vec2(at), vec2(0.7548777, 0.5698403)));

    vec4 particles = has_particles != 0u ? imageLoad(colors, at) : vec4(0.0);
    float depth = has_particles != 0u && has_depth != 0u ? imageLoad(depths, at).r : NOTHING;
    // Glowing particles have no depth, so nothing hides them. A little slack keeps a flat shape that
    // lies on a sheet in front of it.
    float hidden_from = has_depth != 0u ? 0.9995 * depth : 0.0;

    // The ray is cut wherever it meets a sheet, a side of a box, or the particles.
    vec4 seen = vec4(0.0), in_front = vec4(0.0);
    for (float from = 0.0; from < NOTHING && seen.a < 1.0 && (from < hidden_from || particles.a < 1.0);) {
        float to = from < hidden_from ? hidden_from : NOTHING, longest_step = NOTHING;
        uint present = 0u;
        for (uint grid = 0u; grid < volume_count; grid++) {
            vec2 span = span_of(grid, inverse_ray);
            if (!(span.x < span.y && span.y > from)) continue;
            to = min(to, span.x > from ? span.x : span.y);
            if (span.x > from) continue;
            present |= 1u << grid;
            longest_step = min(longest_step, boxes[grid].w);
        }
        for (uint grid = volume_count; grid < grid_count; grid++)
            if (planes[int(boxes[grid].w)] > from) to = min(to, planes[int(boxes[grid].w)]);
        seen = over(seen, march(ray, from, to, present, longest_step, jitter));

        // In one plane, a grid that is declared later lies on top.
        for (uint grid = grid_count; grid-- > volume_count;) {
            int axis = int(boxes[grid].w);
            if (planes[axis] != to) continue;
            vec4 color = sheet_color(grid, axis, ray, to);
            seen = over(seen, color);
            if (color.a > 0.5) depth = min(depth, to);
        }
        if (to <= hidden_from) in_front = seen;
        from = to;
    }
    vec4 result = mix(seen, in_front, particles.a) + (1.0 - in_front.a) * particles;
    imageStore(colors, at, min(result, 6e4));
    if (has_depth != 0u) imageStore(depths, at, vec4(depth));
}
