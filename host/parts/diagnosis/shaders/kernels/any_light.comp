// Finds whether a canvas shows anything at all.
layout(local_size_x = 16, local_size_y = 16) in;

layout(std430) restrict buffer Found { uint found; };
uniform sampler2D light;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, textureSize(light, 0)))) return;
    vec4 pixel = texelFetch(light, at, 0);
    if (any(greaterThan(pixel, vec4(0.0))) && found == 0u) atomicOr(found, 1u);
}
