#include "parts/samplers/picture_texture.h"

#include "lib/srgb.h"

// Each pixel of a thumbnail is the mean of SAMPLES × SAMPLES of the picture's.
enum { THUMBNAIL_SIDE = 96, SAMPLES = 3 };

static const struct {
    GLenum internal, type;
} formats[] = {
    [PIXELS_SRGB8_ALPHA8] = {GL_SRGB8_ALPHA8, GL_UNSIGNED_BYTE},
    [PIXELS_RGBA8] = {GL_RGBA8, GL_UNSIGNED_BYTE},
    [PIXELS_RGBA16] = {GL_RGBA16, GL_UNSIGNED_SHORT},
    [PIXELS_RGBA32F] = {GL_RGBA32F, GL_FLOAT},
};

uint32_t picture_texture_limit(void) {
    GLint side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    return (uint32_t)side;
}

static GLsizei count_levels(const Pixels *pixels) {
    GLsizei levels = 1;
    while (MAX(pixels->width, pixels->height) >> levels) levels++;
    return levels;
}

static bool upload(uint32_t *name, const Pixels *pixels, GLsizei levels) {
    GLsizei width = (GLsizei)pixels->width, height = (GLsizei)pixels->height;
    bool is_new = !*name;
    if (is_new) glGenTextures(1, name);
    glBindTexture(GL_TEXTURE_2D, *name);
    if (is_new) {
        glTexStorage2D(GL_TEXTURE_2D, levels, formats[pixels->format].internal, width, height);
        if (gpu_out_of_memory()) return false;
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                        levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, formats[pixels->format].type,
                    pixels->data);
    return !is_new || !gpu_out_of_memory();
}

// The driver's own mipmaps take no account of alpha, and are slow on cards with little raster
// hardware.
static bool fill_mipmap(GLuint texture, Device *device, const Pixels *pixels, PictureUse use,
                        Error *error) {
    GLsizei levels = count_levels(pixels);
    if (levels == 1) return true;
    if (!kernels_require(&device->kernels, (KernelSet){"samplers"}, error)) return false;
    // A shader cannot write to an sRGB texture, so it writes to a view of the same bytes.
    bool is_srgb = pixels->format == PIXELS_SRGB8_ALPHA8;
    GLenum format = is_srgb ? GL_RGBA8 : formats[pixels->format].internal;
    GLuint view = 0;
    if (is_srgb) {
        glGenTextures(1, &view);
        glTextureView(view, GL_TEXTURE_2D, texture, format, 0, (GLuint)levels, 0, 1);
    }
    Program *kernel = kernels_get(&device->kernels, "samplers/mipmap");
    program_uint(kernel, "is_color", use == PICTURE_COLOR);
    program_uint(kernel, "is_srgb", is_srgb);
    int32_t size[2] = {(int32_t)pixels->width, (int32_t)pixels->height};
    for (GLint level = 1; level < levels; level++) {
        program_texture(kernel, "source", texture);
        program_uint(kernel, "source_level", (uint32_t)level - 1);
        program_ints(kernel, "source_size", 2, size);
        for (int c = 0; c < 2; c++) size[c] = MAX(size[c] / 2, 1);
        program_ints(kernel, "size", 2, size);
        glBindImageTexture(0, is_srgb ? view : texture, level, GL_FALSE, 0, GL_WRITE_ONLY, format);
        program_run_image(kernel, (uint32_t)size[0], (uint32_t)size[1]);
    }
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    glDeleteTextures(1, &view);
    return true;
}

// The row or column of the picture at one of the samples along a side of the thumbnail.
static size_t sample_place(size_t sample, uint32_t side) {
    return (2 * sample + 1) * side / ((size_t)2 * THUMBNAIL_SIDE * SAMPLES);
}

static void shrink_pixel(const Pixels *pixels, size_t x, size_t y, uint8_t out[4]) {
    float sums[4] = {0};
    for (size_t i = 0; i < (size_t)SAMPLES * SAMPLES; i++) {
        size_t column = sample_place(x * SAMPLES + i % SAMPLES, pixels->width),
               row = sample_place(y * SAMPLES + i / SAMPLES, pixels->height);
        for (size_t c = 0; c < 4; c++)
            sums[c] += pixels_channel(pixels, 4 * (row * pixels->width + column) + c);
    }
    for (size_t c = 0; c < 4; c++) {
        double mean = sums[c] / (SAMPLES * SAMPLES);
        if (pixels->format == PIXELS_RGBA32F && c < 3) mean = srgb_from_linear(mean);
        out[c] = (uint8_t)lround(255 * fmin(fmax(mean, 0), 1));
    }
}

// A thumbnail is square, whatever the picture's shape. Whoever shows it stretches it back.
bool picture_texture_fill_thumbnail(Texture *texture, const Pixels *pixels, Error *error) {
    uint8_t small[THUMBNAIL_SIDE][THUMBNAIL_SIDE][4];
    for (size_t y = 0; y < THUMBNAIL_SIDE; y++)
        for (size_t x = 0; x < THUMBNAIL_SIDE; x++) shrink_pixel(pixels, x, y, small[y][x]);
    Pixels shrunk = {THUMBNAIL_SIDE, THUMBNAIL_SIDE, PIXELS_RGBA8, small};
    if (upload(&texture->thumbnail, &shrunk, 1)) return true;
    return fail(error, "the GPU has no room for a thumbnail");
}

bool picture_texture_fill(Texture *texture, Device *device, const Pixels *pixels, PictureUse use,
                          Error *error) {
    texture->target = GL_TEXTURE_2D;
    texture->width = pixels->width;
    texture->height = pixels->height;
    if (!upload(&texture->name, pixels, count_levels(pixels)))
        return fail(error, "the GPU has no room for %u by %u pixels", pixels->width,
                    pixels->height);
    return fill_mipmap(texture->name, device, pixels, use, error);
}

bool texture_create_volume(Texture *texture, uint32_t side, Error *error) {
    texture->target = GL_TEXTURE_3D;
    texture->width = texture->height = side;
    glGenTextures(1, &texture->name);
    glBindTexture(GL_TEXTURE_3D, texture->name);
    glTexStorage3D(GL_TEXTURE_3D, 1, GL_RGBA16F, (GLsizei)side, (GLsizei)side, (GLsizei)side);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    static const GLenum axes[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    for (int c = 0; c < 3; c++) glTexParameteri(GL_TEXTURE_3D, axes[c], GL_CLAMP_TO_EDGE);
    if (gpu_out_of_memory()) return fail(error, "the GPU has no room for a distance volume");
    return true;
}

void triangles_free(Triangles *triangles) {
    buffer_destroy(&triangles->corners);
    buffer_destroy(&triangles->vertices);
    *triangles = (Triangles){0};
}
