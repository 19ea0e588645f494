// shaders/volume.glsl describes the method.
#include "parts/meshes/mesh_volume.h"

#include "parts/meshes/mesh_tidy.h"
#include "parts/meshes/mesh_triangles.h"

#include <math.h>

// Cells along each axis. A batch is small enough that no driver gives up on the largest triangles.
enum { SIDE = 192, SOFTWARE_SIDE = 64, BATCH = 16384 };
static const double REACH = 1.125; // A promise of <motes/mesh.glsl>: its motes_mesh_reach.

typedef struct {
    Device *device;
    uint32_t side, cells;
    Buffer corners, marks, crossings, points[2];
} Builder;

static Program *kernel(const Builder *builder, const char *name) {
    Program *program = kernels_get(&builder->device->kernels, name);
    program_uint(program, "side", builder->side);
    program_buffer(program, "Corners", &builder->corners);
    program_buffer(program, "Marks", &builder->marks);
    program_buffer(program, "Crossings", &builder->crossings);
    program_buffer(program, "From", &builder->points[0]);
    program_buffer(program, "To", &builder->points[1]);
    return program;
}

// Returns half the longest side of the box round the triangles.
static double find_centre(const Mesh *mesh, double centre[3]) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        const float *position = mesh->vertices[mesh->triangles[i / 3][i % 3]].position;
        for (int c = 0; c < 3; c++) {
            low[c] = MIN(low[c], position[c]);
            high[c] = MAX(high[c], position[c]);
        }
    }
    double half = 0;
    for (int c = 0; c < 3; c++) {
        centre[c] = ((double)low[c] + high[c]) / 2;
        half = fmax(half, high[c] - centre[c]);
    }
    return half;
}

static void touch_cells(Builder *builder, const Mesh *mesh) {
    double centre[3], middle = (builder->side - 1) / 2.0;
    double scale = middle / REACH / find_centre(mesh, centre);
    float(*corners)[3] = memory_new(builder->corners.size);
    for (uint32_t first = 0; first < mesh->triangle_count; first += BATCH) {
        uint32_t count = MIN(BATCH, mesh->triangle_count - first);
        for (uint32_t i = 0; i < 3 * count; i++) {
            const float *position = mesh->vertices[mesh->triangles[first + i / 3][i % 3]].position;
            for (int c = 0; c < 3; c++)
                corners[i][c] = (float)(middle + scale * (position[c] - centre[c]));
        }
        buffer_write(&builder->corners, 0, sizeof *corners * 3 * count, corners);
        Program *touch = kernel(builder, "meshes/touch");
        program_uint(touch, "triangles", count);
        program_run(touch, (uint64_t)count * touch->group_size);
        glFlush();
    }
    free(corners);
}

static void flood(Builder *builder, uint32_t jump) {
    Program *program = kernel(builder, "meshes/flood");
    program_uint(program, "jump", jump);
    program_run(program, builder->cells);
    glFlush();
    SWAP(builder->points[0], builder->points[1]);
}

static void build(Builder *builder, const Mesh *mesh, GLuint texture) {
    program_run(kernel(builder, "meshes/clear"), builder->cells);
    touch_cells(builder, mesh);
    program_run(kernel(builder, "meshes/vote"), 3 * builder->side * builder->side);
    flood(builder, 0);
    for (uint32_t jump = builder->side / 2; jump; jump /= 2) flood(builder, jump);

    Program *finish = kernel(builder, "meshes/finish");
    program_float(finish, "cell_size", (float)(2 * REACH / (builder->side - 1)));
    glBindImageTexture(0, texture, 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_RGBA16F);
    program_run(finish, builder->cells);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
}

static bool reserve(Builder *builder, Error *error) {
    size_t plane = builder->cells * sizeof(uint32_t);
    if (!kernels_require(&builder->device->kernels, (KernelSet){"meshes"}, error)) return false;
    if (!buffer_resize(&builder->corners, sizeof(float) * 9 * BATCH, error)) return false;
    if (!buffer_resize(&builder->marks, plane, error)) return false;
    if (!buffer_resize(&builder->crossings, 3 * plane, error)) return false;
    if (!buffer_resize(&builder->points[0], 2 * plane, error)) return false;
    return buffer_resize(&builder->points[1], 2 * plane, error);
}

bool mesh_volume_fill(Texture *texture, Device *device, const char *path, Error *error) {
    uint32_t side = device->gpu->software ? SOFTWARE_SIDE : SIDE;
    Builder builder = {device, side, side * side * side};
    Mesh mesh;
    bool ok = mesh_read(path, &mesh, error);
    ParameterTexture *parameter = (ParameterTexture *)texture;
    if (ok && parameter->wants_triangles) {
        double centre[3], half = find_centre(&mesh, centre);
        mesh_triangles_fill(&parameter->triangles, device->gpu, &mesh, centre, half);
    }
    if (ok) mesh_tidy(&mesh);
    if (ok) ok = reserve(&builder, error);
    if (ok) ok = texture_create_volume(texture, side, error);
    if (ok) build(&builder, &mesh, texture->name);
    buffer_destroy(&builder.corners);
    buffer_destroy(&builder.marks);
    buffer_destroy(&builder.crossings);
    buffer_destroy(&builder.points[0]);
    buffer_destroy(&builder.points[1]);
    mesh_free(&mesh);
    return ok;
}
