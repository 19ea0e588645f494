// Makes the textures of parameters: a picture with its thumbnail, or a volume.
#pragma once

#include "behaviour/texture.h"
#include "parts/samplers/picture.h"
#include "state/device.h"

// What a mesh parameter keeps so that it can be drawn, in the space of its volume. Zeroed, it is no
// triangles.
typedef struct {
    uint32_t count;
    // Three vertex numbers for each triangle, and then four bytes for each vertex: the square roots
    // of its red, green, blue and alpha.
    Buffer corners;
    Buffer vertices; // Three floats, and then a normal at ten bits for each axis, with 512 for 0.
    float radius, longest_edge;
    bool is_too_large; // For this GPU, so the buffers are empty.
} Triangles;

// What each parameter's `texture` points to the start of.
typedef struct {
    Texture texture;
    bool wants_triangles; // The behaviour has a `draw`, which may draw the mesh.
    Triangles triangles;
} ParameterTexture;

// Afterwards they are zeroed.
void triangles_free(Triangles *triangles);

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
