// Still pictures, for parameters.
#include "formats/formats.h"
#include "parts/pictures/bitmap.h"

static void close_picture(Picture *picture) {
    free(picture->pixels.data);
    free(picture);
}

static Picture *open_with(BitmapReader *read, FILE *file, const PictureRequest *request,
                          Error *error) {
    Bitmap bitmap = {.request = request, .orientation = 1};
    Picture picture = {.close = close_picture};
    bool ok = read(file, &bitmap, error) && bitmap_to_pixels(&bitmap, &picture.pixels, error);
    free(bitmap.data);
    if (!ok) return NULL;
    fclose(file);
    return memory_copy(&picture, sizeof picture);
}

static Picture *open_png(FILE *file, const PictureRequest *request, Error *error) {
    return open_with(bitmap_read_png, file, request, error);
}

static Picture *open_jpeg(FILE *file, const PictureRequest *request, Error *error) {
    return open_with(bitmap_read_jpeg, file, request, error);
}

static Picture *open_hdr(FILE *file, const PictureRequest *request, Error *error) {
    return open_with(bitmap_read_hdr, file, request, error);
}

static const Format rows[] = {
    {".png", .open_picture = open_png, .signature = "\x89PNG", .title = "PNG"},
    {".jpg", .open_picture = open_jpeg, .signature = "\xFF\xD8\xFF", .title = "JPEG"},
    {".jpeg", .open_picture = open_jpeg},
    {".hdr", .open_picture = open_hdr, .signature = "#?", .title = "Radiance HDR"},
    {0},
};

const Formats pictures_formats = {rows};
