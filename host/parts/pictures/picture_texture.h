// A picture or a video as a texture, with its thumbnail.
#pragma once

#include "behaviour/texture.h"
#include "gpu/context.h"
#include "parts/pictures/picture.h"

// Gives the texture these pixels. The first call makes it, and fixes its size and format.
bool picture_texture_fill(Texture *texture, const Pixels *pixels, Error *error);
// The longest side that this GPU allows.
uint32_t picture_texture_limit(void);
