// Replaces the dead in one part of a store by particles that have just been spawned.
#include <behaviour/common.glsl>
#include <state/ids.glsl>
layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Fresh { uint fresh[]; }; // In order of id.
layout(std430) restrict readonly buffer Lives { uint lives[]; };

uniform uint capacity, words;

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize), row = row_of(slot), id = first_id + row;
    if (row >= id_rows || id >= capacity || (lives[id] & 1u) != 0u) return;
    for (uint word = 0u; word < words; word++) store[word * motes_plane + slot] = fresh[word * id_plane + row];
}
