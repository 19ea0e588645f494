// Lists the copies of one mesh that may be in view, and marks those whose triangles may be large.
layout(local_size_x = 256) in;

#include <shapes/shape.glsl>

uniform float mesh_radius, longest_edge; // In the mesh's own space.

// No less than the most by which the matrix stretches anything.
float stretch_of(mat3 axes) {
    mat3 products = transpose(axes) * axes;
    vec3 sums = abs(products[0]) + abs(products[1]) + abs(products[2]);
    return 1.001 * sqrt(max(sums.x, max(sums.y, sums.z)));
}

void main() {
    uint slot;
    if (!find_slot(motes_invocation(gl_WorkGroupSize), slot) || model_in(slot) != sampler_number + 1u) return;
    mat4x3 place = read_place(slot);
    float stretch = stretch_of(mat3(place)), radius = stretch * mesh_radius;
    vec3 eye = to_eye(place[3]);
    // With a tenth to spare, since a view through one side of a lens is sheared.
    vec2 field = (0.5 * vec2(motes_size) + 1.0) / motes_focal, beyond = (abs(eye.xy) - field * eye.z) * inversesqrt(1.0 + field * field);
    if (max(max(beyond.x, beyond.y), -eye.z) > 1.1 * radius) return;
    // An edge looks longest when it is near, and far from the middle of the view.
    float nearest = eye.z - radius, aside = (length(eye.xy) + radius) / nearest;
    float pixels = stretch * longest_edge * motes_focal / nearest * sqrt(1.0 + aside * aside);
    bool is_fine = nearest > MOTES_NEAR && pixels + 2.0 < sqrt(float(SMALL));
    copies[list_start + atomicAdd(copy_counts[sampler_number], 1u)] = is_fine ? slot : slot | COARSE;
}
