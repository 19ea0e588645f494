#include "meshes/run_helper.h"

MOTES_FORMAT(.extensions = ".obj .stl .gltf .glb", .description = "OBJ, STL and glTF",
             .traits = MOTES_FORMAT_TRIES_ANYTHING, .read_mesh = mesh_run_helper);
