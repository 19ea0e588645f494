#include "parts/panel/thumbnails.h"

#include "base/new_file.h"
#include "behaviour/locate.h"
#include "lib/path.h"

#include <png.h>
#include <xxhash.h>

enum { PIXELS = THUMBNAIL_WIDTH * THUMBNAIL_HEIGHT };

bool thumbnails_is_bundled(const char *path) {
    char *examples = locate_data("examples"), *config = locate_data("config");
    bool is_bundled = locate_is_bundled_plugin(path) || path_is_inside(path, examples) ||
                      path_is_inside(path, config);
    free(config);
    free(examples);
    return is_bundled;
}

// Null if the user has no cache. The caller frees it.
static char *file_of(const char *path) {
    bool is_bundled = thumbnails_is_bundled(path);
    char *stem = path_stem(path), *real = path_real(path);
    char *name = is_bundled ? string_format("config/pictures/%s.png", stem)
                            : string_format("pictures/%016jx.png",
                                            (uintmax_t)XXH3_64bits(real, strlen(real)));
    char *file = is_bundled ? locate_data(name) : path_of_user("XDG_CACHE_HOME", ".cache", name);
    free(name);
    free(real);
    free(stem);
    return file;
}

GLuint thumbnails_load(const char *path) {
    char *file = file_of(path);
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t *pixels = memory_new(4 * (size_t)PIXELS);
    bool ok = file && png_image_begin_read_from_file(&image, file) &&
              image.width == THUMBNAIL_WIDTH && image.height == THUMBNAIL_HEIGHT;
    image.format = PNG_FORMAT_RGBA;
    GLuint texture = 0;
    if (ok && png_image_finish_read(&image, NULL, pixels, 0, NULL)) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, pixels);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    png_image_free(&image);
    free(pixels);
    free(file);
    return texture;
}

// Each pixel is the mean of a few samples of the picture, which has four bytes to a pixel.
static void shrink(const uint8_t *from, uint32_t width, uint32_t height, uint8_t *to) {
    enum { SIDE = 4 };
    double scale = MIN((double)width / THUMBNAIL_WIDTH, (double)height / THUMBNAIL_HEIGHT);
    double left = 0.5 * (width - scale * THUMBNAIL_WIDTH),
           top = 0.5 * (height - scale * THUMBNAIL_HEIGHT);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        int sums[3] = {0};
        for (int sample = 0; sample < SIDE * SIDE; sample++) {
            int across = SIDE * (pixel % THUMBNAIL_WIDTH) + sample % SIDE;
            int down = SIDE * (pixel / THUMBNAIL_WIDTH) + sample / SIDE;
            size_t x = (size_t)(left + scale * across / SIDE),
                   y = (size_t)(top + scale * down / SIDE);
            for (size_t c = 0; c < 3; c++) sums[c] += from[4 * (y * width + x) + c];
        }
        for (int c = 0; c < 3; c++) *to++ = (uint8_t)(sums[c] / (SIDE * SIDE));
    }
}

void thumbnails_take(const char *path, const DrawnPicture *picture) {
    char *file = picture->texture && !thumbnails_is_bundled(path) ? file_of(path) : NULL;
    if (file && file_make_folders(file, &(Error){0})) {
        uint8_t *whole = memory_new(4 * (size_t)picture->width * picture->height);
        uint8_t *small = memory_new(3 * (size_t)PIXELS);
        drawn_picture_read(picture, 0, picture->height, whole);
        shrink(whole, picture->width, picture->height, small);
        png_image image = {.version = PNG_IMAGE_VERSION,
                           .width = THUMBNAIL_WIDTH,
                           .height = THUMBNAIL_HEIGHT,
                           .format = PNG_FORMAT_RGB,
                           .flags = PNG_IMAGE_FLAG_FAST};
        png_image_write_to_file(&image, file, 0, small, 0, NULL);
        free(small);
        free(whole);
    }
    free(file);
}
