#include "parts/meshes/mesh_triangles.h"

#include <math.h>

typedef struct {
    float position[3];
    uint32_t normal;
} PackedVertex;

static uint32_t pack_normal(const float normal[3]) {
    float largest = fmaxf(fmaxf(fabsf(normal[0]), fabsf(normal[1])), fabsf(normal[2]));
    uint32_t code = 0;
    for (uint32_t c = 0; c < 3; c++) {
        float share = normal[c] / largest;
        code |= (uint32_t)lroundf(512 + 511 * (isfinite(share) ? share : 0)) << 10 * c;
    }
    return code;
}

static uint32_t pack_color(const float color[4]) {
    uint32_t code = 0;
    for (uint32_t c = 0; c < 4; c++)
        code |= (uint32_t)lroundf(255 * sqrtf(fminf(fmaxf(color[c], 0), 1))) << 8 * c;
    return code;
}

static float square_distance(const float a[3], const float b[3]) {
    float x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return x * x + y * y + z * z;
}

static void measure(Triangles *triangles, const Mesh *mesh, const PackedVertex *vertices) {
    float radius = 0, edge = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++) {
            const float *from = vertices[mesh->triangles[i][corner]].position;
            const float *to = vertices[mesh->triangles[i][(corner + 1) % 3]].position;
            radius = fmaxf(radius, square_distance(from, (float[3]){0}));
            edge = fmaxf(edge, square_distance(from, to));
        }
    triangles->radius = sqrtf(radius);
    triangles->longest_edge = sqrtf(edge);
}

static bool reserve(Buffer *buffer, const Gpu *gpu, size_t size) {
    return size <= gpu->block_limit && buffer_resize(buffer, size, &(Error){0});
}

void mesh_triangles_fill(Triangles *triangles, const Gpu *gpu, const Mesh *mesh,
                         const double centre[3], double half) {
    size_t count = mesh->vertex_count,
           corner_bytes = mesh->triangle_count * sizeof *mesh->triangles;
    if (!reserve(&triangles->corners, gpu, corner_bytes + count * sizeof(uint32_t)) ||
        !reserve(&triangles->vertices, gpu, count * sizeof(PackedVertex))) {
        triangles_free(triangles);
        triangles->is_too_large = true; // That is an error only if the mesh is drawn.
        return;
    }
    PackedVertex *vertices = memory_new(count * sizeof *vertices);
    uint32_t *colors = memory_new(count * sizeof *colors);
    for (size_t i = 0; i < count; i++) {
        const MeshVertex *vertex = &mesh->vertices[i];
        for (int c = 0; c < 3; c++)
            vertices[i].position[c] = (float)((vertex->position[c] - centre[c]) / half);
        vertices[i].normal = pack_normal(vertex->normal);
        colors[i] = mesh->has_color ? pack_color(vertex->color) : UINT32_MAX;
    }
    triangles->count = mesh->triangle_count;
    measure(triangles, mesh, vertices);
    buffer_write(&triangles->corners, 0, corner_bytes, mesh->triangles);
    buffer_write(&triangles->corners, corner_bytes, count * sizeof *colors, colors);
    buffer_write(&triangles->vertices, 0, count * sizeof *vertices, vertices);
    free(vertices);
    free(colors);
}
