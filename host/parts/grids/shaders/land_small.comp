// Lands the adds to a small grid. A work group takes one word of 32 cells. It adds each cell's
// totals and bins into one long whole number, and rounds that once.
#include "landing.glsl"

layout(std430) restrict buffer Cells { uint cells[]; };

uniform uint is_sum; // The grid has one cell, whose shares are spread over all 32 columns.
uniform uint used_totals; // A pass over few rows adds only to a sum's first shares.
uniform motes_Bins bins;

const uint COLUMNS = ADDS_COLUMNS, LANES = gl_WorkGroupSize.x / COLUMNS;
#ifdef DOUBLES
const int DIGITS = 140;
#else
const int DIGITS = 26;
#endif

// A long number for each cell, 16 bits to a digit. The rest of each word is room for carries.
shared uint digits[DIGITS][COLUMNS];

// The exponent of the long numbers' lowest bit: one digit below the type's least value.
int lowest_exponent(Format format) {
    return format.scalar == DOUBLE ? -1090 : -165;
}

uint take(uint at) {
    uint value = motes_sums[at];
    if (value != 0u) motes_sums[at] = 0u;
    return value;
}

// Takes a total out of three planes, and adds it to a long number from the bit at `position` up.
void add_total(uint column, uint at, uint part, int position) {
    ivec3 total = ivec3(take(at), take(at + part), take(at + 2u * part));
    if (total == ivec3(0)) return;
    // The high and top words each have a sign of their own.
    int pieces[7] = {total.x & 0xffff, total.x >> 16 & 0xffff, total.y & 0xffff, total.y >> 16, total.z & 0xffff, total.z >> 16, 0};
    int carry = 0;
    for (int i = 0; i < 7; i++) {
        int shifted = pieces[i] << position % 16, digit = (shifted & 0xffff) + carry;
        if (digit != 0) atomicAdd(digits[position / 16 + i][column], uint(digit));
        carry = shifted >> 16;
    }
}

void gather(uint word, uint cell, Format format, uvec4 notes) {
    uint column = cell % COLUMNS, lane = gl_LocalInvocationIndex / COLUMNS;
    uint totals = is_sum != 0u ? MOTES_SHARES : plane;
    int position = format.method == ADD_SCALED ? unit_exponent(format, notes) - lowest_exponent(format) : 0;
    for (uint total = cell + lane * plane; total < used_totals; total += LANES * plane) {
        uint at = first_sum + word * totals + total;
        if (is_real(format))
            add_total(column, at, words * totals, position);
        else if (format.method == ADD_WHOLE)
            atomicAdd(digits[0][column], take(at));
        else
            atomicMax(digits[0][column], take(at));
    }

    if (format.method != ADD_SCALED || notes[MOTES_NOTE_BINNED] != motes_landing) return;
    for (uint range = 0u; range < (format.scalar == DOUBLE ? 2u : 1u) * bins.in_word; range++) {
        uint bin = word * bins.in_word + range;
        if (motes_sums[bins.first_note + bin] != motes_landing) continue;
        for (uint total = cell + lane * bins.stride; total < bins.totals; total += LANES * bins.stride)
            add_total(column, bins.first_plane + 3u * bin * bins.totals + total, bins.totals, 16 + 32 * int(range));
    }
}

void merge_columns(uint digit, Format format) {
    uint merged = 0u;
    for (uint column = 0u; column < COLUMNS; column++)
        merged = format.method >= ADD_MIN ? max(merged, digits[digit][column]) : merged + digits[digit][column];
    digits[digit][0] = merged;
}

// Passes the carries on. Returns the highest digit that is more than a copy of the sign.
int normalise(uint column) {
    int carry = 0, last_not_zeros = 0, last_not_ones = 0;
    for (int i = 0; i < DIGITS; i++) {
        int digit = int(digits[i][column]) + carry;
        digits[i][column] = uint(digit & 0xffff);
        carry = digit >> 16;
        if ((digit & 0xffff) != 0) last_not_zeros = i;
        if ((digit & 0xffff) != 0xffff) last_not_ones = i;
    }
    return carry < 0 ? last_not_ones : last_not_zeros;
}

// Six digits from `first` up, as a 96-bit number. Its lowest bit is set if any lower digit has a bit.
uvec3 read_digits(uint column, int first) {
    uvec3 total;
    for (int i = 0; i < 3; i++) total[i] = digits[first + 2 * i][column] | digits[first + 2 * i + 1][column] << 16;
    for (int i = 0; i < first; i++) total.x |= uint(digits[i][column] != 0u);
    return total;
}

void land(uint word, uint cell, Format format) {
    uint column = cell % COLUMNS;
    uvec3 total = uvec3(digits[0][column], 0u, 0u);
    int exponent = 0;
    if (is_real(format)) {
        int highest = normalise(column), first = format.method == ADD_SCALED ? max(highest - 4, 0) : 0;
        total = read_digits(column, first);
        if (format.method == ADD_SCALED) exponent = lowest_exponent(format) + 16 * first;
    }
    uint at = word * plane + cell;
    bool is_double = format.scalar == DOUBLE;
    uvec2 value = landed(uvec2(cells[at], is_double ? cells[at + plane] : 0u), total, exponent, format, word);
    cells[at] = value.x;
    if (is_double) cells[at + plane] = value.y;
}

void main() {
    uint groups = plane / COLUMNS, index = gl_LocalInvocationIndex;
    uint word = min(motes_group() / groups, words - 1u), cell = motes_group() % groups * COLUMNS + index % COLUMNS;
    Format format = formats[first_word + word];
    uvec4 notes = notes_of(first_word + word);
    bool has_work = motes_group() < words * groups && was_added_to(format, notes);

    for (uint digit = index / COLUMNS; digit < uint(DIGITS); digit += LANES) digits[digit][index % COLUMNS] = 0u;
    barrier();
    if (has_work) gather(word, cell, format, notes);
    barrier();
    if (is_sum != 0u && index < uint(DIGITS)) merge_columns(index, format);
    barrier();

    if (!has_work || stopped() || index >= (is_sum != 0u ? 1u : COLUMNS)) return;
    if (cell == 0u) finish_word(format, notes, word);
    if (!was_refused(format, notes)) land(word, cell, format);
}
