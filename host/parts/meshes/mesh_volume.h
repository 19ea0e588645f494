// Turns a mesh file into the signed distance volume that <motes/mesh.glsl> reads.
#pragma once

#include "behaviour/texture.h"
#include "state/device.h"

// Fills a zeroed texture. With a null path it is one cell, far from any surface.
bool mesh_volume_fill(Texture *texture, Device *device, const char *path, Error *error);
