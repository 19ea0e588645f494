// What a placed sprite puts in one pixel.

struct Fragment {
    vec4 color;
    float depth, slice;
    uint key;
};

// Its alpha is 0 if the sprite misses the pixel.
Fragment fragment_of(uint index, ivec2 at) {
    vec4 x = uintBitsToFloat(PLACED(index, 0u)), y = uintBitsToFloat(PLACED(index, 1u)), spans = uintBitsToFloat(PLACED(index, 2u));
    uvec4 rest = PLACED(index, 4u);
    Shape shape = Shape(0u, vec3(0.0), vec3(0.0), vec3(0.0), uintBitsToFloat(PLACED(index, 3u)), vec4(unpackHalf2x16(rest.x), unpackHalf2x16(rest.y)));
    Footprint footprint = Footprint(spans.xy, uintBitsToFloat(rest.z), spans.zw);
    vec3 point = vec3(vec2(at) + 0.5 - 0.5 * vec2(motes_size), 1.0), hit = vec3(dot(x.xyz, point), dot(y.xyz, point), x.w);
    float slice = y.w;
    if (slice < 0.0) {
        uvec4 bits = PLACED(index, 6u);
        Region region = Region((bits.w & 1u) != 0u, int(bits.w >> 1), ivec2(bits.z & 0xffffu, bits.z >> 16), uintBitsToFloat(bits.x), uintBitsToFloat(bits.y), ivec2(0));
        vec4 one = uintBitsToFloat(PLACED(index, 5u));
        Sprite sprite = Sprite(x.xyz, y.xyz, one.xyz, vec2(x.w, one.w), vec3(0.0), region);
        hit = sprite_hit(sprite, vec2(at) + 0.5);
        follow_footprint(footprint, shape, sprite, hit, 1.0);
        shape.color.a *= float(hit.z != 0.0 && is_in(region, at));
        slice = motes_slice(hit.z);
    }
    return Fragment(color_at_place(shape, hit.xy, footprint), hit.z, slice, rest.w);
}
