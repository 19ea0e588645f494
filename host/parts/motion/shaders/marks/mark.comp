// Notes where each particle is, and that it has not jumped since.
#include "places.glsl"

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize), row = row_of(slot), id = first_id + row;
    if (row >= id_rows) return;
    uvec3 bits = READ(store, slot, motes_plane);
    WRITE(earlier, row, id_plane, bits);
    if (id % 32u == 0u) jumps[id / 32u] = 0u;
}
