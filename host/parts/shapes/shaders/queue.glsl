// The queue of shapes that a behaviour's `draw` fills, in world units, and the kernels here read.
//
// Atomics on one address wait for each other, so the queue is in shards, each with its own count.
// Those come first, 256 bytes apart. Then come four planes, with 16 bytes for each slot:
//
//              dot                   line                   triangle
//   plane 0    at, tag               a, tag                 a, tag
//   plane 1    radius, 0, 0, colour  b, colour of a         b, colour of a
//   plane 2                          radii, colour of b     c, colour of b
//   plane 3                                                 if smooth: normals, colour of c
//
// The soft look has no use for normals. There, plane 3 starts with the alphas, for every kind.
//
// A tag is the particle's id, times four, plus the kind.
//
// A model is a sprite or a mesh. It has the kind of a dot, and its `model` word is never 0. That holds its
// alpha as a half float, and above that one more than the number of its sampler. After a shard's count,
// 16 bytes apart, come its counts of models for each sampler.
//
//              sprite                        mesh
//   plane 0    centre, tag                   origin, tag
//   plane 1    left, bottom, model, colour   x and y of the z axis, model, colour
//   plane 2    right half-side, right        x axis, z of the z axis
//   plane 3    upper half-side, top          y axis

layout(std430) restrict buffer motes_Queue { uvec4 motes_queue[]; };
uniform uint motes_shards, motes_shard_room;

const uint MOTES_DOT = 0u, MOTES_LINE = 1u, MOTES_FLAT = 2u, MOTES_SMOOTH = 3u;

#define MOTES_SHARD_COUNT(shard) motes_queue[16u * (shard)].x
#define MOTES_MODEL_COUNT(shard, sampler) motes_queue[16u * (shard) + 1u + (sampler)].x
#define MOTES_QUEUED(slot, plane) motes_queue[512u + (plane) * motes_shards * motes_shard_room + (slot)]

// Nine bits for each channel, and five for an exponent that they share.
uint motes_pack_color(vec3 color) {
    color = clamp(color, 0.0, 65000.0);
    uint exponent = max(floatBitsToUint(max(color.r, max(color.g, color.b))) >> 23, 111u) - 111u;
    uvec3 parts = uvec3(min(color * uintBitsToFloat((151u - exponent) << 23) + 0.5, 511.0));
    return parts.r | parts.g << 9 | parts.b << 18 | exponent << 27;
}

vec3 motes_unpack_color(uint bits) {
    return vec3(uvec3(bits, bits >> 9, bits >> 18) & 511u) * uintBitsToFloat(((bits >> 27) + 103u) << 23);
}

// Ten bits for each axis. It keeps the direction alone, and zero stays zero.
uint motes_pack_normal(vec3 normal) {
    float largest = max(max(abs(normal.x), abs(normal.y)), max(abs(normal.z), 1e-30));
    uvec3 parts = uvec3(511.0 * normal / largest + 512.5);
    return parts.x | parts.y << 10 | parts.z << 20;
}

vec3 motes_unpack_normal(uint bits) {
    vec3 normal = vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u) - 512.0;
    return normal * inversesqrt(dot(normal, normal) + 1e-6);
}
