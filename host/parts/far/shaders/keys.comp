// Gives each body its place along a Hilbert curve, as 63 bits. Bodies that are close on that curve
// are close in space, and those in one cube of any size are one run.
#include "bodies.glsl"
layout(local_size_x = 256) in;

layout(std430) restrict writeonly buffer Items { uvec2 items[]; }; // The low word, and the id.
layout(std430) restrict writeonly buffer Keys { uvec2 keys[]; };

const uint BITS = 21u;

// The frame fills the middle half of each axis, and all the rest of space is squeezed into what is
// left. The shift of a third keeps a flat disc off the planes along which the curve divides.
uvec3 cell_of(vec3 position) {
    vec3 t = (position - frame.xyz) / frame.w + 1.0 / 3.0;
    t = mix(t, sign(t) * (2.0 - 1.0 / max(abs(t), 1.0)), greaterThan(abs(t), vec3(1.0)));
    return uvec3(clamp((0.25 * t + 0.5) * float(1u << BITS), 0.0, float((1u << BITS) - 1u)));
}

// Level by level, the finer bits are reflected and their axes exchanged so that the curve is
// continuous; the result is then Gray-coded. The method is Skilling's (2004).
uvec2 hilbert_key(uvec3 cell) {
    for (uint bit = 1u << (BITS - 1u); bit > 1u; bit >>= 1) {
        uint finer = bit - 1u;
        for (int axis = 0; axis < 3; axis++) {
            bool set = (cell[axis] & bit) != 0u;
            uint exchanged = set ? 0u : (cell.x ^ cell[axis]) & finer;
            cell.x ^= set ? finer : exchanged;
            cell[axis] ^= exchanged;
        }
    }
    cell.y ^= cell.x;
    cell.z ^= cell.y;
    uint parity = cell.z >> 1;
    for (uint shift = 1u; shift < BITS; shift *= 2u) parity ^= parity >> shift;
    cell ^= parity;
    uvec2 key = uvec2(0u);
    for (int level = int(BITS) - 1; level >= 0; level--) {
        uvec3 bits = cell >> level & 1u;
        key = uvec2(key.x << 3 | bits.x << 2 | bits.y << 1 | bits.z, key.y << 3 | key.x >> 29);
    }
    return key;
}

void main() {
    uint id = motes_invocation(gl_WorkGroupSize);
    if (id >= count) return;
    find_units();
    vec4 body = scaled(bodies[id]);
    uvec2 key = body.x == LEFT_OUT ? uvec2(~0u) : hilbert_key(cell_of(body.xyz));
    items[id] = uvec2(key.x, id);
    keys[id] = key;
    if (body.x == LEFT_OUT) atomicAdd(body_count, ~0u);
}
