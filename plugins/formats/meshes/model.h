// A mesh that grows as a file is read, and the readers that fill one.
#pragma once

#include "lib/error.h"

#include <motes/format.h>

// The host has the same limit. Past it, nothing more is allocated here.
enum { MESH_TRIANGLE_LIMIT = 50000000 };

typedef struct {
    uint32_t corners[3];
} Triangle;

// Zeroed, it is empty. Its members mean what those of a motes_mesh do.
typedef struct {
    ARRAY(motes_vertex) vertices;
    ARRAY(Triangle) triangles;
    bool has_color;
    double origin[3];
} Model;

// Fails if this many more vertices and triangles would pass the limit.
bool model_check_room(const Model *model, size_t vertices, size_t triangles, Error *error);
// Measures a position from the origin, which the first one chooses.
void model_place(Model *model, const double position[3], bool is_first, float out[3]);
// Makes the vertices from `first` to the last into one face, which may be concave.
bool model_close_face(Model *model, size_t first, Error *error);
void model_free(Model *model);

// A reader's problems need name no file, if they are in the one at `path`.
typedef bool ModelReader(const char *path, Model *model, Error *error);
ModelReader obj_read, stl_read, ply_read_faces, gltf_read, assimp_read;
