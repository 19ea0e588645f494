#include "state/device.h"

Device *device_create(const GpuOptions *options, const char *shaders, Error *error) {
    Gpu *gpu = gpu_create(options, error);
    if (!gpu) return NULL;
    Device *device = memory_new(sizeof *device);
    device->gpu = gpu;
    device->kernels.folder = string_copy(shaders);
    static const Define defines[] = {
        DEFINE(SIDE_ROWS), DEFINE(SIDE_REORDERED), DEFINE(STATS_ROWS), DEFINE(STATS_BIAS), {0}};
    // Nearly every run needs these, and they compile sooner together.
    array_push(&device->kernels.required, (KernelSet){"state", defines});
    array_push(&device->kernels.required, (KernelSet){"render"});
    if (kernels_reload(&device->kernels, error)) return device;
    device_destroy(device);
    return NULL;
}

void device_destroy(Device *device) {
    if (!device) return;
    buffer_destroy(&device->rows);
    buffer_destroy(&device->word_sources);
    array_each (texture, &device->textures) glDeleteTextures(1, &texture->name);
    array_free(&device->textures);
    readback_destroy(&device->readback);
    staging_free_pool(&device->staging);
    profile_destroy(&device->profile);
    kernels_free(&device->kernels);
    gpu_destroy(device->gpu);
    free(device);
}

size_t device_free_memory(const Device *device) {
    size_t room = gpu_free_memory(device->gpu);
    // A software renderer's figure does not fall as buffers are made.
    return device->gpu->software ? room - MIN(room, buffer_total()) : room;
}

void device_zero(const Device *device, const Buffer *buffer) {
    Program *program = kernels_get(&device->kernels, "state/zero");
    uint32_t quads = (uint32_t)(buffer->size / 16);
    size_t rest = buffer->size % 16;
    if (rest) buffer_write(buffer, buffer->size - rest, rest, (char[16]){0});
    program_buffer(program, "Words", buffer);
    program_uint(program, "count", quads);
    program_run(program, quads);
}

GLuint *device_shared_texture(Device *device, const char *sampler) {
    array_each (texture, &device->textures)
        if (string_is(texture->sampler, sampler)) return &texture->name;
    array_push(&device->textures, (SharedTexture){sampler});
    return &device->textures.items[device->textures.count - 1].name;
}
