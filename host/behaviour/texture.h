// What a parameter that names a file gives to a shader. A part makes these.
#pragma once

#include <stdint.h>

typedef struct Texture {
    int references;
    void (*destroy)(struct Texture *texture);
    uint32_t target, name; // As glBindTexture takes them.
    uint32_t width, height;
    uint32_t thumbnail; // A small 2D picture of it: sRGB numbers, bottom row first.
} Texture;

// Both accept null.
static inline Texture *texture_share(Texture *texture) {
    if (texture) texture->references++;
    return texture;
}

static inline void texture_release(Texture *texture) {
    if (texture && !--texture->references) texture->destroy(texture);
}
