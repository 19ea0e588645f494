// Counts the particles in each bin, and gives each a place there in order of arrival. A bin is a
// small block of a grid's cells.
#include <behaviour/common.glsl>
layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Store { uint store[]; };
layout(std430) restrict writeonly buffer Tickets { uvec2 tickets[]; }; // Bin, and place in it.
layout(std430) restrict buffer Counts { uint counts[]; };

uniform uint count, wraps;
uniform ivec3 bins;
uniform vec3 boxes_per_unit, bins_per_box;

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize), plane = MOTES_PLANE(count);
    if (slot >= count) return;
    vec3 t = uintBitsToFloat(uvec3(store[slot], store[plane + slot], store[2u * plane + slot])) * boxes_per_unit + 0.5;
    ivec3 at = clamp(ivec3((wraps != 0u ? fract(t) : clamp(t, 0.0, 1.0)) * bins_per_box), ivec3(0), bins - 1);
    uint bin = uint((at.z * bins.y + at.y) * bins.x + at.x);
    tickets[slot] = uvec2(bin, atomicAdd(counts[bin], 1u));
}
