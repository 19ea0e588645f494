// The GPU as a run uses it: the context, the host's own programs, a timer, and the scratch buffers
// through which rows pass.
#pragma once

#include "glsl/kernels.h"
#include "gpu/profile.h"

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
    Buffer jumps; // A bit for each particle, which motes_jump sets. See render/motion.h.
    Readback readback;
    ARRAY(SharedTexture) textures;
} Device;

// `shaders` is the folder of the host's shaders.
Device *device_create(const GpuOptions *options, const char *shaders, Error *error);
void device_destroy(Device *device);
// Bytes that motes can still allocate.
size_t device_free_memory(const Device *device);
// Fills a buffer, whose size is a multiple of 16, with zeros. Unless `record` is null, that is a
// monitor's: nothing is done if it holds a fault, and the barrier is left to the caller.
void device_clear(const Device *device, const Buffer *buffer, const Buffer *record);
// Fills a buffer, whose size is a multiple of 16, with zeros. A barrier follows.
void device_zero(const Device *device, const Buffer *buffer);
// A buffer that parts share by its name, which is a string literal. It starts empty, and the device
// destroys it in the end.
Buffer *device_shared_buffer(Device *device, const char *name);
// Where the shared texture for a sampler is kept. It starts as 0, and the device deletes it in the
// end.
GLuint *device_shared_texture(Device *device, const char *sampler);
