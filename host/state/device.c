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
    array_each (shared, &device->buffers) {
        buffer_destroy(shared->buffer);
        free(shared->buffer);
    }
    array_free(&device->buffers);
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
    program_buffer(program, "Words", buffer);
    program_uint(program, "count", quads);
    program_run(program, quads);
}

Buffer *device_shared_buffer(Device *device, const char *name) {
    array_each (shared, &device->buffers)
        if (string_is(shared->name, name)) return shared->buffer;
    Buffer *buffer = memory_new(sizeof *buffer);
    array_push(&device->buffers, (SharedBuffer){name, buffer});
    return buffer;
}

GLuint *device_shared_texture(Device *device, const char *sampler) {
    array_each (texture, &device->textures)
        if (string_is(texture->sampler, sampler)) return &texture->name;
    array_push(&device->textures, (SharedTexture){sampler});
    return &device->textures.items[device->textures.count - 1].name;
}
