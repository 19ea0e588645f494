// Puts a copy of each particle somewhere on its way from the mark, or measures how far that way is.
#include "places.glsl"

layout(std430) restrict writeonly buffer Blended { uint blended[]; }; // Laid out as the store is.
layout(std430) restrict buffer Farthest { uint farthest; }; // In pixels.

uniform uint measures;
uniform uint words;    // Of a row, if those after the position are yet to be copied. Otherwise 0.
uniform float back;    // 0 for the true position, to the bit, and 1 for that at the mark.
uniform float scatter; // How much `back` varies from one particle to another.
uniform mat4 view;
uniform mat4 carry; // Moves a place as the camera has moved since the mark.
uniform vec2 field; // Half of the view's width and height, at a depth of one.
uniform float focal, focus;

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize), row = row_of(slot), id = first_id + row;
    if (row >= id_rows) return;
    uvec3 bits = READ(store, slot, motes_plane);
    vec3 now = uintBitsToFloat(bits), then = uintBitsToFloat(READ(earlier, row, id_plane));
    vec3 to = (view * vec4(now, 1.0)).xyz, from = (view * vec4(then, 1.0)).xyz;
    float depth = max(min(-to.z, -from.z), 0.25 * focus);
    bool glides = motes_finite(now) && motes_finite(then) && distance(now, then) <= 0.5 * field.y * depth &&
                  (jumps[id / 32u] >> id % 32u & 1u) == 0u;
    vec3 seen = (carry * vec4(then, 1.0)).xyz; // Where it seemed to be at the mark.
    if (measures != 0u) {
        from = (view * vec4(seen, 1.0)).xyz;
        if (!glides || max(to.z, from.z) >= 0.0 || any(greaterThan(abs(to.xy), -1.5 * to.z * field))) return;
        uint pixels = uint(ceil(min(focal * distance(to.xy / to.z, from.xy / from.z), 1e6)));
        if (pixels > farthest) atomicMax(farthest, pixels);
        return;
    }
    // The camera is the same for all, so a particle's own time moves it as the camera would see that.
    float own = scatter * (motes_unit(motes_mix(id ^ 0x9e3779b9u)) - 0.5);
    if (glides && (back != 0.0 || own != 0.0)) bits = floatBitsToUint(now + back * (then - now) + own * (seen - now));
    WRITE(blended, slot, motes_plane, bits);
    for (uint word = 3u; word < words; word++) blended[word * motes_plane + slot] = store[word * motes_plane + slot];
}
