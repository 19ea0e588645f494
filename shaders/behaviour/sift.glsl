// The quick walk of for_each_neighbour, for a loop that holds no other and is never left early.
//
// Only about one candidate in four is a neighbour, yet in the plain walk nearly every round finds
// one for some lane of a warp, and so pays for the behaviour's code. This walk first sifts its rows
// on rough positions, at three instructions for each candidate, and queues those that pass.

// The sieve has two words for each slot, which neighbours/place.comp writes.
MOTES_LONG_BUFFER(motes_sieve, motes_sieve_piece, MOTES_SIEVE_PIECES)
uniform uint motes_sieve_limit; // Every neighbour's rough squared distance is below this.

// Each entry is a slot, and a bit for it and for each of the 31 before it. One with no bits ends them.
const uint MOTES_SIFT_TURNS = 18u;
uvec2 motes_sifted[MOTES_SIFT_TURNS + 1u];

// With p for this particle's rough position and c for a candidate's, the top half of
// key.x × first word + key.y × second word + key.z is c·c - 2 c·p + p·p - limit, modulo 2¹⁶. So its
// sign bit is set for every neighbour. The bottom half can only borrow from it, which lets more pass.
uvec3 motes_sieve_key(vec3 seen) {
    ivec3 p = motes_rough(seen);
    return uvec3(-2 * p.z - (p.y << 17), 1 - (p.x << 17), p.x * p.x + p.y * p.y + p.z * p.z - int(motes_sieve_limit) << 16);
}

// Fills the queue from the next rows, or from the next parts of a long one.
motes_Neighbour motes_sift(inout motes_Walk walk, uint site) {
    motes_Point point = motes_walk_point(walk);
    int rows = motes_walk_rows(point);
    uint queued = 0u, candidates = 0u;
    for (uint turn = 0u; turn < MOTES_SIFT_TURNS && walk.motes_row < rows; turn++) {
        vec3 seen;
        uvec2 slots = motes_row_slots(point, walk.motes_row, seen);
        uvec3 key = motes_sieve_key(seen);
        if (walk.resume == 0u) candidates += slots.y - slots.x;
        // Eight at a time, from an even slot. Those beyond either end are dropped afterwards.
        uint first = max(slots.x, walk.resume), pair = first / 2u, stop = min(slots.y, 2u * pair + 32u), bits = 0u;
        for (uint end = (stop + 1u) / 2u; pair < end; pair += 4u) {
            uvec4 a = motes_sieve(pair), b = motes_sieve(pair + 1u), c = motes_sieve(pair + 2u), d = motes_sieve(pair + 3u);
#define MOTES_TRY(words) bits = bits << 1 | (words.x * key.x + (words.y * key.y + key.z)) >> 31;
            MOTES_TRY(a.xy) MOTES_TRY(a.zw) MOTES_TRY(b.xy) MOTES_TRY(b.zw)
            MOTES_TRY(c.xy) MOTES_TRY(c.zw) MOTES_TRY(d.xy) MOTES_TRY(d.zw)
        }
        bits = bitfieldExtract(bits, int(2u * pair - stop), int(stop - first));
        motes_sifted[queued] = uvec2(stop - 1u, bits);
        queued += min(bits, 1u);
        walk.resume = stop < slots.y ? stop : 0u;
        walk.motes_row += int(stop >= slots.y);
    }
    motes_sifted[queued].y = 0u;
    walk.motes_slot = motes_sifted[0].x;
    walk.motes_left = motes_sifted[0].y;
    walk.entry = 0u;
    return motes_walk_pay(walk, site, candidates, rows);
}

// Takes the next candidate from the queue.
bool motes_sift_meet(inout motes_Walk walk, out motes_Neighbour n) {
    uint bit = uint(findMSB(walk.motes_left));
    walk.motes_left ^= 1u << bit;
    n.particle = motes_read_before(walk.motes_slot - bit, n.id);
    if (walk.motes_left == 0u) {
        walk.entry++;
        uvec2 next = motes_sifted[walk.entry];
        walk.motes_slot = next.x;
        walk.motes_left = next.y;
    }
    return motes_is_neighbour(n);
}

#define MOTES_SIFT_EACH_NEIGHBOUR(site, n)                                                         \
    MOTES_WHILE_WALKING                                                                            \
        for (motes_Neighbour n = motes_sift(motes_walk, site); motes_walk.motes_left != 0u;)       \
            if (!motes_sift_meet(motes_walk, n)) {                                                 \
            } else
