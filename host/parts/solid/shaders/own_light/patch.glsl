// What a pixel keeps for the behaviour's `light`. It has two patches of surface, a near one and a far one, so
// that an edge stays smooth between things that are lit differently. A patch is stored as four floats: its
// depth, and then three whole numbers that each hold two of twelve bits.

struct motes_Patch {
    float depth;
    float share; // Of the pixel. With 0, the rest means nothing.
    vec3 color;
    vec3 normal; // x is to the right, y is down and z faces the viewer.
};

// The normal is folded onto an octahedron.
vec2 motes_fold(vec2 v) {
    return (1.0 - abs(v.yx)) * vec2(v.x < 0.0 ? -1.0 : 1.0, v.y < 0.0 ? -1.0 : 1.0);
}

vec4 motes_pack_patch(motes_Patch piece) {
    vec3 root = sqrt(clamp(piece.color / 4.0, 0.0, 1.0)), normal = piece.normal / max(dot(abs(piece.normal), vec3(1.0)), 1e-6);
    vec2 folded = 0.5 + 0.5 * (normal.z < 0.0 ? motes_fold(normal.xy) : normal.xy);
    vec3 high = round(4092.0 * vec3(root.r, root.b, folded.x)), low = round(4092.0 * vec3(root.g, piece.share, folded.y));
    return vec4(piece.depth, 4096.0 * high + low);
}

motes_Patch motes_unpack_patch(vec4 stored) {
    uvec3 codes = uvec3(stored.yzw);
    vec3 high = vec3(codes >> 12) / 4092.0, low = vec3(codes & 4095u) / 4092.0, root = vec3(high.x, low.x, high.y);
    vec2 folded = 2.0 * vec2(high.z, low.z) - 1.0;
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    return motes_Patch(stored.x, low.y, 4.0 * root * root, normalize(vec3(z < 0.0 ? motes_fold(folded) : folded, z)));
}
