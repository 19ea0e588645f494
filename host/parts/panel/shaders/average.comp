// Shrinks one field of a table to a few values for the panel: each is the mean of a block of cells.
#include <behaviour/common.glsl>
#include <state/numbers.glsl>
layout(local_size_x = 16, local_size_y = 16) in;

layout(std430) restrict readonly buffer Cells { uint words[]; };
layout(std430) restrict writeonly buffer Means { vec4 means[]; };

uniform ivec3 size;                // Of the table, with its axes of size 1 moved to the end.
uniform ivec2 blocks;              // Each goes right through the third axis.
uniform ivec3 taps;                // How many of a block's cells to read.
uniform uint field, width, scalar; // The field's first word, its components and its type.

float component(uint cell, uint c) {
    uint plane = MOTES_PLANE(uint(size.x * size.y * size.z)), wide = uint(scalar == DOUBLE);
    uint at = (field + (c << wide)) * plane + cell;
    uvec2 bits = uvec2(words[at] * wide, words[at + wide * plane]);
    return uintBitsToFloat(scalar == FLOAT ? bits.y : convert(bits, int(scalar), FLOAT).y);
}

void main() {
    ivec3 block = ivec3(gl_GlobalInvocationID.xy, 0);
    if (any(greaterThanEqual(block.xy, blocks))) return;
    vec3 span = vec3(size) / vec3(blocks, 1);
    int count = taps.x * taps.y * taps.z;
    vec4 mean = vec4(0.0);
    for (int i = 0; i < count; i++) {
        vec3 tap = vec3(i % taps.x, i / taps.x % taps.y, i / (taps.x * taps.y));
        ivec3 index = min(ivec3((vec3(block) + (tap + 0.5) / vec3(taps)) * span), size - 1);
        uint cell = uint((index.z * size.y + index.y) * size.x + index.x);
        for (uint c = 0u; c < width; c++) mean[c] += component(cell, c) / float(count);
    }
    means[block.y * blocks.x + block.x] = mean;
}
