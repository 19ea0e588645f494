// The sprites that show one picture, as the queue holds them. An item is a slot.

struct Shape {
    uint id;
    vec3 a, b, c; // The centre, and the half-sides to the right and up.
    vec4 part;    // Of the picture: left, bottom, right and top.
    vec4 color;   // Its alpha is 1, except in the soft look.
};

uniform uint sampler_number;
uniform sampler2D picture;

bool find_item(uint invocation, out uint slot) {
    return find_slot(invocation, slot) && model_in(slot) == sampler_number + 1u;
}

Shape read_shape(uint slot) {
    uvec4 first = MOTES_QUEUED(slot, 0u), second = MOTES_QUEUED(slot, 1u);
    vec4 right = uintBitsToFloat(MOTES_QUEUED(slot, 2u)), up = uintBitsToFloat(MOTES_QUEUED(slot, 3u));
    vec4 color = vec4(motes_unpack_color(second.w), 1.0);
#ifdef SOFT
    color.a = unpackHalf2x16(second.z).x;
#endif
    return Shape(first.w >> 2, uintBitsToFloat(first.xyz), right.xyz, up.xyz, vec4(uintBitsToFloat(second.xy), right.w, up.w), color);
}
