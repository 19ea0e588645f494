// Libraries decode the pictures. These are the only parts of their files that motes parses.
#include "fuzz.h"

#include "pictures/tags.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Tags tags = tags_of_png(bytes, size);
    if (tags.exif && tags.exif + tags.exif_size > bytes + size) abort();
    tags_of_heif(bytes, size);
    tags_of_radiance(bytes, size);
    return 0;
}
