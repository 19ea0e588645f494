// Dots, lines and triangles, as the queue holds them. An item is a slot.

struct Shape {
    uint kind, id;
    vec3 a, b, c;
    uvec3 colors, normals;
    vec3 alphas; // Ones, except in the soft look.
};

uniform uint has_models;

bool find_item(uint invocation, out uint slot) {
    return find_slot(invocation, slot) && (has_models == 0u || model_in(slot) == 0u);
}

Shape read_shape(uint slot) {
    uvec4 first = MOTES_QUEUED(slot, 0u), second = MOTES_QUEUED(slot, 1u), third = uvec4(0u);
    uint kind = first.w & 3u;
    if (kind != MOTES_DOT) third = MOTES_QUEUED(slot, 2u);
    uvec4 rest = uvec4(uvec3(motes_pack_normal(vec3(0.0))), second.w);
#ifdef SOFT
    uvec4 last = MOTES_QUEUED(slot, 3u);
    vec3 alphas = uintBitsToFloat(last.xyz);
    if (kind == MOTES_SMOOTH) rest.w = last.w;
#else
    vec3 alphas = vec3(1.0);
    if (kind == MOTES_SMOOTH) rest = MOTES_QUEUED(slot, 3u);
#endif
    return Shape(kind, first.w >> 2, uintBitsToFloat(first.xyz), uintBitsToFloat(second.xyz), uintBitsToFloat(third.xyz),
                 uvec3(second.w, kind == MOTES_FLAT ? second.w : third.w, rest.w), rest.xyz, alphas);
}

mat3 corner_colors(Shape shape) {
    return mat3(motes_unpack_color(shape.colors.x), motes_unpack_color(shape.colors.y), motes_unpack_color(shape.colors.z));
}

vec3 corner_alphas(Shape shape) {
    return shape.alphas;
}

// In the world, at a point where the corners have these shares. It is zero if none was given.
vec3 given_normal(Shape shape, vec3 shares) {
    return mat3(motes_unpack_normal(shape.normals.x), motes_unpack_normal(shape.normals.y), motes_unpack_normal(shape.normals.z)) * shares;
}

bool place_dot(Shape shape, bool soft, bool shines, out motes_Dot spot) {
    return motes_place_dot(shape.a, shape.b.x, vec4(motes_unpack_color(shape.colors.x), shape.alphas.x), shape.id, soft,
                           shines, spot);
}
