// Turns a mesh file into the signed distance volume that <motes/mesh.glsl> reads.
#pragma once

#include "parts/samplers/picture_texture.h"
#include "state/device.h"

// Fills the zeroed texture of a ParameterTexture, and its triangles if it wants them.
bool mesh_volume_fill(Texture *texture, Device *device, const char *path, Error *error);
