// Copies each particle's position and mass out of one part of the store, into order of id, and finds
// their extremes. Include bodies.glsl first.
#include <state/living.glsl>

layout(std430) restrict readonly buffer motes_Store { uint words[]; };

uniform uint motes_first, motes_part_count, motes_plane;
uniform uint mass_word; // 0 if all have `common_mass`.
uniform float common_mass;

uint word_of(uint slot, uint word) {
    return words[word * motes_plane + slot];
}

shared uint group_extremes[4];

// Returns the body's own extremes.
uvec4 copy_body(uint slot) {
    vec3 position = uintBitsToFloat(uvec3(word_of(slot, 0u), word_of(slot, 1u), word_of(slot, 2u)));
    uint mass = mass_word != 0u ? word_of(slot, mass_word) : floatBitsToUint(common_mass);
    uint id = id_plane != 0u ? word_of(slot, id_plane) : motes_first + slot;
    if (!motes_finite(position) || !motes_finite(mass) || IS_DEAD(word_of, motes_first, slot)) {
        bodies[id] = uintBitsToFloat(uvec4(0u, 0u, 0u, 0x7f800000u));
        return uvec4(0u);
    }
    vec4 body = vec4(position, uintBitsToFloat(mass));
    bodies[id] = body;
    uvec4 sizes = floatBitsToUint(body) & 0x7f800000u, inverted = ~sizes * uvec4(notEqual(sizes, uvec4(0u)));
    return uvec4(max(max(sizes.x, sizes.y), sizes.z), sizes.w, max(max(inverted.x, inverted.y), inverted.z), inverted.w);
}

// Every invocation must call it.
void gather() {
    uint lane = gl_LocalInvocationIndex, slot = motes_invocation(gl_WorkGroupSize);
    if (lane < 4u) group_extremes[lane] = 0u;
    barrier();
    uvec4 own = slot < motes_part_count ? copy_body(slot) : uvec4(0u);
    for (int i = 0; i < 4; i++)
        if (own[i] > group_extremes[i]) atomicMax(group_extremes[i], own[i]);
    barrier();
    if (lane < 4u && group_extremes[lane] > extremes[lane]) atomicMax(extremes[lane], group_extremes[lane]);
}
