// A mesh loads as points that are spread evenly over its surface. For a parameter, it becomes a
// volume of distances.
#include "formats/formats.h"
#include "parts/meshes/mesh.h"
#include "parts/meshes/mesh_volume.h"
#include "parts/points/reader.h"

#include <math.h>

// The columns of a point, in the order of a MeshVertex.
enum { POSITION = 0, NORMAL = 3, COLOR = 6, VALUES = 10 };
static const char *const names[VALUES] = {"x",  "y",       "z",       "nx",      "ny",
                                          "nz", "color_x", "color_y", "color_z", "color_w"};

typedef struct {
    Mesh mesh;
    double *areas; // Of the triangles before each one, and last of them all.
} Surface;

static void free_surface(void *state) {
    Surface *surface = state;
    mesh_free(&surface->mesh);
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
    for (int c = 0; c < 3; c++) values[POSITION + c] += mesh->origin[c];
    double *normal = values + NORMAL;
    double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (int c = 0; c < 3; c++) normal[c] = isnormal(length) ? normal[c] / length : face[c];
}

static bool read_rows(PointReader *reader, uint32_t first, uint32_t count, Word *out,
                      Error *error) {
    (void)error;
    ValueSource *sources = reader->map.sources, *end = sources + reader->map.layout.words;
    for (uint32_t i = 0; i < count; i++) {
        double values[VALUES] = {0};
        sample(reader->state, (uint64_t)first + i, values);
        for (ValueSource *source = sources; source < end; source++)
            value_convert(source, source->column < 0 ? 0 : values[source->column], out++);
    }
    return true;
}

static bool start(PointReader *reader, Error *error) {
    Surface *surface = reader->state = memory_new(sizeof *surface);
    reader->free_state = free_surface;
    const Mesh *mesh = &surface->mesh;
    if (!mesh_read(reader->lines.path, &surface->mesh, error)) return false;
    surface->areas = memory_new(sizeof(double) * (mesh->triangle_count + 1));
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        surface->areas[i + 1] = surface->areas[i] + mesh_face(mesh, i, (double[3]){0});
    for (int i = 0; i < (mesh->has_color ? VALUES : COLOR); i++)
        strings_add(&reader->names, names[i]);
    reader->file.rows.count = reader->options.count;
    reader->read = read_rows;
    if (!point_reader_match(reader, reader->names.count, 0, error)) return false;
    // Nobody chose these columns, so those that match no field need no report.
    for (int i = 0; i < VALUES; i++) reader->map.used[i] = true;
    return true;
}

static PointFile *open_rows(const char *path, const Layout *wanted, PointOptions options,
                            Error *error) {
    return point_reader_open(start, path, wanted, options, error);
}

static const Format rows[] = {
    {".obj", FORMAT_IS_SURFACE, open_rows},
    {".stl", FORMAT_IS_SURFACE, open_rows},
    {".gltf", FORMAT_IS_SURFACE, open_rows},
    {".glb", FORMAT_IS_SURFACE, open_rows},
    {0},
};

const Formats meshes_formats = {rows, mesh_volume_fill};
