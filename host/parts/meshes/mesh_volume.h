// Turns a mesh file into the signed distance volume that <motes/mesh.glsl> reads.
#pragma once

#include "run/picture_texture.h"
#include "state/device.h"

// Fills a zeroed texture.
bool mesh_volume_fill(Texture *texture, Device *device, const char *path, Error *error);
