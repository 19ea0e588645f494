// Finds where the bulk of the bodies is, from a sample, so that a few strays do not crowd all the
// rest into one corner of the curve that orders them.
#include "bodies.glsl"
layout(local_size_x = 256) in;

const uint SIZE = gl_WorkGroupSize.x;
shared vec4 values[SIZE], chosen;

// For each component, the value that `share` of the usable invocations' values come before.
vec4 quantile(vec4 value, bool usable, float share) {
    uint lane = gl_LocalInvocationIndex, usable_count = 0u;
    values[lane] = usable ? value : vec4(LEFT_OUT);
    if (lane == 0u) chosen = vec4(0.0);
    barrier();
    uvec4 rank = uvec4(0u);
    for (uint i = 0u; i < SIZE; i++) {
        rank += uvec4(i < lane ? lessThanEqual(values[i], value) : lessThan(values[i], value));
        usable_count += uint(values[i].x != LEFT_OUT);
    }
    for (int c = 0; c < 4; c++)
        if (usable && rank[c] == uint(share * float(usable_count))) chosen[c] = value[c];
    barrier();
    vec4 result = chosen;
    barrier();
    return result;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint id = min(uint((float(lane) + motes_unit(motes_mix(lane))) / float(SIZE) * float(count)), count - 1u);
    find_units();
    vec4 body = scaled(bodies[id]);
    bool usable = body.x != LEFT_OUT;
    vec3 middle = quantile(body, usable, 0.5).xyz, offset = abs(body.xyz - middle);
    float reach = max(offset.x, max(offset.y, offset.z));
    reach = quantile(vec4(reach), usable && reach > 0.0, 0.9).x;
    if (lane != 0u) return;
    frame = vec4(middle, reach > 1e-30 ? 4.0 * reach : float(1 << LONGEST));
    body_count = count;
}
