// Puts the bodies in their order, scaled, and starts a leaf at the coarsest plane among each 8 of them.
#include "tree.glsl"
layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Unsorted { vec4 unsorted[]; };
layout(std430) restrict readonly buffer Keys { uvec2 keys[]; };

shared uvec2 sorted_keys[gl_WorkGroupSize.x + 1u]; // From the one before the group's first.

uvec2 key_of(uint body) {
    return keys[items[min(body, count - 1u)].y];
}

void main() {
    uint lane = gl_LocalInvocationIndex, body = motes_invocation(gl_WorkGroupSize);
    sorted_keys[lane + 1u] = key_of(body);
    if (lane == 0u) sorted_keys[0] = key_of(max(body, 1u) - 1u);
    barrier();
    if (body >= count) return;
    find_units();
    bodies[body] = scaled(unsorted[items[body].y]);
    if (body == 0u) leaves[leaf_count] = uvec4(0u, 0u, count, 0u);
    if (body % LEAF != 0u) return;
    uint best = 0u;
    int coarsest = -1;
    for (uint i = 0u; i < LEAF && body != 0u; i++) {
        uvec2 differing = sorted_keys[lane + i] ^ sorted_keys[lane + i + 1u];
        int plane = differing.y != 0u ? 32 + findMSB(differing.y) : findMSB(differing.x);
        if (plane > coarsest) best = i;
        coarsest = max(plane, coarsest);
    }
    leaves[body / LEAF] = uvec4(sorted_keys[lane + best + 1u], body + best, 0u);
}
