// Notes which particle goes to each slot.
#include <behaviour/common.glsl>
layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Tickets { uvec2 tickets[]; };
layout(std430) restrict readonly buffer Starts { uint starts[]; };
layout(std430) restrict writeonly buffer Sources { uint sources[]; };

uniform uint count;

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize);
    if (slot < count) sources[starts[tickets[slot].x] + tickets[slot].y] = slot;
}
