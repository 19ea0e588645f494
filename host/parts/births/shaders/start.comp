// Gives each id its first life, or none. A life is twice the serial number, plus 1 if it is alive.
#include <behaviour/common.glsl>
layout(local_size_x = 256) in;

layout(std430) restrict writeonly buffer Lives { uint lives[]; };

uniform uint capacity, living;

void main() {
    uint id = motes_invocation(gl_WorkGroupSize);
    if (id < capacity) lives[id] = id < living ? 3u : 0u;
}
