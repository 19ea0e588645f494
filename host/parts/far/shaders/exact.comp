// The sum over all pairs. A work group fetches the bodies a tile at a time into shared memory.
#include "bodies.glsl"
layout(local_size_x = 128) in;

layout(std430) restrict buffer Fields { vec4 fields[]; };

// Either every body gains the pull of one range of bodies, or with `sampling` each work group has
// a range of its own, and writes what that does to the samples.
uniform uint range_first, range_size, sampling;

const uint TILE = gl_WorkGroupSize.x;
shared vec4 tile[TILE];

// Tile by tile, so that rounding does not build up.
vec4 field_of_tile(vec3 at, uint own, const bool skipping) {
    vec4 field = vec4(0.0);
    for (uint i = 0u; i < TILE; i += 8u)
        for (uint j = 0u; j < 8u; j++) add_body(field, at, tile[i + j], i + j != own, skipping);
    return field;
}

// The samples are of the tree's bodies, which are scaled already.
vec4 body_at(uint index) {
    return sampling != 0u ? bodies[index] : scaled(bodies[index]);
}

void main() {
    find_units();
    uint lane = gl_LocalInvocationIndex, index = motes_invocation(gl_WorkGroupSize);
    uint me = sampling != 0u ? sample_body(lane) : min(index, count - 1u);
    uint first = sampling != 0u ? motes_group() * range_size : range_first, end = min(first + range_size, count);
    vec3 at = body_at(me).xyz;
    vec4 total = vec4(0.0);
    for (; first < end; first += TILE) {
        tile[lane] = first + lane < end ? body_at(first + lane) : NO_BODY;
        barrier();
        if (skips_coincident)
            total += field_of_tile(at, me - first, true);
        else
            total += field_of_tile(at, me - first, false);
        barrier();
    }
    if (at.x == LEFT_OUT) total = vec4(0.0);
    if (sampling != 0u)
        fields[index] = total;
    else if (index < count)
        fields[index] = range_first == 0u ? total : fields[index] + total;
}
