// Decodes one band of the rasteriser's frame into the textures of a Canvas (see render/raster.h). It
// also clears the frame, which costs far less here than through the driver.
layout(local_size_x = 16, local_size_y = 16) in;

layout(std430) restrict buffer Frame { uint frame[]; };
uniform sampler2D points;
layout(binding = 0, rgba16f) uniform restrict writeonly image2D color;
layout(binding = 1, r32f) uniform restrict writeonly image2D depth;

uniform uint source; // 0 glow, 1 solid, 2 GL_POINTS.
uniform ivec2 size;
uniform ivec2 band;       // Its first row, and how many it has.
uniform float step_light; // Of one step of glow.

// The test makes the write wait for the read. One that is sent sooner is far slower on NVIDIA.
void clear(uint index, uint word) {
    if (word != 0u) frame[index] = 0u;
}

// Each carry was counted, but it also added one to the next channel, which is taken out here.
vec3 glow(uint pixel, uint plane) {
    uint low = frame[pixel];
    uvec3 carries = uvec3(frame[pixel + plane], frame[pixel + 2u * plane], frame[pixel + 3u * plane]);
    clear(pixel, low);
    for (uint i = 0u; i < 3u; i++) clear(pixel + (i + 1u) * plane, carries[i]);
    uvec3 high = carries - uvec3(0u, carries.r >> 11, carries.g >> 10);
    ivec3 rest = ivec3(low & 2047u, low >> 11 & 2047u, low >> 22) - ivec3(0, carries.r & 2047u, carries.g & 1023u);
    return (vec3(high) * vec3(2048.0, 2048.0, 1024.0) + vec3(rest)) * step_light;
}

vec4 solid(ivec2 at, uint pixel, uint plane) {
    uint nearness = frame[pixel], code = frame[pixel + plane];
    clear(pixel, nearness);
    clear(pixel + plane, code);
    imageStore(depth, at, vec4(nearness == 0u ? 1e30 : uintBitsToFloat(~nearness)));
    vec3 root = vec3(code & 2047u, code >> 11 & 2047u, code >> 22) / vec3(2047.0, 2047.0, 1023.0);
    return nearness == 0u ? vec4(0.0) : vec4(4.0 * root * root, 1.0);
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x >= size.x || at.y >= band.y) return;
    uint pixel = uint(at.y * size.x + at.x), plane = uint(size.x * band.y);
    at.y += band.x;
    vec4 found = vec4(0.0);
    if (source == 0u) found.rgb = glow(pixel, plane);
    if (source == 1u) found = solid(at, pixel, plane);
    if (source == 2u) found.rgb = texelFetch(points, at, 0).rgb;
    imageStore(color, at, min(found, 6e4));
}
