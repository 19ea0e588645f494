// How much light reaches each pixel of a solid picture, from 0 to 1: that of the sky in x, and that of the sun
// in y. lit/occlude.comp leaves both in one float, at twelve bits each.

float motes_pack_reaching(vec2 light) {
    return dot(round(4095.0 * light), vec2(4096.0, 1.0));
}

vec2 motes_unpack_reaching(sampler2D lit, ivec2 at) {
    uint code = uint(texelFetch(lit, at, 0).r);
    return vec2(code >> 12, code & 4095u) / 4095.0;
}

// The mean over those of the 4 by 4 pixels round about that are near that depth. `focal` is as in view.glsl.
vec2 motes_reaching(sampler2D lit, sampler2D depths, ivec2 at, float depth, float focal) {
    vec3 sum = 1e-6 * vec3(motes_unpack_reaching(lit, at), 1.0);
    for (int i = 0; i < (depth < 1e30 ? 16 : 0); i++) {
        ivec2 other = clamp(at + ivec2(i & 3, i >> 2) - 2, ivec2(0), textureSize(depths, 0) - 1);
        float pixels_apart = abs(texelFetch(depths, other, 0).r - depth) * focal / depth;
        sum += vec3(motes_unpack_reaching(lit, other), 1.0) * clamp(2.0 - pixels_apart / 5.0, 0.0, 1.0);
    }
    return sum.xy / sum.z;
}
