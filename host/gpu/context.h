// The OpenGL 4.3 context, with or without a visible window, and what its driver can do.
#pragma once

#include "base/error.h"

#include <glad/gl.h>
#include <stdint.h>

typedef struct {
    bool headless;
    int device; // Which GPU a headless run uses, or -1 for the first that works.
    int width, height;
    bool plain; // Leave every optional fast path off.
} GpuOptions;

typedef struct {
    struct SDL_Window *window;
    void *context;
    const char *name;
    bool software;
    bool fast;          // Optional fast paths are allowed.
    size_t block_limit; // The most bytes that a shader can address in one buffer.
    double seconds_to_create;
} Gpu;

Gpu *gpu_create(const GpuOptions *options, Error *error);
void gpu_destroy(Gpu *gpu);

// Bytes that can still be allocated, or SIZE_MAX if the driver does not say.
size_t gpu_free_memory(const Gpu *gpu);
// How many GL objects exist. Slow: it is for finding leaks.
int gpu_object_count(void);
// Takes the pending GL errors. True if memory ran out.
bool gpu_out_of_memory(void);
// How many other GL errors there have been.
int gpu_error_count(void);
