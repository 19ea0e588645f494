// Prepares a mesh for telling its inside from its outside, which counts the faces that a line
// crosses by the way that they point. Faces that are turned over or given twice would upset that.
#pragma once

#include "parts/meshes/mesh.h"

// Leaves each surface with one layer of faces, which all point to the same side of it.
void mesh_tidy(Mesh *mesh);
