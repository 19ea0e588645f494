// Each invocation draws one pixel of a chunk of a tile's sprites.
layout(local_size_x = 128) in;

#define ACCESS readonly
#include "lists.glsl"
#include "placed.glsl"
#include "fragment.glsl"

const uint RUN = uint(LONGEST_RUN);

// A pass defines these functions, and keeps what it finds for its pixel in registers.
void begin_pixel(uint pixel);
void add_fragment(uint pixel, ivec2 at, Fragment fragment);
void end_pixel(uint pixel);

// They also set how far back a sprite may still change the pixel: as the frame holds a depth, and as a bin.
uint farthest, last_bin;

uint last_bin_before(uint nearness) {
    return nearness == 0u ? uint(TILE_DEPTHS - 1) : bin_of(uintBitsToFloat(~nearness), 0.01);
}

// A bit for each of a run of entries that touches the block. Most do not, so they are all read at once.
uint entries_for(uint block, uint first, uint end) {
    uint bits = 0u;
    for (uint i = 0u; i < RUN; i++) bits |= (entries[first + i].x >> block & 1u) << i;
    return bits & ((1u << min(end - first, RUN)) - 1u);
}

void main() {
    uint invocation = motes_invocation(gl_WorkGroupSize), index = invocation / (32u * BLOCKS);
    if (index >= tile_count() + later_chunks) return;
    uvec3 chunk = chunks[index].xyz;
    uint block = invocation / 32u % BLOCKS, lane = invocation % 32u;
    ivec2 tile = ivec2(chunk.x % uint(tiles_across()), chunk.x / uint(tiles_across()));
    ivec2 at = corner_of(tile, block) + ivec2(lane % uint(BLOCK.x), lane / uint(BLOCK.x));
    if (chunk.y >= chunk.z || !motes_in_frame(at)) return;

    uint pixel = motes_pixel(at);
    begin_pixel(pixel);
    for (uint first = chunk.y; first < chunk.z && entries[first].y % uint(TILE_DEPTHS) <= last_bin; first += RUN)
        for (uint bits = entries_for(block, first, chunk.z); bits != 0u; bits &= bits - 1u) {
            uvec2 entry = entries[first + uint(findLSB(bits))];
            if (entry.y >= farthest) {
                Fragment fragment = fragment_of(entry.x >> BLOCKS, at);
                if (fragment.color.a >= MOTES_FAINTEST) add_fragment(pixel, at, fragment);
            }
        }
    end_pixel(pixel);
}
