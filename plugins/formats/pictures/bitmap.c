#include "pictures/bitmap.h"

#include "lib/srgb.h"

#include <string.h>

// Gives the result its size and its form.
static bool allocate_pixels(const Bitmap *bitmap) {
    motes_picture_in *picture = bitmap->picture;
    uint32_t width = bitmap->width, height = bitmap->height, format = MOTES_PIXELS_FLOAT;
    if (bitmap->orientation >= 5) SWAP(width, height);
    if (picture->is_data && bitmap->format != BITMAP_RGBE)
        format = bitmap->format == BITMAP_RGBA16 ? MOTES_PIXELS_DATA16 : MOTES_PIXELS_DATA8;
    else if (bitmap->format == BITMAP_RGBA8 && bitmap->gamma == 0)
        format = MOTES_PIXELS_SRGB8;
    return picture->allocate(picture, width, height, format);
}

static size_t bitmap_pixel_size(const Bitmap *bitmap) {
    return bitmap->format == BITMAP_RGBA16 ? 8 : 4;
}

bool bitmap_allocate(Bitmap *bitmap, Error *error) {
    if (!allocate_pixels(bitmap)) return false;
    bitmap->data = calloc(bitmap_pixel_size(bitmap) * bitmap->width, bitmap->height);
    return bitmap->data || fail(error, "there is not enough memory to read it");
}

uint8_t *bitmap_row(const Bitmap *bitmap, uint32_t y) {
    return bitmap->data + bitmap_pixel_size(bitmap) * bitmap->width * y;
}

bool bitmap_fail(bool cut_short, const char *damage, Error *error) {
    if (cut_short) return fail(error, "it is cut short");
    return fail(error, "it is damaged or unsupported: %s", damage);
}

// An unsigned integer of `width` bytes, or 0 if it lies outside the block.
static size_t exif_number(const uint8_t *exif, size_t size, size_t offset, size_t width) {
    if (offset > size || size - offset < width) return 0;
    bool big_endian = exif[0] == 'M';
    size_t number = 0;
    for (size_t i = 0; i < width; i++)
        number = number << 8 | exif[offset + (big_endian ? i : width - 1 - i)];
    return number;
}

// The header points to a count of entries, each of a tag (2 bytes), type (2), count (4) and value.
void bitmap_read_exif(Bitmap *bitmap, const uint8_t *exif, size_t size) {
    enum { ORIENTATION_TAG = 0x112, ENTRY_SIZE = 12, VALUE_OFFSET = 8 };
    size_t list = exif_number(exif, size, 4, 4), count = exif_number(exif, size, list, 2);
    for (size_t entry = list + 2; count--; entry += ENTRY_SIZE) {
        size_t value = exif_number(exif, size, entry + VALUE_OFFSET, 2);
        if (exif_number(exif, size, entry, 2) == ORIENTATION_TAG && value >= 1 && value <= 8)
            bitmap->orientation = (int)value;
    }
}

// Linear light for each level of an 8- or 16-bit colour. The caller frees it.
static float *linear_table(const Bitmap *bitmap) {
    size_t top = bitmap->format == BITMAP_RGBA16 ? UINT16_MAX : UINT8_MAX;
    float *table = memory_new((top + 1) * sizeof *table);
    for (size_t i = 0; i <= top; i++) {
        double level = (double)i / (double)top;
        table[i] = (float)(bitmap->gamma == 0 ? srgb_to_linear(level) : pow(level, bitmap->gamma));
    }
    return table;
}

static void to_floats(BitmapFormat format, const float *linear, const uint8_t *in, float *out) {
    uint16_t levels[4] = {in[0], in[1], in[2], in[3]};
    if (format == BITMAP_RGBE) {
        float scale = levels[3] ? ldexpf(1, levels[3] - 128 - 8) : 0;
        for (int c = 0; c < 3; c++) out[c] = (float)levels[c] * scale;
        out[3] = 1;
        return;
    }
    if (format == BITMAP_RGBA16) memcpy(levels, in, sizeof levels);
    for (int c = 0; c < 3; c++) out[c] = linear[levels[c]];
    out[3] = (float)levels[3] / (format == BITMAP_RGBA16 ? 65535.0F : 255.0F);
}

static bool to_pixels(const Bitmap *bitmap) {
    // Again, since a PNG may give its orientation after its rows.
    if (bitmap->orientation >= 5 && !allocate_pixels(bitmap)) return false;
    const motes_picture_in *pixels = bitmap->picture;
    bool has_floats = pixels->format == MOTES_PIXELS_FLOAT;
    // The orientation says which corner the file starts in, and whether its rows run down or
    // across.
    int orientation = bitmap->orientation;
    bool starts_right = orientation % 4 >= 2, starts_top = (orientation - 1) % 4 < 2;
    size_t in_size = bitmap_pixel_size(bitmap), out_size = has_floats ? 4 * sizeof(float) : in_size;
    size_t x_stride = in_size, y_stride = in_size * bitmap->width;
    if (orientation >= 5) SWAP(x_stride, y_stride);

    float *linear = has_floats ? linear_table(bitmap) : NULL;
    void *out = pixels->pixels;
    for (size_t y = 0; y < pixels->height; y++) {
        const uint8_t *row = bitmap->data + (starts_top ? pixels->height - 1 - y : y) * y_stride;
        for (size_t x = 0; x < pixels->width; x++, out = (char *)out + out_size) {
            const uint8_t *in = row + (starts_right ? pixels->width - 1 - x : x) * x_stride;
            if (linear)
                to_floats(bitmap->format, linear, in, out);
            else
                memcpy(out, in, out_size);
        }
    }
    free(linear);
    return true;
}

int bitmap_open(BitmapReader *read, motes_file *file, motes_picture_in *picture) {
    Bitmap bitmap = {.picture = picture, .orientation = 1};
    Error error = {0};
    bool ok = read(file->stream, &bitmap, &error) && to_pixels(&bitmap);
    free(bitmap.data);
    return bridge_report(file, ok, &error);
}
