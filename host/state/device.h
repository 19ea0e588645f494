// The GPU as a run uses it: the context, the host's own programs, a timer, and the scratch buffers
// through which rows pass.
#pragma once

#include "glsl/kernels.h"
#include "gpu/profile.h"
#include "gpu/staging.h"

// Numbers that the kernels in shaders/state/ share with the C that runs them.
enum { SIDE_ROWS, SIDE_PLANES, SIDE_REORDERED }; // How one end of a move holds its rows.
enum {
    STATS_ROWS = 8, // For each invocation at a time.
    STATS_BIAS =
        2112, // Added to exponents, so that even a tiny double's square has a positive one.
};

// A texture that every program of every behaviour is offered.
typedef struct {
    const char *sampler; // A string literal.
    GLuint name;
} SharedTexture;

typedef struct Device {
    Gpu *gpu;
    Kernels kernels;
    Profile profile;
    Buffer rows, word_sources;
    Readback readback;
    StagingPool staging;
    ARRAY(SharedTexture) textures;
    uint32_t shortages; // How many worlds have been refused for lack of memory.
} Device;

// `shaders` is the folder of the host's shaders.
Device *device_create(const GpuOptions *options, const char *shaders, Error *error);
void device_destroy(Device *device);
// Bytes that motes can still allocate.
size_t device_free_memory(const Device *device);
// Fills a buffer with zeros. A barrier follows.
void device_zero(const Device *device, const Buffer *buffer);
// Where the shared texture for a sampler is kept. It starts as 0, and the device deletes it in the
// end.
GLuint *device_shared_texture(Device *device, const char *sampler);
