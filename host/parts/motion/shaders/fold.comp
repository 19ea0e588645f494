// Lays one canvas onto another: their sum for a blur, or the brighter of the two for trails.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D added;
uniform sampler2D old;
layout(binding = 0) uniform restrict writeonly image2D result;

uniform vec2 weights; // Of `added` and of `old`.
uniform uint brighter;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec4 a = weights.x * texelFetch(added, at, 0);
    vec4 b = weights.y > 0.0 ? weights.y * texelFetch(old, at, 0) : vec4(0.0);
    imageStore(result, at, brighter != 0u ? max(a, b) : a + b);
}
