// Moves each child that belongs in this part of the store to its id, and brings that to life.
#include "ledger.glsl"

layout(std430) restrict readonly buffer Vacancies { uint vacancies[]; };
layout(std430) restrict buffer Lives { uint lives[]; };
layout(std430) restrict writeonly buffer motes_Store { uint store[]; };
layout(std430) restrict readonly buffer Slots { uint slots[]; };
layout(std430) restrict buffer Jumps { uint jumps[]; }; // A bit for each id, for drawing between steps.

uniform uint motes_first, motes_part_count, motes_plane;
uniform uint words, reordered, jump_words;

void main() {
    uint ticket = motes_invocation(gl_WorkGroupSize);
    if (ticket >= emitted) return;
    uint at = 2u * bit_words + parents + ticket * (words + 2u), parent = marks[at], place = marks[at + 1u];
    uint rank = BROOD(parent) + place;
    // Every id beyond the blocks that were counted is free.
    uint id = rank >= born ? ~0u : rank < covered_free ? vacancies[rank] : covered * BLOCK_IDS + rank - covered_free;
    if (family_words != 0u) population[FAMILY(first_family + parent) + 2u + place] = id;
    if (id == ~0u) return;
    uint slot = (reordered != 0u ? slots[id] : id) - motes_first;
    if (slot >= motes_part_count) return;

    for (uint word = 0u; word < words; word++) store[word * motes_plane + slot] = marks[at + 2u + word];
    atomicAdd(lives[id], 3u);
    atomicOr(population[id / 32u], 1u << id % 32u);
    if (id / 32u < jump_words) atomicOr(jumps[id / 32u], 1u << id % 32u);
    // The children of the last to have this id are not its own.
    if (family_words != 0u) population[FAMILY(id) + 1u] = 0u;
}
