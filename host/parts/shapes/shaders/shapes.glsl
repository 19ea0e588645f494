// The program for a behaviour that has `draw`. It only queues the shapes, so it compiles quickly and
// is the same for any camera. The kernels in this folder draw them.
#include "queue.glsl"

uniform uint motes_batch_first, motes_batch_count;
uniform uint motes_shard_limit; // With this many in a shard, the picture fails.

bool motes_giving_up = false;

// Finite, and small enough to multiply by its like. From the bits, so that NaN fails too.
bool motes_drawable(vec4 a, vec4 b, vec4 c) {
    const uint MAGNITUDE = 0x7fffffffu;
    uvec4 most = max(floatBitsToUint(a) & MAGNITUDE, max(floatBitsToUint(b) & MAGNITUDE, floatBitsToUint(c) & MAGNITUDE));
    return max(max(most.x, most.y), max(most.z, most.w)) < floatBitsToUint(1e18);
}

bool motes_shows(vec4 a, vec4 b, vec4 c) {
    return motes_drawable(a, b, c) && max(a.a, max(b.a, c.a)) > 0.0;
}

uint motes_shape_color(vec4 color) {
#if defined(MOTES_SOLID) || defined(MOTES_SOFT)
    return motes_pack_color(color.rgb);
#else
    return motes_pack_color(max(color.rgb, 0.0) * color.a);
#endif
}

// A shape that finds no room is still counted, and the host tries again with more.
bool motes_take_slot(out uint slot) {
    uint shard = motes_group() & motes_shards - 1u, index = atomicAdd(MOTES_SHARD_COUNT(shard), 1u);
    motes_giving_up = index >= motes_shard_limit;
    slot = shard * motes_shard_room + index;
    return index < motes_shard_room;
}

void motes_enqueue(uint kind, vec3 a, vec3 b, uint color_a, vec3 c, uint color_b, uvec4 rest, vec3 alphas) {
    uint slot;
    if (motes_giving_up || !motes_drawable(a.xyzz, b.xyzz, c.xyzz) || !motes_take_slot(slot)) return;
    MOTES_QUEUED(slot, 0u) = uvec4(floatBitsToUint(a), motes_id << 2 | kind);
    MOTES_QUEUED(slot, 1u) = uvec4(floatBitsToUint(b), color_a);
    if (kind != MOTES_DOT) MOTES_QUEUED(slot, 2u) = uvec4(floatBitsToUint(c), color_b);
#ifdef MOTES_SOFT
    MOTES_QUEUED(slot, 3u) = uvec4(floatBitsToUint(clamp(alphas, 0.0, 1.0)), rest.w);
#else
    if (kind == MOTES_SMOOTH) MOTES_QUEUED(slot, 3u) = rest;
#endif
}

void motes_dot(vec3 at, float radius, vec4 color) {
    if (motes_shows(color, color, color))
        motes_enqueue(MOTES_DOT, at, vec3(radius, 0.0, 0.0), motes_shape_color(color), vec3(0.0), 0u, uvec4(0u), color.aaa);
}

void motes_line(vec3 a, vec3 b, float radius_a, float radius_b, vec4 color_a, vec4 color_b) {
    if (motes_shows(color_a, color_b, color_b) && max(radius_a, radius_b) > 0.0)
        motes_enqueue(MOTES_LINE, a, b, motes_shape_color(color_a), vec3(radius_a, radius_b, 0.0),
                      motes_shape_color(color_b), uvec4(0u), vec3(color_a.a, color_b.aa));
}

void motes_line(vec3 a, vec3 b, float radius, vec4 color) {
    motes_line(a, b, radius, radius, color, color);
}

void motes_triangle(vec3 a, vec3 b, vec3 c, vec4 color) {
    if (motes_shows(color, color, color))
        motes_enqueue(MOTES_FLAT, a, b, motes_shape_color(color), c, 0u, uvec4(0u), color.aaa);
}

void motes_triangle(vec3 a, vec3 b, vec3 c, vec4 color_a, vec4 color_b, vec4 color_c, vec3 normal_a, vec3 normal_b,
                    vec3 normal_c) {
    if (motes_shows(color_a, color_b, color_c) && motes_drawable(normal_a.xyzz, normal_b.xyzz, normal_c.xyzz))
        motes_enqueue(MOTES_SMOOTH, a, b, motes_shape_color(color_a), c, motes_shape_color(color_b),
                      uvec4(motes_pack_normal(normal_a), motes_pack_normal(normal_b), motes_pack_normal(normal_c),
                            motes_shape_color(color_c)),
                      vec3(color_a.a, color_b.a, color_c.a));
}

void motes_triangle(vec3 a, vec3 b, vec3 c, vec4 color_a, vec4 color_b, vec4 color_c) {
    motes_triangle(a, b, c, color_a, color_b, color_c, vec3(0.0), vec3(0.0), vec3(0.0));
}

void motes_enqueue_model(uint sampler, vec3 at, vec2 first, vec4 second, vec4 third, vec4 color) {
    uint slot;
    if (motes_giving_up || !motes_shows(color, color, color) || !motes_drawable(at.xyzz, first.xyxy, second) ||
        !motes_drawable(third, third, third) || !motes_take_slot(slot))
        return;
    atomicAdd(MOTES_MODEL_COUNT(motes_group() & motes_shards - 1u, sampler), 1u);
    uint model = packHalf2x16(vec2(min(color.a, 1.0), 0.0)) | sampler + 1u << 16;
    MOTES_QUEUED(slot, 0u) = uvec4(floatBitsToUint(at), motes_id << 2 | MOTES_DOT);
    MOTES_QUEUED(slot, 1u) = uvec4(floatBitsToUint(first), model, motes_shape_color(color));
    MOTES_QUEUED(slot, 2u) = floatBitsToUint(second);
    MOTES_QUEUED(slot, 3u) = floatBitsToUint(third);
}

// The host adds each `number` to the behaviour's calls: see ../sampler_numbers.h.
void motes_sprite(vec3 centre, vec3 right, vec3 up, sampler2D picture, uint number, vec4 region, vec4 color) {
    motes_enqueue_model(number, centre, region.xy, vec4(right, region.z), vec4(up, region.w), color);
}

void motes_sprite(vec3 centre, vec3 right, vec3 up, sampler2D picture, uint number, vec4 color) {
    motes_sprite(centre, right, up, picture, number, vec4(0.0, 0.0, 1.0, 1.0), color);
}

void motes_mesh(sampler3D shape, uint number, mat4 place, vec4 color) {
    motes_enqueue_model(number, place[3].xyz, place[2].xy, vec4(place[0].xyz, place[2].z), vec4(place[1].xyz, 0.0), color);
}

void motes_draw(Particle p); // In entry.glsl.

void motes_main(uint index) {
    if (index >= motes_batch_count) return;
    motes_guard_begin();
    Particle p;
    if (!motes_begin_particle(motes_batch_first + index, p)) return;
#ifdef MOTES_NEIGHBOURS
    motes_origin = p.position;
#endif
    motes_draw(p);
    motes_guard_check();
}
