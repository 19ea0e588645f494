// Copies the particles into their new order.
#include <behaviour/common.glsl>
layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Store { uint store[]; };
layout(std430) restrict readonly buffer Sources { uint sources[]; };
layout(std430) restrict writeonly buffer Sorted { uint sorted[]; };

uniform uint count, words;

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize), plane = MOTES_PLANE(count);
    if (slot >= count) return;
    uint source = sources[slot];
    // Four at a time, since each load would otherwise be waited for.
    for (uint word = 0u; word < words; word += 4u) {
        uvec4 at = min(word + uvec4(0u, 1u, 2u, 3u), words - 1u) * plane;
        uvec4 four = uvec4(store[at.x + source], store[at.y + source], store[at.z + source], store[at.w + source]);
        for (uint i = 0u; i < 4u; i++)
            if (word + i < words) sorted[at[i] + slot] = four[i];
    }
}
