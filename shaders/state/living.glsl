// Whether a row of a store is dead. living_bind, in host/state/living.c, sets these.
layout(std430) restrict readonly buffer Lives { uint lives[]; };

uniform uint has_lives;
uniform uint id_plane; // The word in which a reordered store keeps the id, or else 0.

// `WORD(slot, word)` reads the section of the store whose first id is `first`.
#define IS_DEAD(WORD, first, slot) \
    (has_lives != 0u && (lives[id_plane != 0u ? WORD(slot, id_plane) : (first) + (slot)] & 1u) == 0u)
