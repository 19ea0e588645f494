// Puts a mesh's triangles on the GPU, for `motes_mesh` to draw.
#pragma once

#include "parts/meshes/mesh.h"
#include "parts/samplers/picture_texture.h"

// Fills zeroed triangles. The mesh is moved so that `centre` is the origin, and `half` becomes 1.
void mesh_triangles_fill(Triangles *triangles, const Gpu *gpu, const Mesh *mesh,
                         const double centre[3], double half);
