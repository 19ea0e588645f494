// A mesh loads as points that are spread evenly over its surface. For a parameter, it becomes a
// volume of distances.
#include "formats/conversion.h"
#include "parts/meshes/mesh.h"
#include "parts/meshes/mesh_volume.h"

#include <math.h>

// The numbers of a point, in the order of a MeshVertex.
enum { POSITION = 0, NORMAL = 3, COLOR = 6, VALUES = 10 };

typedef struct {
    PointFile file; // First, so that a PointFile leads back to its surface.
    Mesh mesh;
    double *areas; // Of the triangles before each one, and last of them all.
    double origin[3];
    Conversion conversion;
} Surface;

static void close_surface(PointFile *file) {
    Surface *surface = (Surface *)file;
    mesh_free(&surface->mesh);
    conversion_free(&surface->conversion);
    strings_free(&file->unused);
    strings_free(&file->notes);
    free(surface->areas);
    free(surface);
}

// Points come from the R2 sequence, of which any first stretch is even. So a lower count thins the
// whole surface, and cuts no piece of it off.
static void sample(const Surface *surface, uint64_t number, double values[VALUES]) {
    const Mesh *mesh = &surface->mesh;
    double along = (double)((number + 1) * 0xC13FA9A902A6328FU >> 11) * 0x1p-53;
    double across = (double)((number + 1) * 0x91E10DA5C79E7B1CU >> 11) * 0x1p-53;
    double area = along * surface->areas[mesh->triangle_count];
    uint32_t low = 0;
    for (uint32_t high = mesh->triangle_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        if (surface->areas[middle] <= area)
            low = middle;
        else
            high = middle;
    }
    double face[3];
    double reach = sqrt(fmin((area - surface->areas[low]) / mesh_face(mesh, low, face), 1));
    double weights[] = {1 - reach, reach * (1 - across), reach * across};
    for (int corner = 0; corner < 3; corner++) {
        const MeshVertex *vertex = &mesh->vertices[mesh->triangles[low][corner]];
        for (int c = 0; c < 3; c++) {
            values[POSITION + c] += weights[corner] * vertex->position[c];
            values[NORMAL + c] += weights[corner] * vertex->normal[c];
        }
        for (int c = 0; c < 4; c++) values[COLOR + c] += weights[corner] * vertex->color[c];
    }
    for (int c = 0; c < 3; c++)
        values[POSITION + c] = values[POSITION + c] + mesh->origin[c] - surface->origin[c];
    double *normal = values + NORMAL;
    double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (int c = 0; c < 3; c++) normal[c] = isnormal(length) ? normal[c] / length : face[c];
}

static bool read_rows(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    Surface *surface = rows->context;
    for (uint32_t i = 0; i < count; i++, out += rows->layout.words) {
        union {
            double values[VALUES];
            Word words[2 * VALUES];
        } point = {{0}};
        sample(surface, (uint64_t)first + i, point.values);
        if (!conversion_apply(&surface->conversion, &surface->file, point.words, first + i, 1, out,
                              error))
            return false;
    }
    return true;
}

static bool start(Surface *surface, const char *path, const Layout *wanted, PointOptions options,
                  Error *error) {
    const Mesh *mesh = &surface->mesh;
    if (!mesh_read(path, &surface->mesh, error)) return false;
    surface->areas = memory_new(sizeof(double) * (mesh->triangle_count + 1));
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        surface->areas[i + 1] = surface->areas[i] + mesh_face(mesh, i, (double[3]){0});
    memcpy(surface->origin, options.origin, sizeof surface->origin);
    Layout *given = &surface->conversion.given;
    layout_add(given, "position", (Type){SCALAR_DOUBLE, 3});
    layout_add(given, "normal", (Type){SCALAR_DOUBLE, 3});
    if (mesh->has_color) layout_add(given, "color", (Type){SCALAR_DOUBLE, 4});
    if (!conversion_plan(&surface->conversion, &surface->file, wanted, &options, error))
        return error_locate(error, path, 0);
    // Nobody chose these columns, so those that match no field need no report.
    strings_free(&surface->file.unused);
    return true;
}

static PointFile *open_points(const char *path, const Layout *wanted, PointOptions options,
                              Error *error) {
    Surface *surface = memory_new(sizeof *surface);
    surface->file.rows.count = options.count;
    surface->file.rows.read = read_rows;
    surface->file.rows.context = surface;
    surface->file.close = close_surface;
    if (start(surface, path, wanted, options, error)) return &surface->file;
    close_surface(&surface->file);
    return NULL;
}

const Surfaces meshes_surfaces = {open_points, mesh_volume_fill};
