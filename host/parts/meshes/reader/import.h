// Reads a mesh with assimp. It may change the current folder, and does not release the scene.
#pragma once

#include "parts/meshes/mesh.h"

bool mesh_import(const char *path, Mesh *mesh, Error *error);
