// motes_phase: fract(rate × time), exact long after a float time has grown coarse, and with no doubles.

uniform uvec2 motes_exact_time; // The bits of a double.
uniform ivec2 motes_fixed_time; // The time again: 32 bits after the point, and 32 before,
uniform float motes_time_left;  // and what those leave out.

// The 32 bits of a 96-bit number that start at bit `first`, which may lie outside it.
uint motes_bits_from(uvec3 number, int first) {
    ivec3 left = ivec3(0, 32, 64) - first;
    uvec3 parts = number << uvec3(clamp(left, 0, 31)) >> uvec3(clamp(-left, 0, 31));
    parts *= uvec3(lessThan(abs(left), ivec3(32)));
    return parts.x | parts.y | parts.z;
}

// Multiplies the two mantissas exactly, as whole numbers, and keeps 64 bits after the point.
float motes_phase(float hertz) {
    uint rate = floatBitsToUint(hertz), carry;
    uvec2 high, low, time = uvec2(motes_exact_time.x, motes_exact_time.y & 0xfffffu | 0x100000u);
    umulExtended(time, uvec2(rate & 0x7fffffu | 0x800000u), high, low);
    uint middle = uaddCarry(high.x, low.y, carry);
    uvec3 product = uvec3(low.x, middle, high.y + carry);
    int point = 1075 - int(motes_exact_time.y >> 20 & 0x7ffu) + 150 - int(rate >> 23 & 0xffu);
    uint coarse = motes_bits_from(product, point - 32), fine = motes_bits_from(product, point - 64);
    if (int(rate ^ motes_exact_time.y) < 0) {
        coarse = ~coarse + uint(fine == 0u);
        fine = -fine;
    }
    // Without its leading zeros, and with a last bit that stands for the rest, it rounds once.
    int zeros = 31 - findMSB(coarse | 1u);
    uint digits = coarse << zeros | fine >> 1 >> 31 - zeros | uint(fine << zeros != 0u);
    return min(float(digits) * intBitsToFloat(127 - 32 - zeros << 23), 0.99999994);
}

// For a rate of speed / wavelength, whose rounding to a float would add up over hours. It is called
// in loops, so it is kept short: most of the rate is multiplied by the time as whole numbers, which
// wrap as a phase does. Products of halves of floats are exact, so they give the rest of the rate.
float motes_phase(float speed, float wavelength) {
    const float ONE = 4294967296.0;
    float hertz = min(abs(speed / wavelength), 4e9), whole = floor(hertz), part = floor((hertz - whole) * ONE);
    uint carried, unused;
    uvec2 time = uvec2(motes_fixed_time);
    umulExtended(uint(part), time.x, carried, unused);
    float cycles = float(uint(whole) * time.x + uint(part) * time.y + carried) / ONE;

    precise vec2 both = vec2(whole + part / ONE, abs(wavelength));
    precise vec2 high = uintBitsToFloat(floatBitsToUint(both) & 0xfffff000u), low = both - high;
    precise float rest = abs(speed) - high.x * high.y - high.x * low.y - low.x * high.y - low.x * low.y;
    cycles += hertz * motes_time_left + rest / both.y * motes_time;
    return min(fract(speed < 0.0 != wavelength < 0.0 ? -cycles : cycles), 0.99999994);
}

#ifdef MOTES_DOUBLES
float motes_phase(double hertz) {
    return min(float(fract(hertz * packDouble2x32(motes_exact_time))), 0.99999994);
}
#endif
