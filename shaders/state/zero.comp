// Fills a buffer with zeros, far sooner than the driver would.
#include <behaviour/common.glsl>
layout(local_size_x = 256) in;

layout(std430) restrict writeonly buffer Words { uvec4 quads[]; };

uniform uint count;

void main() {
    uint quad = motes_invocation(gl_WorkGroupSize);
    if (quad < count) quads[quad] = uvec4(0u);
}
