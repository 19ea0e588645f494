// Reading a shape from the queue, and what all kinds share: the view, and the pixels to try.
#include <behaviour/common.glsl>
#include <render/dot.glsl>

uniform mat4 motes_view;
uniform uint fullest; // The most shapes in any shard.

#include <render/project.glsl>
#include "queue.glsl"

// The slot for one of `motes_shards * fullest` invocations, and whether it holds a shape.
bool find_slot(uint invocation, out uint slot) {
    uint shard = invocation / fullest, index = invocation % fullest;
    slot = shard * motes_shard_room + index;
    return shard < motes_shards && index < MOTES_SHARD_COUNT(shard);
}

// One more than the number of the sampler that the slot's model shows, or 0 if it holds another shape.
uint model_in(uint slot) {
    return (MOTES_QUEUED(slot, 0u).w & 3u) == MOTES_DOT ? MOTES_QUEUED(slot, 1u).z >> 16 : 0u;
}

// A kernel is compiled for one of three sorts of shape. Each file defines a struct Shape, with `id`, `a` and `b`;
// `find_item`, which gives an invocation the number of its shape; and `read_shape`, which takes that number.
#if defined(SPRITES)
#include "read_sprite.glsl"
#elif defined(MESHES)
#include "read_mesh.glsl"
#else
#include "read_plain.glsl"
#endif

// Random, and nothing to do with the shape's place in the queue, which is chance.
uint key_of(Shape shape) {
    uvec3 bits = floatBitsToUint(shape.a) + 3u * floatBitsToUint(shape.b);
    return motes_mix(motes_mix(shape.id + bits.x) + bits.y) + bits.z;
}

// x is to the right, y is down and z is the depth. `precise`, so that a corner comes out the same in
// every triangle that has it.
vec3 to_eye(vec3 p) {
    precise vec3 eye = motes_view[0].xyz * p.x + motes_view[1].xyz * p.y + motes_view[2].xyz * p.z + motes_view[3].xyz;
    return eye * vec3(1.0, -1.0, -1.0);
}

vec2 to_screen(vec3 eye) {
    precise vec2 place = eye.xy * (motes_focal / eye.z) + 0.5 * vec2(motes_size);
    return place;
}

// The pixels that a shape may cover: a number of equal runs side by side, each shifted along itself
// so as to follow a shape that lies aslant.
struct Region {
    bool across;  // The runs lie along x. If not, x and y are exchanged in what follows.
    int first;    // The y of the first run.
    ivec2 size;   // The length of a run, and how many there are.
    float start;  // The x at which the first run starts, before rounding down.
    float slope;  // How much further each next one does.
    ivec2 rows;   // The picture's rows that it has, from the first up to the last.
};

// All that a rectangle touches on the screen.
Region region_of_box(vec2 low, vec2 high) {
    low = clamp(floor(low), vec2(0.0), vec2(motes_size));
    high = clamp(ceil(high), low, vec2(motes_size));
    return Region(true, int(low.y), ivec2(high - low), low.x, 0.0, ivec2(low.y, high.y));
}

// Narrows a box to a strip, if that is smaller. The strip is round the line through `from`, and
// `reach` is how far it goes to either side, measured along the axis that the line follows least.
void follow(inout Region box, vec2 from, vec2 heading, vec2 reach) {
    Region strip = box;
    strip.across = abs(heading.y) > abs(heading.x);
    if (!strip.across) {
        from = from.yx;
        heading = heading.yx;
        strip.first = int(box.start);
        strip.size = box.size.yx;
    }
    float run = ceil(reach.y - reach.x) + 1.0;
    strip.slope = heading.x / heading.y;
    strip.start = from.x + (float(strip.first) + 0.5 - from.y) * strip.slope + reach.x;
    // The pixels of a column are far apart in memory, so columns must save more than rows.
    if ((strip.across ? run : 1.5 * run) < float(strip.size.x)) {
        strip.size.x = int(run);
        box = strip;
    }
}

uint pixels_in(Region region) {
    return uint(region.size.x * region.size.y);
}

float run_start(Region region, float run) {
    precise float start = region.start + run * region.slope;
    return floor(start);
}

bool is_in(Region region, ivec2 at) {
    at = (region.across ? at : at.yx) - ivec2(0, region.first);
    at.x -= int(run_start(region, float(at.y)));
    return all(lessThan(uvec2(at), uvec2(region.size)));
}

// What of the picture holds the region: the first corner, then the size.
ivec4 box_of(Region region) {
    vec2 starts = vec2(run_start(region, 0.0), run_start(region, float(region.size.y - 1)));
    ivec4 ends = ivec4(min(starts.x, starts.y), region.first, ivec2(max(starts.x, starts.y), region.first) + region.size);
    ends = clamp(region.across ? ends : ends.yxwz, ivec4(0), motes_size.xyxy);
    return ivec4(ends.xy, ends.zw - ends.xy);
}

ivec2 pixel_of(Region region, uint index) {
    // Floats divide sooner, and for small numbers they are exact enough.
    uint run = uint((float(index) + 0.5) / float(region.size.x));
    if (index >= 1u << 19) run = index / uint(region.size.x);
    int x = int(run_start(region, float(run))) + int(index - run * uint(region.size.x));
    ivec2 at = ivec2(x, region.first + int(run));
    return region.across ? at : at.yx;
}

// Eight samples in a pixel, no two in one row or column.
const mat2x4 EIGHT_X = mat2x4(9, 7, 13, 5, 3, 1, 11, 15) / 16.0, EIGHT_Y = mat2x4(5, 11, 9, 3, 13, 7, 15, 1) / 16.0;

// How much of the unit interval round `at` lies between the two.
float overlap(float at, float low, float high) {
    return max(min(at + 0.5, high) - max(at - 0.5, low), 0.0);
}

// Widens a box on the screen to hold the start of an edge, and where it crosses the near plane, with room for
// the error in finding that.
void hold_clipped_edge(vec3 p, vec3 q, inout vec2 low, inout vec2 high) {
    if (p.z > MOTES_NEAR) {
        low = min(low, to_screen(p) - 0.01);
        high = max(high, to_screen(p) + 0.01);
    }
    if (p.z > MOTES_NEAR == q.z > MOTES_NEAR) return;
    vec2 crossing = to_screen(vec3(mix(p.xy, q.xy, (MOTES_NEAR - p.z) / (q.z - p.z)), MOTES_NEAR));
    vec2 doubt = 1.0 + 1e-6 * (abs(p.xy) + abs(q.xy)) * motes_focal / MOTES_NEAR;
    low = min(low, crossing - doubt);
    high = max(high, crossing + doubt);
}

#ifdef SPRITES
#include "sprite.glsl"
#else
#include "triangle.glsl"
#endif
#if !defined(SPRITES) && !defined(MESHES)
#include "line.glsl"
#endif
