// For a kernel that matches one section of a store, which may be reordered, with one section of something
// that is in order of id. world_bind_part and store_bind_ids set these.
layout(std430) restrict buffer motes_Store { uint store[]; };

uniform uint motes_first, motes_part_count, motes_plane;
uniform uint id_word; // Which of a row's words is its id, or 0 if the rows are in order.
uniform uint first_id, id_rows, id_plane;

// Where the other section has this slot's id. Unless that is below `id_rows`, there is nothing to do.
uint row_of(uint slot) {
    if (slot >= motes_part_count) return ~0u;
    return (id_word == 0u ? motes_first + slot : store[id_word * motes_plane + slot]) - first_id;
}
