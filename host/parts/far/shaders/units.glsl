// The units in which the far field is worked out. The squares and cubes of distances in metres can
// be far outside a float's range, so lengths and masses are scaled to suit the bodies. The scales are
// powers of two, which change no digit.

#ifndef ACCESS
#define ACCESS restrict
#endif

// What gather.glsl finds. The sizes are the bits of floats, of those that are not 0. The least are
// inverted, so that all of it starts as 0 and only grows.
layout(std430) ACCESS buffer Extremes {
    uint extremes[4];  // The greatest coordinate and mass, then the least of each.
    uint redone_count; // How many bodies finish.comp has summed again.
};

uniform float softening;

// In scaled units, lengths are below 2^(LONGEST + 1), and masses start at 1, unless that would put
// the greatest above 2^HEAVIEST. Then a sum can overflow, which shows, but seldom underflows.
const int LONGEST = 30, HEAVIEST = 64;
// A softening that is more than 2^SOFTEST times every coordinate is shortened to that. Each distance
// rounds to the softening either way, so the field changes only by a known factor.
const int SOFTEST = 20;

const int ZERO_EXPONENT = -1000;

ivec4 exponent_of(vec4 x) {
    ivec4 biased = floatBitsToInt(x) >> 23 & 255;
    return biased - 127 + ivec4(equal(biased, ivec4(0))) * (ZERO_EXPONENT + 127);
}

int exponent_of(float x) {
    return exponent_of(vec4(x)).x;
}

float largest_size(vec3 v) {
    return max(max(abs(v.x), abs(v.y)), abs(v.z));
}

// x × 2^power, for a finite x and any power that does not overflow. What underflows is +0.
vec4 times_two_to(vec4 x, ivec4 power) {
    ivec4 exponent = exponent_of(x);
    ivec4 kept = ivec4(greaterThan(exponent + min(power, 500), ivec4(-127)));
    return intBitsToFloat((floatBitsToInt(x) + (power << 23)) * kept);
}

float times_two_to(float x, int power) {
    return times_two_to(vec4(x), ivec4(power)).x;
}

// find_units sets all of these.
ivec4 body_scale;  // The powers of two that scale a body's position and mass.
ivec4 field_scale; // Those that turn a scaled pull and potential into the real ones.
float softening2;  // Scaled.
int finest_length, lightest_mass; // The exponents of the least coordinate and mass, scaled.
// Whether two bodies at the same scaled place are a pair to be skipped. If scaling may have brought
// them together, they give NaN instead, and finish.comp sums them again.
bool skips_coincident;

void find_units() {
    ivec4 found = exponent_of(uintBitsToFloat(uvec4(extremes[0], extremes[1], ~extremes[2], ~extremes[3])));
    bool has_extent = extremes[0] != 0u, has_mass = extremes[1] != 0u;
    int softness = exponent_of(softening);
    // With every body at the origin, any unit will do.
    int widest = has_extent ? found.x : softness != ZERO_EXPONENT ? softness : 0;
    int shortened = max(softness - (widest + SOFTEST), 0);
    int lengths = LONGEST - max(widest, softness - shortened);
    int masses = has_mass ? min(-found.w, HEAVIEST - found.y) : 0;
    body_scale = ivec4(ivec3(lengths), masses);
    field_scale = ivec4(ivec3(2 * lengths - 3 * shortened), lengths - shortened) - masses;
    float scaled_softening = times_two_to(softening, lengths - shortened);
    softening2 = scaled_softening * scaled_softening;
    finest_length = has_extent ? found.z + lengths : LONGEST;
    lightest_mass = has_mass ? found.w + masses : 0;
    // From 2^-102 up, the difference of two floats cannot underflow.
    skips_coincident = softness == ZERO_EXPONENT && finest_length >= -102;
}
