// Empties the marks and the crossings. The driver's own clear is slow on data-centre cards.
#include "volume.glsl"
layout(local_size_x = 256) in;

layout(std430) restrict writeonly buffer Marks { uint marks[]; };
layout(std430) restrict writeonly buffer Crossings { int crossings[]; };

void main() {
    uint index = motes_invocation(gl_WorkGroupSize);
    if (index >= CELLS) return;
    marks[index] = NOTHING;
    for (uint axis = 0u; axis < 3u; axis++) crossings[axis * CELLS + index] = 0;
}
