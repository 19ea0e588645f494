// Notes the slot of each id, in one section of a store that is in cell order.
#include <behaviour/common.glsl>
layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Store { uint store[]; };
layout(std430) restrict writeonly buffer Slots { uint slots[]; };

uniform uint first_slot, count, words;
uniform uint window_first;      // The first id in Slots.
uniform uint first_id, id_rows; // Those that this run is for.

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize);
    if (slot >= count) return;
    uint id = store[words * MOTES_PLANE(count) + slot];
    if (id - first_id < id_rows) slots[id - window_first] = first_slot + slot;
}
