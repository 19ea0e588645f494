// Gives every cell of a grid the same value, unless there has been a fault.
#include "../kernel/common.glsl"
layout(local_size_x = 256) in;

layout(std430) restrict writeonly buffer Cells { uvec4 quads[]; };
layout(std430) restrict readonly buffer Value { uint value[]; };
layout(std430) restrict readonly buffer Record { uint fault_site; };

uniform uint words, plane;

void main() {
    uint quad = motes_invocation(gl_WorkGroupSize), word = quad / (plane / 4u);
    if (word < words && fault_site == 0u) quads[quad] = uvec4(value[word]);
}
