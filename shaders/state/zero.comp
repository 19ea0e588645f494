// Fills a buffer with zeros, far sooner than the driver would.
#include <behaviour/common.glsl>
layout(local_size_x = 256) in;

layout(std430) restrict writeonly buffer Words { uvec4 quads[]; };
layout(std430) restrict readonly buffer Record { uint fault_site; };

uniform uint count;
uniform uint has_record; // If it has one, it does nothing after a fault.

void main() {
    uint quad = motes_invocation(gl_WorkGroupSize);
    if (quad < count && (has_record == 0u || fault_site == 0u)) quads[quad] = uvec4(0u);
}
