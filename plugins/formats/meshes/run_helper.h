// Reads a mesh by running the program motes-mesh, which is beside the plugin.
#pragma once

#include <motes/format.h>

// As the hook `read_mesh`.
int mesh_run_helper(motes_file *file, motes_mesh *mesh);
