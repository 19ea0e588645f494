// Lands the adds to a large grid. An invocation takes one word of several fours of cells, and asks
// for all their totals before it looks at any, since most of its time goes in waiting for them.
#define MOTES_SUMS_IN_FOURS
#include "landing.glsl"

layout(std430) restrict buffer Cells { uvec4 cells[]; };

const uint TURNS = GRID_CELLS_IN_GROUP / 4u / 256u;

// `at` is the place of four cells in the grid, and of their low words in its sums.
void land(uint at, uvec4 low, uvec4 high, Format format, uvec4 notes, uint word) {
    uint quads = plane / 4u, sum = first_sum / 4u + at, part = words * quads;
    uvec4 top = notes[MOTES_NOTE_SPILLED] == motes_landing ? motes_sums[sum + 2u * part] : uvec4(0u);
    if ((low | high | top) == uvec4(0u)) return;
    if (low != uvec4(0u)) motes_sums[sum] = uvec4(0u);
    if (high != uvec4(0u)) motes_sums[sum + part] = uvec4(0u);
    if (top != uvec4(0u)) motes_sums[sum + 2u * part] = uvec4(0u);
    if (stopped() || was_refused(format, notes)) return;

    top -= high >> 31; // The top plane counts spills from a signed high word.
    bool is_double = format.scalar == DOUBLE;
    uvec4 first = cells[at], second = is_double ? cells[at + quads] : uvec4(0u);
    for (int i = 0; i < 4; i++) {
        uvec2 cell = landed(uvec2(first[i], second[i]), uvec3(low[i], high[i], top[i]), unit_exponent(format, notes), format, word);
        first[i] = cell.x;
        second[i] = cell.y;
    }
    cells[at] = first;
    if (is_double) cells[at + quads] = second;
}

void main() {
    uint quads = plane / 4u, groups = (quads + 256u * TURNS - 1u) / (256u * TURNS);
    uint word = motes_group() / groups, first = motes_group() % groups * 256u * TURNS + gl_LocalInvocationIndex;
    if (word >= words) return;
    Format format = formats[first_word + word];
    uvec4 notes = notes_of(first_word + word);
    if (!was_added_to(format, notes)) return;
    if (first == 0u && !stopped()) finish_word(format, notes, word);

    uvec4 lows[TURNS], highs[TURNS];
    for (uint turn = 0u; turn < TURNS; turn++) {
        uint sum = first_sum / 4u + word * quads + min(first + 256u * turn, quads - 1u);
        lows[turn] = motes_sums[sum];
        highs[turn] = is_real(format) ? motes_sums[sum + words * quads] : uvec4(0u);
    }
    // The totals move along the arrays, so that one copy of `land` serves and no index varies.
    for (uint quad = first; quad < min(first + 256u * TURNS, quads); quad += 256u) {
        land(word * quads + quad, lows[0], highs[0], format, notes, word);
        for (uint turn = 1u; turn < TURNS; turn++) {
            lows[turn - 1u] = lows[turn];
            highs[turn - 1u] = highs[turn];
        }
    }
}
