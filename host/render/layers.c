#include "render/layers.h"

#include "base/number.h"

static const struct {
    GLenum format;
    size_t bytes; // For each pixel.
} kinds[LAYER_NAMES] = {
    [LAYER_LIGHT] = {GL_RGBA16F, 8},
    [LAYER_DEPTH] = {GL_R32F, 4},
    [LAYER_SPARE] = {GL_RGBA16F, 8},
    [LAYER_SPARE_DEPTH] = {GL_R32F, 4},
    [LAYER_TRAILS] = {GL_RGBA16F, 8},
    [LAYER_SUM] = {GL_RGBA32F, 16},
    [LAYER_POST] = {GL_RGBA16F, 8},
    [LAYER_PREVIOUS] = {GL_RGBA16F, 8},
    [LAYER_PICTURE + IMAGE_OPAQUE] = {GL_RGBA8, 4},
    [LAYER_PICTURE + IMAGE_CUTOUT] = {GL_RGBA8, 4},
    [LAYER_PICTURE + IMAGE_LINEAR] = {GL_RGBA16F, 8},
};

uint32_t layers_bloom_size(uint32_t size, int level) {
    return MAX(size >> (level + 1), 1);
}

void layers_free(Layers *layers) {
    glDeleteTextures(LAYER_NAMES, layers->of);
    glDeleteTextures(BLOOM_LEVELS, layers->bloom);
    *layers = (Layers){0};
}

static bool check_size(const Device *device, const Look *look, unsigned missing, Error *error) {
    GLint side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    if (MAX(look->width, look->height) > (uint32_t)side)
        return fail(error, "a picture of %ux%u is too large: this GPU's limit is %d pixels a side",
                    look->width, look->height, side);
    size_t pixels = (size_t)look->width * look->height;
    // The first layer comes with those for bloom, and with the rasteriser's own memory.
    size_t need = missing & 1U << LAYER_LIGHT ? 3 * pixels + raster_bytes(device->gpu, look) : 0;
    for (LayerName layer = 0; layer < LAYER_NAMES; layer++)
        if (missing >> layer & 1) need += kinds[layer].bytes * pixels;
    size_t room = device_free_memory(device);
    // A GPU that shares the machine's memory may understate its room, so modest pictures are tried.
    return need <= MAX(room, (size_t)1 << 30) ||
           fail(error, "a picture of %ux%u is too large: it needs %s of GPU memory, and %s is free",
                look->width, look->height, number_bytes((double)need).text,
                number_bytes((double)room).text);
}

bool layers_reserve(Layers *layers, const Device *device, const Look *look, unsigned wanted,
                    Error *error) {
    uint32_t width = look->width, height = look->height;
    if (layers->width != width || layers->height != height) layers_free(layers);
    for (LayerName layer = 0; layer < LAYER_NAMES; layer++)
        if (layers->of[layer]) wanted &= ~(1U << layer);
    if (!wanted) return true;
    if (!check_size(device, look, wanted, error)) return false;
    layers->width = width;
    layers->height = height;
    for (LayerName layer = 0; layer < LAYER_NAMES; layer++)
        if (wanted >> layer & 1)
            layers->of[layer] = texture_create(kinds[layer].format, width, height);
    for (int level = 0; level < BLOOM_LEVELS && !layers->bloom[level]; level++)
        layers->bloom[level] = texture_create(GL_RGBA16F, layers_bloom_size(width, level),
                                              layers_bloom_size(height, level));
    if (!gpu_out_of_memory()) return true;
    layers_free(layers);
    return fail(error, "a picture of %ux%u is too large: the GPU has no memory for it", width,
                height);
}

void layers_write(const Layers *layers, GLuint binding, LayerName layer) {
    glBindImageTexture(binding, layers->of[layer], 0, GL_FALSE, 0, GL_WRITE_ONLY,
                       kinds[layer].format);
}

Program *layers_kernel(const Layers *layers, const Device *device, const Look *look,
                       const char *name) {
    Program *kernel = kernels_get(&device->kernels, name);
    program_texture(kernel, "colors", layers->of[LAYER_LIGHT]);
    program_texture(kernel, "depths", layers->of[LAYER_DEPTH]);
    program_ints(kernel, "size", 2, (int32_t[]){(int32_t)look->width, (int32_t)look->height});
    program_float(kernel, "focal", camera_focal(&look->camera, (float)look->height));
    program_float(kernel, "focus", camera_distance(&look->camera));
    return kernel;
}

void layers_shade(Layers *layers, Program *kernel) {
    layers_write(layers, 0, LAYER_SPARE);
    program_run_image(kernel, layers->width, layers->height);
    SWAP(layers->of[LAYER_LIGHT], layers->of[LAYER_SPARE]);
}
