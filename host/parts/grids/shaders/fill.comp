// Gives every cell of a grid the same value, unless there has been a fault.
#include <behaviour/common.glsl>
layout(local_size_x = 256) in;

layout(std430) restrict writeonly buffer Cells { uvec4 quads[]; };
layout(std430) restrict readonly buffer Value { uint value[]; };
layout(std430) restrict readonly buffer Record { uint fault_site; };

uniform uint words, plane;

const uint TURNS = GRID_CELLS_IN_GROUP / 4u / 256u;

void main() {
    uint quads_in_plane = plane / 4u, groups = (quads_in_plane + 256u * TURNS - 1u) / (256u * TURNS);
    uint word = motes_group() / groups, first = motes_group() % groups * 256u * TURNS + gl_LocalInvocationIndex;
    if (word >= words || fault_site != 0u) return;
    uvec4 four = uvec4(value[word]);
    for (uint turn = 0u; turn < TURNS; turn++)
        if (first + 256u * turn < quads_in_plane) quads[word * quads_in_plane + first + 256u * turn] = four;
}
