// A work group draws a chunk of one tile's sprites, with an invocation for each pixel. It takes them in batches:
// each is placed by one invocation, and then drawn by those blocks of the tile in which it may show.
layout(local_size_x = TILE_PIXELS) in;

#define SOFT
#include <shapes/shape.glsl>
#include <render/frame.glsl>
#include <soft/soft.glsl>
#include "lists.glsl"

const ivec2 BLOCK = ivec2(8, 4); // A warp.
const uint BLOCKS = gl_WorkGroupSize.x / 32u, BATCH = 128u;

shared vec4 placed[6][BATCH];
shared uvec4 regions[BATCH];
shared uint showing[BLOCKS][BATCH / 32u]; // A bit for each sprite.
shared uint horizons[BLOCKS][3];          // The least of `horizon` over the block.

// A pass defines these, and keeps what it finds for its pixel in registers.
void begin_pixel(uint pixel);
void add_fragment(uint pixel, ivec2 at, float depth, vec4 color);
void end_pixel(uint pixel);
// How far back a fragment may still change the pixel. Less is farther.
uvec3 horizon();
// Whether all that is no nearer than `depth`, and has no more than `alpha`, is behind that.
bool is_behind(uvec3 horizon, float depth, float alpha);

ivec2 corner_of(uint block) {
    return BLOCK * ivec2(block % uint(TILE / BLOCK.x), block / uint(TILE / BLOCK.x));
}

void keep(uint index, Shape shape, Sprite sprite) {
    Footprint footprint = middle_footprint(shape, sprite, 1.0);
    Region region = sprite.region;
    placed[0][index] = vec4(sprite.to_x, sprite.depths.x);
    placed[1][index] = vec4(sprite.to_y, sprite.depths.y);
    placed[2][index] = vec4(sprite.to_one, footprint.level);
    placed[3][index] = vec4(footprint.pixels, footprint.reach);
    placed[4][index] = shape.part;
    placed[5][index] = shape.color;
    regions[index] = uvec4(floatBitsToUint(vec2(region.start, region.slope)), region.size.x | region.size.y << 16, region.first << 1 | int(region.across));
}

void draw_kept(uint index, uint pixel, ivec2 at) {
    vec4 x = placed[0][index], y = placed[1][index], one = placed[2][index], spans = placed[3][index];
    uvec4 bits = regions[index];
    Region region = Region((bits.w & 1u) != 0u, int(bits.w >> 1), ivec2(bits.z & 0xffffu, bits.z >> 16), uintBitsToFloat(bits.x), uintBitsToFloat(bits.y), ivec2(0));
    Sprite sprite = Sprite(x.xyz, y.xyz, one.xyz, vec2(x.w, y.w), vec3(0.0), region);
    Shape shape = Shape(0u, vec3(0.0), vec3(0.0), vec3(0.0), placed[4][index], placed[5][index]);
    Footprint footprint = Footprint(spans.xy, one.w, spans.zw);
    vec3 hit = sprite_hit(sprite, vec2(at) + 0.5);
    vec4 color = sprite_color(shape, sprite, hit, footprint);
    if (color.a >= MOTES_FAINTEST && hit.z != 0.0 && is_in(region, at)) add_fragment(pixel, at, hit.z, color);
}

void place(uint index, uint slot, ivec2 tile_corner) {
    Shape shape = read_shape(slot);
    Sprite sprite;
    if (!place_sprite(shape, sprite)) return;
    float depth = max(0.999 * sprite.depths.x, 1e-30); // That leaves room for rounding, and for MOTES_SAME_DEPTH.
    ivec4 box = box_of(sprite.region);
    // For each side, a function of the pixel that is positive inside it, at its greatest within half a pixel of a block.
    mat3x4 sides = transpose(mat4x3(sprite.to_one - sprite.to_x, sprite.to_one + sprite.to_x, sprite.to_one - sprite.to_y, sprite.to_one + sprite.to_y));
    vec4 rest = sides[2] * motes_focal + abs(sides[0]) * (0.5 * float(BLOCK.x) + 0.1) + abs(sides[1]) * (0.5 * float(BLOCK.y) + 0.1);
    bool shows = false;
    for (uint block = 0u; block < BLOCKS; block++) {
        ivec2 corner = tile_corner + corner_of(block);
        vec2 middle = vec2(corner + BLOCK / 2) - 0.5 * vec2(motes_size);
        if (any(lessThan(sides[0] * middle.x + sides[1] * middle.y + rest, vec4(0.0)))) continue;
        if (any(greaterThanEqual(ivec4(corner, box.xy), ivec4(box.xy + box.zw, corner + BLOCK)))) continue;
        if (is_behind(uvec3(horizons[block][0], horizons[block][1], horizons[block][2]), depth, shape.color.a)) continue;
        atomicOr(showing[block][index / 32u], 1u << index % 32u);
        shows = true;
    }
    if (shows) keep(index, shape, sprite);
}

void main() {
    uint own = gl_LocalInvocationIndex, block = own / 32u, lane = own % 32u, index = motes_invocation(gl_WorkGroupSize) / gl_WorkGroupSize.x;
    uvec3 chunk = index < tile_count() + later_chunks ? chunks[index].xyz : uvec3(0u);
    ivec2 tile_corner = int(TILE) * ivec2(chunk.x % uint(tiles_across()), chunk.x / uint(tiles_across()));
    if (chunk.y >= chunk.z || motes_in_band(ivec4(tile_corner, TILE, TILE)).w == 0) return;

    ivec2 at = tile_corner + corner_of(block) + ivec2(lane % uint(BLOCK.x), lane / uint(BLOCK.x));
    bool is_inside = motes_in_frame(at);
    uint pixel = motes_pixel(at) * uint(is_inside);
    begin_pixel(pixel);
    for (uint first = chunk.y; first < chunk.z; first += BATCH) {
        if (lane < 3u) horizons[block][lane] = ~0u;
        barrier();
        if (lane < BATCH / 32u) showing[block][lane] = 0u;
        uvec3 farthest = horizon();
        for (int i = 0; i < 3; i++)
            if (is_inside) atomicMin(horizons[block][i], farthest[i]);
        barrier();
        if (own < min(BATCH, chunk.z - first)) place(own, entries[first + own], tile_corner);
        barrier();
        for (uint word = 0u; word < BATCH / 32u && is_inside; word++)
            for (uint bits = showing[block][word]; bits != 0u; bits &= bits - 1u) draw_kept(32u * word + uint(findLSB(bits)), pixel, at);
    }
    if (is_inside) end_pixel(pixel);
}
