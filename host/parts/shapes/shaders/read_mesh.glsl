// The triangles of the copies of one mesh. They are read from the mesh's own buffers, which
// host/parts/samplers/picture_texture.h describes. An item counts triangles from the first of `first_copy`.

// The copies of one mesh that may be in view. meshes/list.comp lists them, in no particular order.
layout(std430) restrict buffer Copies {
    uint copy_counts[8]; // For each sampler.
    uint copies[];       // The slot of each, and COARSE.
};

// Some of the copy's triangles may be too large for one invocation. No others need be measured.
const uint COARSE = 1u << 31;

uniform uint sampler_number;
uniform uint list_start; // Where this mesh's copies begin.

// From the mesh's own space to the world.
mat4x3 read_place(uint slot) {
    vec4 x = uintBitsToFloat(MOTES_QUEUED(slot, 2u));
    return mat4x3(x.xyz, uintBitsToFloat(MOTES_QUEUED(slot, 3u).xyz), vec3(uintBitsToFloat(MOTES_QUEUED(slot, 1u).xy), x.w),
                  uintBitsToFloat(MOTES_QUEUED(slot, 0u).xyz));
}

layout(std430) restrict readonly buffer Corners { uint corners[]; }; // And after those, the vertices' colours.
layout(std430) restrict readonly buffer Vertices { uvec4 vertices[]; };

uniform uint triangle_count;
uniform uint first_copy, copy_count; // Those of this dispatch.

// Colours and normals are read only for a triangle that shows.
struct Shape {
    uint id, slot;
    vec3 a, b, c;
    uvec3 vertices;
    bool is_coarse;
};

bool find_item(uint invocation, out uint item) {
    uint copy = invocation / triangle_count;
    item = invocation;
    return copy < copy_count && first_copy + copy < copy_counts[sampler_number];
}

uint copy_of(uint item) {
    return copies[list_start + first_copy + item / triangle_count];
}

// `precise`, so that a vertex comes out the same in every triangle that has it.
vec3 place_vertex(mat4x3 place, uint vertex) {
    vec3 p = uintBitsToFloat(vertices[vertex].xyz);
    precise vec3 placed = place[0] * p.x + place[1] * p.y + place[2] * p.z + place[3];
    return placed;
}

Shape read_shape(uint item) {
    uint copy = copy_of(item), slot = copy & ~COARSE, first = 3u * (item % triangle_count);
    uvec3 own = uvec3(corners[first], corners[first + 1u], corners[first + 2u]);
    mat4x3 place = read_place(slot);
    return Shape(MOTES_QUEUED(slot, 0u).w >> 2, slot, place_vertex(place, own.x), place_vertex(place, own.y),
                 place_vertex(place, own.z), own, copy >= COARSE);
}

// Each channel is stored as its square root.
vec4 vertex_color(uint vertex) {
    vec4 root = unpackUnorm4x8(corners[3u * triangle_count + vertex]);
    return root * root;
}

mat3 corner_colors(Shape shape) {
    vec3 tint = motes_unpack_color(MOTES_QUEUED(shape.slot, 1u).w);
    return mat3(tint * vertex_color(shape.vertices.x).rgb, tint * vertex_color(shape.vertices.y).rgb,
                tint * vertex_color(shape.vertices.z).rgb);
}

vec3 corner_alphas(Shape shape) {
    vec3 alphas = vec3(vertex_color(shape.vertices.x).a, vertex_color(shape.vertices.y).a, vertex_color(shape.vertices.z).a);
#ifdef SOFT
    alphas *= unpackHalf2x16(MOTES_QUEUED(shape.slot, 1u).z).x;
#endif
    return alphas;
}

// In the world, at a point where the corners have these shares. It is zero if the file has no normals.
vec3 given_normal(Shape shape, vec3 shares) {
    vec3 own = mat3(motes_unpack_normal(vertices[shape.vertices.x].w), motes_unpack_normal(vertices[shape.vertices.y].w),
                    motes_unpack_normal(vertices[shape.vertices.z].w)) * shares;
    mat3 axes = mat3(read_place(shape.slot));
    vec3 largest = max(abs(axes[0]), max(abs(axes[1]), abs(axes[2])));
    axes /= max(max(largest.x, largest.y), max(largest.z, 1e-30));
    // The cofactors keep a normal at right angles to a surface that is stretched.
    vec3 normal = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * own;
    return normal * inversesqrt(dot(normal, normal) + 1e-30);
}
