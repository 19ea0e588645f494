// Turns the scaled field into the real one, and reports any that a float cannot hold.
//
// One pair of units cannot serve a scene that has both atoms and stars. Where a body's sum has
// overflowed, or may have lost terms to underflow, its work group does that sum again over all
// bodies, with an exponent of its own for each term.
layout(local_size_x = 256) in;

#define ACCESS coherent // It reads back what it has gathered.
#include "bodies.glsl"
#include "faults.glsl"
#include "gather.glsl"

layout(std430) restrict buffer Fields { vec4 fields[]; };
layout(std430) restrict writeonly buffer NextExtremes { uint next_extremes[5]; };

uniform uint most_redone;
uniform uint are_few; // Then gathering and summing them here is quicker than more dispatches.

const uint SIZE = gl_WorkGroupSize.x;

// A field as value × 2^power, which has any range.
struct WideField {
    vec4 value;
    ivec4 power;
};

const WideField NO_FIELD = WideField(vec4(0.0), ivec4(ZERO_EXPONENT));

shared uint doubted[SIZE], doubted_count; // The group's bodies that are to be summed again.
shared vec4 partial_values[SIZE];
shared ivec4 partial_powers[SIZE];

WideField add(WideField a, WideField b) {
    ivec4 power = max(a.power + exponent_of(a.value), b.power + exponent_of(b.value));
    power = max(power, ZERO_EXPONENT);
    return WideField(times_two_to(a.value, a.power - power) + times_two_to(b.value, b.power - power), power);
}

WideField field_of(vec4 body, vec3 at) {
    // Scaled so that no difference overflows, and small ones do not underflow.
    int lengths = max(largest_size(body.xyz), largest_size(at)) > 1e27 ? -1 : 30;
    vec3 d = (times_two_to(body, ivec4(lengths)) - times_two_to(vec4(at, 0.0), ivec4(lengths))).xyz;
    int offset = exponent_of(largest_size(d)), weight = exponent_of(body.w);
    int reach = max(offset - lengths, exponent_of(softening));
    if (reach < ZERO_EXPONENT / 2 || weight == ZERO_EXPONENT) return NO_FIELD;
    vec4 sides = times_two_to(vec4(d, softening), ivec4(ivec3(-lengths), 0) - reach);
    float nearness = inversesqrt(dot(sides, sides)), potential = times_two_to(body.w, -weight) * nearness;
    vec3 pull = times_two_to(vec4(d, 0.0), ivec4(-offset)).xyz * (potential * nearness * nearness);
    return WideField(vec4(pull, -potential), ivec4(ivec3(offset - lengths - 3 * reach), -reach) + weight);
}

// Every invocation must call it, and the first gets the result.
WideField sum_again(uint id) {
    uint lane = gl_LocalInvocationIndex;
    vec3 at = bodies[id].xyz;
    WideField sum = NO_FIELD;
    for (uint other = lane; other < count; other += SIZE)
        if (other != id && !is_left_out(bodies[other])) sum = add(sum, field_of(bodies[other], at));
    for (uint apart = SIZE / 2u; apart > 0u; apart /= 2u) {
        partial_values[lane] = sum.value;
        partial_powers[lane] = sum.power;
        barrier();
        if (lane < apart) sum = add(sum, WideField(partial_values[lane + apart], partial_powers[lane + apart]));
        barrier();
    }
    return sum;
}

vec4 sum_few(uint id) {
    vec3 at = scaled(bodies[id]).xyz;
    vec4 field = vec4(0.0);
    for (uint other = 0u; other < count; other++) add_body(field, at, scaled(bodies[other]), other != id, skips_coincident);
    return field;
}

bool is_in_doubt(vec4 field) {
    if (!motes_finite(field.xyz) || !motes_finite(floatBitsToUint(field.w))) return true;
    if (extremes[1] == 0u) return false; // Nothing has mass.
    // A very light body can be so near that the square of its distance has lost digits, and yet
    // overflow nothing.
    if (lightest_mass < 0 && finest_length < -16 && exponent_of(softening2) < -80) return true;
    // Terms underflow only if a mass or a coordinate is below 1, and they matter only to a weak pull.
    int pull = exponent_of(largest_size(field.xyz));
    if (lightest_mass < 0) return pull < -43;
    return finest_length < 0 && pull < -80;
}

void store(uint id, WideField field) {
    ivec4 exponents = exponent_of(field.value) + field.power;
    bool has_pull = largest_size(field.value.xyz) > 0.0;
    int pull = max(max(exponents.x, exponents.y), exponents.z), potential = exponents.w;
    // A pull may rightly come to 0 where its terms all but cancel, or once softened bodies have settled
    // on the origin. `terms` is about the least that their sizes add up to.
    int extent = exponent_of(uintBitsToFloat(extremes[0]));
    int terms = potential + extent - 2 * max(extent, exponent_of(softening));
    bool may_vanish = (terms > -126 && pull < terms - 16) || extent < -100;
    if (max(pull, potential) > 127)
        report(FAULT_TOO_LARGE);
    else if ((has_pull && pull < -126 && !may_vanish) || (field.value.w != 0.0 && potential < -126))
        report(FAULT_TOO_SMALL);
    fields[id] = max(pull, potential) > 127 ? vec4(0.0) : times_two_to(field.value, field.power);
}

void main() {
    uint lane = gl_LocalInvocationIndex, id = motes_invocation(gl_WorkGroupSize);
    if (id < 5u) next_extremes[id] = 0u;
    if (lane == 0u) doubted_count = 0u;
    if (are_few != 0u) gather();
    groupMemoryBarrier();
    barrier();
    find_units();
    if (id < count && !is_left_out(bodies[id])) {
        vec4 field = are_few != 0u ? sum_few(id) : fields[id];
        if (is_in_doubt(field))
            doubted[atomicAdd(doubted_count, 1u)] = id;
        else
            store(id, WideField(field, field_scale));
    }
    barrier();
    if (lane == 0u && doubted_count > 0u) {
        if (atomicAdd(redone_count, doubted_count) + doubted_count > most_redone) report(FAULT_TOO_WIDE);
        if (motes_fault.x != 0u) doubted_count = 0u;
    }
    barrier();
    for (uint i = 0u; i < doubted_count; i++) {
        WideField field = sum_again(doubted[i]);
        if (lane == 0u) store(doubted[i], field);
    }
    report_if_cut_short();
}
