// Turns a finished picture into planes of Y, U and V: BT.601 from 16 to 235, with colour at half the size. That is
// under half as many bytes to read back. Each invocation makes four.
layout(local_size_x = 256) in;

#include <behaviour/common.glsl>

layout(std430) restrict writeonly buffer Planes { uint planes[]; };
uniform sampler2D picture;
uniform ivec2 size;

vec3 pixel(ivec2 at) {
    return texelFetch(picture, min(at, size - 1), 0).rgb;
}

float byte_at(int index) {
    const vec3 LUMA = vec3(0.299, 0.587, 0.114);
    if (index < size.x * size.y) return 16.0 + 219.0 * dot(pixel(ivec2(index % size.x, index / size.x)), LUMA);
    ivec2 halved = (size + 1) / 2;
    int place = index - size.x * size.y, plane = halved.x * halved.y;
    ivec2 at = 2 * ivec2(place % halved.x, place % plane / halved.x);
    vec3 mean = 0.25 * (pixel(at) + pixel(at + ivec2(1, 0)) + pixel(at + ivec2(0, 1)) + pixel(at + 1));
    return 128.0 + 224.0 * (place < plane ? (mean.b - dot(mean, LUMA)) / 1.772 : (mean.r - dot(mean, LUMA)) / 1.402);
}

void main() {
    int word = int(motes_invocation(gl_WorkGroupSize)), first = 4 * word;
    if (word < planes.length())
        planes[word] = packUnorm4x8(vec4(byte_at(first), byte_at(first + 1), byte_at(first + 2), byte_at(first + 3)) / 255.0);
}
