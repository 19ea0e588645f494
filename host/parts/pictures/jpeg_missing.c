// Takes the place of jpeg_read.c in a build without libjpeg-turbo.
#include "parts/pictures/bitmap.h"

bool bitmap_read_jpeg(FILE *file, Bitmap *bitmap, Error *error) {
    (void)file;
    return fail_at(error, bitmap->request->path, 0,
                   "this build of motes cannot read JPEG; install libjpeg-turbo and build it "
                   "again, or use a PNG");
}
