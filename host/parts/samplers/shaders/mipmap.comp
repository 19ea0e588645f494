// Makes one level of a picture's mipmap from the level before. Each texel is the mean of the area that it covers.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D source;
layout(binding = 0) uniform restrict writeonly image2D smaller;

uniform uint source_level;
uniform ivec2 source_size, size;
uniform uint is_color; // Colours count by their alpha, so that what is clear leaves no fringe.
uniform uint is_srgb;

vec4 texel(ivec2 at) {
    return texelFetch(source, clamp(at, ivec2(0), source_size - 1), int(source_level));
}

// Filtering blends a clear texel with its neighbours, so it takes the colour of what shows in those.
vec3 color_nearby(ivec2 first, vec3 own) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 36; i++) {
        vec4 other = texel(first + ivec2(i % 6, i / 6) - 2);
        sum += vec4(other.rgb, 1.0) * other.a;
    }
    return sum.a > 0.0 ? sum.rgb / sum.a : own;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, size))) return;
    // In units of 1 / size of a source texel, so that the overlaps are whole numbers.
    ivec2 low = at * source_size, high = low + source_size, first = low / size, last = (high - 1) / size;
    vec4 plain = vec4(0.0);
    vec3 shown = vec3(0.0);
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++) {
            vec2 share = vec2(min(ivec2(x + 1, y + 1) * size, high) - max(ivec2(x, y) * size, low)) / vec2(source_size);
            vec4 color = texel(ivec2(x, y));
            plain += share.x * share.y * color;
            shown += share.x * share.y * color.a * color.rgb;
        }
    vec3 color = plain.rgb;
    if (is_color != 0u) color = plain.a > 0.0 ? shown / plain.a : color_nearby(first, color);
    if (is_srgb != 0u) color = mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
    imageStore(smaller, at, vec4(color, plain.a));
}
