// Triangle meshes, from whichever format reads the file.
#pragma once

#include "formats/formats.h"

enum { MESH_TRIANGLE_LIMIT = 50000000 };

typedef motes_vertex MeshVertex;
typedef motes_mesh Mesh;

// On success there is a triangle with some area, and every position is finite. Free the mesh even
// if it fails.
bool mesh_read(const char *path, Mesh *mesh, Error *error);
void mesh_free(Mesh *mesh);
// Returns the triangle's area. `normal` faces the side from which the corners run anticlockwise.
double mesh_face(const Mesh *mesh, uint32_t triangle, double normal[3]);
