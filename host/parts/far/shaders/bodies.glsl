// What the kernels of the far field share. far.c says in which order they run.
#include <behaviour/common.glsl>
#include "units.glsl"

// Each body's position and mass. In order of id they are as the particles have them, and one that is
// left out has a mass that is not finite. In the tree's order they are scaled.
layout(std430) ACCESS buffer Bodies { vec4 bodies[]; };

// What is found out about the bodies as a whole.
layout(std430) restrict buffer Summary {
    vec4 frame;        // The middle of the bulk of the bodies, and how far it reaches.
    uint body_count;   // Not counting those that are left out, which sort last.
    float strictness;  // Multiplies the distance from which a node may stand for its bodies.
};

uniform uint count;

bool is_left_out(vec4 unscaled) {
    return !motes_finite(floatBitsToUint(unscaled.w));
}

// Scaled, such a body has no mass and this x: so far away that no distance from it matters, yet its
// square is still finite.
const float LEFT_OUT = 1e19;
const vec4 NO_BODY = vec4(LEFT_OUT, 0.0, 0.0, 0.0);

vec4 scaled(vec4 body) {
    return is_left_out(body) ? NO_BODY : times_two_to(body, body_scale);
}

// The bodies at which the tree is held against the exact sum are spread evenly through the order.
uint sample_body(uint which) {
    return min(uint((float(which) + motes_unit(motes_mix(which))) / float(SAMPLES) * float(body_count)),
               max(body_count, 1u) - 1u);
}

// One over the softened distance.
float nearness_of(vec3 d) {
    return inversesqrt(fma(d.x, d.x, fma(d.y, d.y, fma(d.z, d.z, softening2))));
}

// Not from the square, which may underflow.
bool is_apart(vec3 d) {
    uvec3 bits = floatBitsToUint(d);
    return (bits.x | bits.y | bits.z) != 0u;
}

// Adds one body's pull to `field.xyz`, and its potential to `field.w`. `skipping` is
// skips_coincident, as a constant, so that each loop makes only one of the two tests.
void add_body(inout vec4 field, vec3 at, vec4 body, bool is_other, const bool skipping) {
    vec3 d = body.xyz - at;
    float nearness = mix(0.0, nearness_of(d), skipping ? is_apart(d) : is_other), potential = body.w * nearness;
    field.xyz = fma(d, vec3(potential * (nearness * nearness)), field.xyz);
    field.w -= potential;
}
