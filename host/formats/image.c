#include "formats/image.h"

#include "behaviour/guarded_call.h"
#include "formats/format_file.h"

_Static_assert((int)IMAGE_CUTOUT == MOTES_IMAGE_CUTOUT && (int)IMAGE_LINEAR == MOTES_IMAGE_LINEAR,
               "a format's pixels are the host's");

enum { BAND_PIXELS = 1 << 21 };

typedef struct {
    motes_picture_out out; // First, so that the plugin's pointer leads back here.
    const Format *format;
    const Image *image;
    uint32_t row, band_rows;
    uint8_t *band;
} Writer;

static bool is_linear(const Format *format) {
    return format && format->info.traits & MOTES_FORMAT_IS_LINEAR;
}

ImageFormat image_format(const char *path, bool alpha) {
    if (is_linear(formats_find(JOB_SAVE_PICTURE, path))) return IMAGE_LINEAR;
    return alpha ? IMAGE_CUTOUT : IMAGE_OPAQUE;
}

static void prepare_row(void *context) {
    Writer *writer = context;
    const Image *image = writer->image;
    if (!image->pixels && writer->row % writer->band_rows == 0)
        image->read_band(image->context, writer->row,
                         MIN(writer->band_rows, image->height - writer->row), writer->band);
}

static const void *next_row(motes_picture_out *out) {
    Writer *writer = (Writer *)out;
    const Image *image = writer->image;
    size_t stride = image->width * pixel_size(image->format);
    if (writer->row == image->height) return NULL;
    if (format_writes_in_parallel(writer->format))
        prepare_row(writer);
    else
        guarded_call_host(prepare_row, writer);
    if (image->pixels) return image->pixels + stride * writer->row++;
    return writer->band + stride * (writer->row++ % writer->band_rows);
}

bool image_save(const char *path, const Image *image, Error *error) {
    const Format *format = formats_require(JOB_SAVE_PICTURE, path, error);
    return format && image_save_as(format, path, image, error);
}

bool image_save_as(const Format *format, const char *path, const Image *image, Error *error) {
    if (is_linear(format) != (image->format == IMAGE_LINEAR))
        return fail_at(error, path, 0, "this kind of file cannot hold such pixels");
    Writer writer = {
        {sizeof writer.out, image->width, image->height, image->format, next_row}, format, image};
    if (!image->pixels) {
        writer.band_rows = CLAMP(BAND_PIXELS / image->width, 1, image->height);
        writer.band = memory_new(pixel_size(image->format) * image->width * writer.band_rows);
    }
    FormatFile file;
    bool ok = format_file_write(&file, format, path, error) &&
              format_file_call(&file, &(FormatCall){FORMAT_WRITE_PICTURE, &writer.out}, error) &&
              !file.failures;
    if (ok && writer.row < image->height && !ferror(file.api.stream))
        ok = format_file_fail_short(&file, error);
    free(writer.band);
    return format_file_close(&file, ok, error);
}
