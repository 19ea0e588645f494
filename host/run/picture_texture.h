// Makes the textures of parameters: a picture with its thumbnail, or a volume.
#pragma once

#include "behaviour/texture.h"
#include "formats/picture.h"
#include "state/device.h"

// Gives the texture these pixels, and makes its mipmap. The first call makes the texture, and fixes
// its size and format.
bool picture_texture_fill(Texture *texture, Device *device, const Pixels *pixels, PictureUse use,
                          Error *error);
// Makes the texture's thumbnail show these pixels.
bool picture_texture_fill_thumbnail(Texture *texture, const Pixels *pixels, Error *error);
// The longest side that this GPU allows.
uint32_t picture_texture_limit(void);
// Makes a cube of half floats with undefined contents, and leaves it bound.
bool texture_create_volume(Texture *texture, uint32_t side, Error *error);
