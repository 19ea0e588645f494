// Notes what one layer hides: see ../covers.glsl.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D light, depth;
layout(binding = 0, rg32f) uniform restrict writeonly image2D sheet;
uniform float weight, scale;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, textureSize(light, 0)))) return;
    float alpha = weight * clamp(texelFetch(light, at, 0).a, 0.0, 1.0);
    imageStore(sheet, at, vec4(min(texelFetch(depth, at, 0).x, 1e20) * scale, alpha, 0.0, 0.0));
}
