#include "pictures/tags.h"

#include "lib/memory.h"
#include "lib/text.h"

#include <math.h>
#include <stdio.h>
#include <zlib.h>

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// After the signature, each chunk is its length, its name, its data and a checksum.
Tags tags_of_png(const uint8_t *bytes, size_t size) {
    Tags tags = {0};
    bool has_profile = false;
    for (size_t at = 8, length; at + 12 <= size; at += 12 + length) {
        const uint8_t *data = bytes + at + 8;
        char name[5] = "";
        memcpy(name, data - 4, 4);
        length = big_endian(data - 8);
        if (string_is(name, "IEND")) break;
        if (length > size - at - 12) return (Tags){.problem = "it is cut short"};
        // libvips drops these in silence if they are damaged, which would change the picture.
        if (strstr("tRNS gAMA iCCP cICP eXIf acTL", name) &&
            crc32_z(0, data - 4, length + 4) != big_endian(data + length))
            return (Tags){.problem = "it is damaged: a checksum is wrong"};

        if (string_is(name, "sRGB") || string_is(name, "iCCP")) has_profile = true;
        if (string_is(name, "acTL") && length == 8) tags.is_video = big_endian(data) > 1;
        if (string_is(name, "gAMA") && length == 4 && big_endian(data))
            tags.gamma = 1e5 / big_endian(data);
        if (string_is(name, "cICP") && length == 4) {
            tags.primaries = data[0];
            tags.transfer = data[1];
        }
        if (string_is(name, "eXIf")) { // libvips misses one that follows the pixels.
            tags.exif = data;
            tags.exif_size = length;
        }
    }
    // Programs write a gamma of 2.2 to mean sRGB, and a profile overrides the gamma.
    if (has_profile || tags.transfer || fabs(tags.gamma - 2.2) < 0.05) tags.gamma = 0;
    return tags;
}

Tags tags_of_heif(const uint8_t *bytes, size_t size) {
    const uint8_t *box = memmem(bytes, size, "colrnclx", 8);
    if (!box || bytes + size - box < 12) return (Tags){0};
    return (Tags){.primaries = box[9], .transfer = box[11]};
}

// After a blank line, one such as "-Y 480 +X 640" gives the direction of the rows and the columns.
Tags tags_of_radiance(const uint8_t *bytes, size_t size) {
    static const char *const orientations[] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                               "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    const uint8_t *end = memmem(bytes, size, "\n\n", 2);
    if (!end) return (Tags){0};
    if (memmem(bytes, (size_t)(end - bytes), "_rle_xyze", 9))
        return (Tags){.problem = "its colours are XYZ; convert it to RGB"};
    char line[64] = "", axes[5] = "";
    memcpy(line, end, MIN((size_t)(bytes + size - end), sizeof line - 1));
    if (sscanf(line, " %2c %*s %2c", axes, axes + 2) != 2) return (Tags){0};
    for (size_t i = 0; i < COUNT_OF(orientations); i++)
        if (string_is(axes, orientations[i])) return (Tags){.orientation = (int)i + 1};
    return (Tags){0};
}
