// One work group for each triangle. It looks along each axis in turn, at the rows of cells that pass
// through the triangle or close to it.
#include "volume.glsl"
layout(local_size_x = 32) in;

layout(std430) restrict readonly buffer Corners { float corners[]; };
layout(std430) restrict buffer Marks { uint marks[]; };
// For each axis, 1 or -1 for each face between a cell and the one before, by the way that it faces.
layout(std430) restrict buffer Crossings { int crossings[]; };

uniform uint triangles;

vec3 corner(uint number) {
    return vec3(corners[3u * number], corners[3u * number + 1u], corners[3u * number + 2u]);
}

vec3 shorter(vec3 a, vec3 b) {
    return dot(a, a) <= dot(b, b) ? a : b;
}

// Each of these gives the point that is nearest to the origin.
vec3 nearest_on_edge(vec3 a, vec3 b) {
    return mix(a, b, clamp(dot(a, a - b) / max(dot(a - b, a - b), 1e-30), 0.0, 1.0));
}

vec3 nearest_on_triangle(vec3 a, vec3 b, vec3 c, vec3 normal) {
    vec3 within = normal * mat3(cross(a, b - a), cross(b, c - b), cross(c, a - c));
    if (all(greaterThan(within, vec3(0.0)))) return normal * dot(normal, a);
    return shorter(nearest_on_edge(a, b), shorter(nearest_on_edge(b, c), nearest_on_edge(c, a)));
}

// Which side of an edge the origin is on. Two triangles that share the edge get exact opposites, so
// a row goes through just one of them.
bool is_left(vec2 a, vec2 b) {
    precise float ahead = a.x * b.y, behind = a.y * b.x;
    return ahead != behind ? ahead > behind : a.y != b.y ? a.y > b.y : a.x < b.x;
}

// The axes are turned so that the rows run along z.
void look_along(int axis, vec3 a, vec3 b, vec3 c, vec3 normal, bool marking) {
    float margin = marking ? REACH : 0.0;
    vec3 low = max(min(a, min(b, c)) - margin, 0.0), high = min(max(a, max(b, c)) + margin, float(side - 1u));
    ivec2 first = ivec2(ceil(low.xy)), size = ivec2(high.xy) - first + 1;
    for (int i = int(gl_LocalInvocationIndex); i < size.x * size.y; i += int(gl_WorkGroupSize.x)) {
        ivec2 row = first + ivec2(i % size.x, i / size.x);
        precise vec2 from_a = a.xy - row, from_b = b.xy - row, from_c = c.xy - row;
        float depth = a.z + dot(normal.xy, from_a) / normal.z;
        bool left = is_left(from_a, from_b);
        if (left == is_left(from_b, from_c) && left == is_left(from_c, from_a)) {
            int after = int(ceil(clamp(depth, low.z, high.z)));
            atomicAdd(crossings[uint(axis) * CELLS + index_of(cell_in_row(axis, after, row))], left ? 1 : -1);
        }
        if (!marking) continue;
        float slack = REACH / abs(normal.z);
        for (int z = int(ceil(max(depth - slack, low.z))); z <= min(depth + slack, high.z); z++) {
            vec3 centre = vec3(row, z), offset = nearest_on_triangle(a - centre, b - centre, c - centre, normal);
            if (dot(offset, offset) > REACH * REACH) continue;
            uint index = index_of(cell_in_row(axis, z, row));
            uint mark = mark_from(axis == 0 ? offset.zxy : axis == 1 ? offset.yzx : offset);
            if (mark < marks[index]) atomicMin(marks[index], mark);
        }
    }
}

void main() {
    uint triangle = motes_group();
    if (triangle >= triangles) return;
    vec3 a = corner(3u * triangle), b = corner(3u * triangle + 1u), c = corner(3u * triangle + 2u);
    vec3 normal = cross(b - a, c - a);
    if (dot(normal, normal) < 1e-30) return;
    normal = normalize(normal);
    // Marks come from the axis that the triangle faces most, along which it is thinnest.
    vec3 facing = abs(normal);
    int most = facing.x >= max(facing.y, facing.z) ? 0 : facing.y >= facing.z ? 1 : 2;
    for (int axis = 0; axis < 3; axis++) {
        a = a.yzx, b = b.yzx, c = c.yzx, normal = normal.yzx;
        if (normal.z != 0.0) look_along(axis, a, b, c, normal, axis == most);
    }
}
