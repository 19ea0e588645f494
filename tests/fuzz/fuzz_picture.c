#include "fuzz.h"

#include "formats/picture.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size && bytes[0] == 'G') return 0; // A GIF would go to ffmpeg, whatever its name.
    fuzz_put_file("input.png", bytes, size);
    Error error = {0};
    Picture *picture =
        picture_open("input.png", size % 2 ? PICTURE_DATA : PICTURE_COLOR, 256, &error);
    fuzz_check(picture, &error);
    picture_close(picture);
    return 0;
}
