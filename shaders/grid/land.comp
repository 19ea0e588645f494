// Lands the adds to a large grid. An invocation takes one word of four cells.
#define MOTES_SUMS_IN_FOURS
#include "landing.glsl"

layout(std430) restrict buffer Cells { uvec4 cells[]; };

void main() {
    uint quads = plane / 4u, groups = (quads + 255u) / 256u;
    uint word = motes_group() / groups, quad = motes_group() % groups * 256u + gl_LocalInvocationIndex;
    if (word >= words || quad >= quads) return;
    Format format = formats[first_word + word];
    uvec4 notes = notes_of(first_word + word);
    if (!was_added_to(format, notes)) return;

    uint at = word * quads + quad, sum = first_sum / 4u + at, part = words * quads;
    uvec4 low = motes_sums[sum], high = uvec4(0u), top = uvec4(0u);
    if (is_real(format)) high = motes_sums[sum + part];
    if (notes[MOTES_NOTE_SPILLED] == motes_landing) top = motes_sums[sum + 2u * part];
    if (low != uvec4(0u)) motes_sums[sum] = uvec4(0u);
    if (high != uvec4(0u)) motes_sums[sum + part] = uvec4(0u);
    if (top != uvec4(0u)) motes_sums[sum + 2u * part] = uvec4(0u);

    if (stopped()) return;
    if (quad == 0u) finish_word(format, notes, word);
    if ((low | high | top) == uvec4(0u) || was_refused(format, notes)) return;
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
