#include "render/targets.h"

#include "base/number.h"

static const struct {
    GLenum format;
    size_t bytes; // For each pixel.
} kinds[TARGET_COUNT] = {
    [TARGET_LIGHT] = {GL_RGBA16F, 8},
    [TARGET_DEPTH] = {GL_R32F, 4},
    [TARGET_SPARE] = {GL_RGBA16F, 8},
    [TARGET_SPARE_DEPTH] = {GL_R32F, 4},
    [TARGET_TRAILS] = {GL_RGBA16F, 8},
    [TARGET_SUM] = {GL_RGBA32F, 16},
    [TARGET_POST] = {GL_RGBA16F, 8},
    [TARGET_PREVIOUS] = {GL_RGBA16F, 8},
    [TARGET_PICTURE + IMAGE_OPAQUE] = {GL_RGBA8, 4},
    [TARGET_PICTURE + IMAGE_CUTOUT] = {GL_RGBA8, 4},
    [TARGET_PICTURE + IMAGE_LINEAR] = {GL_RGBA16F, 8},
};

uint32_t targets_bloom_size(uint32_t size, int level) {
    return MAX(size >> (level + 1), 1);
}

void targets_free(Targets *targets) {
    glDeleteTextures(TARGET_COUNT, targets->of);
    glDeleteTextures(BLOOM_LEVELS, targets->bloom);
    *targets = (Targets){0};
}

static bool check_size(const Device *device, const Look *look, unsigned missing, Error *error) {
    GLint side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    if (MAX(look->width, look->height) > (uint32_t)side)
        return fail(error, "a picture of %ux%u is too large: this GPU's limit is %d pixels a side",
                    look->width, look->height, side);
    size_t pixels = (size_t)look->width * look->height;
    // The first target comes with those for bloom, and with the rasteriser's own memory.
    size_t need = missing & 1U << TARGET_LIGHT ? 3 * pixels + raster_bytes(device->gpu, look) : 0;
    for (TargetName target = 0; target < TARGET_COUNT; target++)
        if (missing >> target & 1) need += kinds[target].bytes * pixels;
    size_t room = device_free_memory(device);
    // A GPU that shares the machine's memory may understate its room, so modest pictures are tried.
    return need <= MAX(room, (size_t)1 << 30) ||
           fail(error, "a picture of %ux%u is too large: it needs %s of GPU memory, and %s is free",
                look->width, look->height, number_bytes((double)need).text,
                number_bytes((double)room).text);
}

bool targets_reserve(Targets *targets, const Device *device, const Look *look, unsigned wanted,
                     Error *error) {
    uint32_t width = look->width, height = look->height;
    if (targets->width != width || targets->height != height) targets_free(targets);
    for (TargetName target = 0; target < TARGET_COUNT; target++)
        if (targets->of[target]) wanted &= ~(1U << target);
    if (!wanted) return true;
    if (!check_size(device, look, wanted, error)) return false;
    targets->width = width;
    targets->height = height;
    for (TargetName target = 0; target < TARGET_COUNT; target++)
        if (wanted >> target & 1)
            targets->of[target] = texture_create(kinds[target].format, width, height);
    for (int level = 0; level < BLOOM_LEVELS && !targets->bloom[level]; level++)
        targets->bloom[level] = texture_create(GL_RGBA16F, targets_bloom_size(width, level),
                                               targets_bloom_size(height, level));
    if (!gpu_out_of_memory()) return true;
    targets_free(targets);
    return fail(error, "a picture of %ux%u is too large: the GPU has no memory for it", width,
                height);
}

void targets_write(const Targets *targets, GLuint binding, TargetName target) {
    glBindImageTexture(binding, targets->of[target], 0, GL_FALSE, 0, GL_WRITE_ONLY,
                       kinds[target].format);
}

Program *targets_kernel(const Targets *targets, const Device *device, const Look *look,
                        const char *name) {
    Program *kernel = kernels_get(&device->kernels, name);
    program_texture(kernel, "colors", targets->of[TARGET_LIGHT]);
    program_texture(kernel, "depths", targets->of[TARGET_DEPTH]);
    program_ints(kernel, "size", 2, (int32_t[]){(int32_t)look->width, (int32_t)look->height});
    program_float(kernel, "focal", camera_focal(&look->camera, (float)look->height));
    program_float(kernel, "focus", camera_distance(&look->camera));
    return kernel;
}

void targets_shade(Targets *targets, Program *kernel) {
    targets_write(targets, 0, TARGET_SPARE);
    program_run_image(kernel, targets->width, targets->height);
    SWAP(targets->of[TARGET_LIGHT], targets->of[TARGET_SPARE]);
}
