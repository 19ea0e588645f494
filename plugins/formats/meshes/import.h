// Reads a mesh with assimp. It may change the current folder, and does not release the scene.
#pragma once

#include "common/bridge.h"

bool mesh_import(const char *path, motes_mesh *mesh, Error *error);
