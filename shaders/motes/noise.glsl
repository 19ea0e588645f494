// Patterns that depend only on their argument: not on the seed, the particle, the step or the GPU.

uint motes_noise_bits(ivec3 key) {
    return motes_mix(motes_mix(motes_mix(uint(key.x) + 0x9e3779b9u) + uint(key.y)) + uint(key.z));
}

// Even over [0, 1), and unrelated from one key to the next.
float hash(ivec3 key) {
    return motes_unit(motes_noise_bits(key));
}

// Gradient noise (Perlin): each corner of a unit cell has a random slope, and they are blended.
// The result is the gradient in xyz, and the value in w.
vec4 motes_noise(vec3 place, int layer) {
    vec3 within = fract(place);
    vec3 blend = within * within * within * (10.0 + within * (6.0 * within - 15.0));
    vec3 blend_slope = 30.0 * within * within * (1.0 - within) * (1.0 - within);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 8; i++) {
        ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
        uint bits = motes_noise_bits(ivec3(floor(place)) + corner + 7919 * layer);
        vec3 slope = vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u) / 511.5 - 1.0;
        vec3 side = 2.0 * vec3(corner) - 1.0, weights = 0.5 + side * (blend - 0.5);
        float value = dot(slope, within - vec3(corner)), weight = weights.x * weights.y * weights.z;
        sum += vec4(weight * slope + value * side * blend_slope * weights.yzx * weights.zxy, weight * value);
    }
    return sum;
}

// Smooth, with a mean of zero and hills about one unit apart. It stays within -1 to 1.
float noise(vec3 place) {
    return clamp(1.25 * motes_noise(place, 0).w, -1.0, 1.0);
}

// A smooth flow at a speed of about one, with eddies about one unit across. It has no divergence, so
// what it carries neither gathers nor thins (Bridson, Hourihan and Nordenstam).
vec3 curl_noise(vec3 place) {
    // The shifts keep the three grids from lining up.
    vec3 x = motes_noise(place, 1).xyz;
    vec3 y = motes_noise(place + vec3(0.37, 0.61, 0.23), 2).xyz;
    vec3 z = motes_noise(place + vec3(0.71, 0.29, 0.59), 3).xyz;
    return vec3(z.y - y.z, x.z - z.x, y.x - x.y);
}
