// Copies particles between two layouts, word by word. Either side is a store or plain rows.
#include <behaviour/common.glsl>
#include "numbers.glsl"
layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer From { uint from[]; };
layout(std430) restrict writeonly buffer To { uint to[]; };
layout(std430) restrict readonly buffer Sources { ivec4 sources[]; }; // Word, from, to, half.
layout(std430) restrict readonly buffer FromSlots { uint from_slots[]; };
layout(std430) restrict readonly buffer ToSlots { uint to_slots[]; };

uniform uint first_id, count, words;
uniform uint write_ids; // The target is in order of id, and keeps each id as one more word.
uniform uint gaps; // Unless it is 0, the first of the words whose bits mark words that hold no value.
uniform ivec3 from_side, to_side; // The first particle; words in a row, or in a plane; and the form.
// Of a reordered store: this section's first slot, and the first row and the length of the slice to try.
uniform ivec3 from_part, to_part;
uniform vec4 fit; // Unless w is 0, positions are scaled by it and then shifted.


uint address(ivec3 side, uint index, uint word) {
    return side.z == SIDE_ROWS ? index * uint(side.y) + word : word * uint(side.y) + index;
}

void main() {
    uint index = motes_invocation(gl_WorkGroupSize);
    if (index >= count) return;
    uint source = uint(from_side.x) + index, target = uint(to_side.x) + index;
    if (from_side.z == SIDE_REORDERED) source = from_slots[source] - uint(from_part.x);
    if (to_side.z == SIDE_REORDERED) target = to_slots[target] - uint(to_part.x);
    if (from_side.z == SIDE_REORDERED && source - uint(from_part.y) >= uint(from_part.z)) return;
    if (to_side.z == SIDE_REORDERED && target - uint(to_part.y) >= uint(to_part.z)) return;
    if (write_ids != 0u) to[address(to_side, target, words)] = first_id + index;
    for (uint word = 0u; word < words; word++) {
        ivec4 how = sources[word];
        if (how.x < 0) continue;
        if (gaps != 0u && (from[address(from_side, source, gaps + uint(how.x) / 32u)] >> how.x % 32 & 1u) != 0u) continue;
        uint bits = from[address(from_side, source, uint(how.x + (how.y == how.z ? how.w : 0)))];
        if (how.y != how.z) {
            uvec2 whole = uvec2(0u, bits);
            if (how.y == DOUBLE) whole = uvec2(bits, from[address(from_side, source, uint(how.x + 1))]);
            whole = convert(whole, how.y, how.z);
            bits = how.z == DOUBLE && how.w == 0 ? whole.x : whole.y;
        }
        if (how.z == BOOL) bits = min(bits, 1u); // A hook may have written any number.
        if (fit.w != 0.0 && word < 3u) bits = floatBitsToUint(uintBitsToFloat(bits) * fit.w + fit[word]);
        to[address(to_side, target, word)] = bits;
    }
}
