// One invocation for each row of cells, on each axis. It replaces a cell's crossings with its votes:
// one for each end of the row that cannot be reached without leaving the solid. A closed mesh gives
// a cell six votes or none, and a hole changes only the few votes that look through it.
#include "volume.glsl"
layout(local_size_x = 64) in;

layout(std430) restrict buffer Crossings { int crossings[]; };

void main() {
    uint index = motes_invocation(gl_WorkGroupSize);
    if (index >= 3u * side * side) return;
    ivec3 row = cell_of(index);
    uint first = uint(row.z) * CELLS + index_of(cell_in_row(row.z, 0, row.xy));
    uint stride = index_of(cell_in_row(row.z, 1, ivec2(0)));
    int total = 0, before = 0;
    for (uint i = 0u; i < side; i++) total += crossings[first + i * stride];
    // An even count in all may be a way in and a way out, through a face that was turned over.
    bool by_parity = total != 0 && (total & 1) == 0;
    for (uint i = 0u; i < side; i++) {
        before += crossings[first + i * stride];
        crossings[first + i * stride] = by_parity ? 2 * (before & 1) : int(before != 0) + int(before != total);
    }
}
