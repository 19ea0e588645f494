// Copies the light that GL has summed into the canvas.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D points;
layout(binding = 0, rgba16f) uniform restrict writeonly image2D color;

uniform ivec2 size;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, size))) return;
    imageStore(color, at, min(vec4(texelFetch(points, at, 0).rgb, 0.0), 6e4));
}
