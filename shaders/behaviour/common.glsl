// Small things that the host's shaders share.

#ifndef MOTES_VERTEX
uint motes_group() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

uint motes_invocation(uvec3 group_size) {
    return motes_group() * (group_size.x * group_size.y * group_size.z) + gl_LocalInvocationIndex;
}
#endif

// A store of `count` particles holds each word as one plane, so that a field which is not used costs
// no memory traffic. This is the distance between planes.
#define MOTES_PLANE(count) ((count) + 31u & ~31u)

// From the bits, since a compiler may assume that isnan is false.
bool motes_finite(uint bits) {
    return (bits & 0x7f800000u) != 0x7f800000u;
}

bool motes_finite(vec3 v) {
    uvec3 exponents = floatBitsToUint(v) & 0x7f800000u;
    return max(exponents.x, max(exponents.y, exponents.z)) != 0x7f800000u;
}

// Each bit of the result depends on every bit of x. The multipliers are from Wellons' hash search.
#define MOTES_MIXER(T)                                                                             \
    T motes_mix(T x) {                                                                             \
        x = (x ^ x >> 16) * 0x7feb352du;                                                           \
        x = (x ^ x >> 15) * 0x846ca68bu;                                                           \
        return x ^ x >> 16;                                                                        \
    }
MOTES_MIXER(uint)
MOTES_MIXER(uvec4)

// In [0, 1).
float motes_unit(uint bits) {
    return float(bits >> 8) * (1.0 / 16777216.0);
}
