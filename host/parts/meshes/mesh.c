#include "parts/meshes/mesh.h"

#include "base/fenced.h"
#include "formats/format_file.h"

#include <math.h>

typedef struct {
    Mesh mesh; // First, so that the plugin's pointer leads back here.
    FormatFile file;
} Reading;

static int allocate(Mesh *mesh, uint32_t vertex_count, uint32_t triangle_count) {
    motes_file *file = &((Reading *)mesh)->file.api;
    fenced_free(mesh->vertices);
    fenced_free(mesh->triangles);
    bool fits = triangle_count <= MESH_TRIANGLE_LIMIT && vertex_count <= 3 * MESH_TRIANGLE_LIMIT;
    mesh->vertices = fits ? fenced_new(vertex_count * sizeof *mesh->vertices) : NULL;
    mesh->triangles = fits ? fenced_new(triangle_count * sizeof *mesh->triangles) : NULL;
    bool ok = mesh->vertices && mesh->triangles;
    mesh->vertex_count = ok ? vertex_count : 0;
    mesh->triangle_count = ok ? triangle_count : 0;
    if (ok) return 1;
    char *message =
        fits ? string_copy("there is not enough memory to read it")
             : string_format("it has more than the limit of %d triangles", MESH_TRIANGLE_LIMIT);
    (file->fail)(file, 0, message);
    free(message);
    return 0;
}

static bool check_mesh(const char *path, const Mesh *mesh, Error *error) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        for (int c = 0; c < 3; c++)
            if (!isfinite(mesh->vertices[i].position[c]))
                return fail_at(error, path, 0, "the position of a vertex is not finite");
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        for (int c = 0; c < 3; c++)
            if (mesh->triangles[i][c] >= mesh->vertex_count)
                return fail_at(error, path, 0, "a face has a vertex that does not exist");
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        if (mesh_face(mesh, i, (double[3]){0}) > 0) return true;
    return fail_at(error, path, 0, "it has no faces, so it is not a surface");
}

// The bundled library reads more kinds of mesh than it has extensions for.
static const Format *find_format(const char *path, Error *error) {
    const Format *format = formats_find(JOB_LOAD_MESH, path);
    if (!format && !formats_explain(path, &(Error){0}))
        format = formats_find_catch_all(JOB_LOAD_MESH);
    return format ? format : formats_require(JOB_LOAD_MESH, path, error);
}

bool mesh_read(const char *path, Mesh *mesh, Error *error) {
    Reading reading = {{sizeof *mesh, allocate}};
    const Format *format = find_format(path, error);
    bool ok =
        format && format_file_read(&reading.file, format, path, error) &&
        format_file_call(&reading.file, &(FormatCall){FORMAT_READ_MESH, &reading.mesh}, error) &&
        !reading.file.failures;
    ok = format_file_close(&reading.file, ok, error);
    *mesh = reading.mesh;
    return ok && check_mesh(path, mesh, error);
}

void mesh_free(Mesh *mesh) {
    fenced_free(mesh->vertices);
    fenced_free(mesh->triangles);
    *mesh = (Mesh){0};
}

double mesh_face(const Mesh *mesh, uint32_t triangle, double normal[3]) {
    const uint32_t *corners = mesh->triangles[triangle];
    double sides[2][3], square = 0;
    for (int side = 0; side < 2; side++)
        for (int c = 0; c < 3; c++)
            sides[side][c] = (double)mesh->vertices[corners[side + 1]].position[c] -
                             mesh->vertices[corners[0]].position[c];
    for (int c = 0; c < 3; c++) {
        int u = (c + 1) % 3, v = (c + 2) % 3;
        normal[c] = sides[0][u] * sides[1][v] - sides[0][v] * sides[1][u];
        square += normal[c] * normal[c];
    }
    for (int c = 0; c < 3 && square > 0; c++) normal[c] /= sqrt(square);
    return sqrt(square) / 2;
}
