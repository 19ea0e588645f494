// Triangle meshes (OBJ, STL, PLY, glTF), and points spread evenly over one.
#pragma once

#include "base/error.h"

#include <stdint.h>

enum { MESH_TRIANGLE_LIMIT = 50000000 };

typedef struct {
    float position[3];
    float normal[3]; // Zero if the file gives none.
    float color[4];  // Linear, with alpha. White if the file gives none.
} MeshVertex;

// All the pieces of a file, each where the file's scene puts it.
typedef struct {
    uint32_t vertex_count, triangle_count;
    bool has_color;
    double origin[3]; // What was taken from every position, so that floats keep its detail.
    MeshVertex *vertices;
    uint32_t (*triangles)[3];
} Mesh;

// On success there is a triangle with some area, and every position is finite. Free the mesh even
// if it fails.
bool mesh_read(const char *path, Mesh *mesh, Error *error);
void mesh_free(Mesh *mesh);
// Returns the triangle's area. `normal` faces the side from which the corners run anticlockwise.
double mesh_face(const Mesh *mesh, uint32_t triangle, double normal[3]);
