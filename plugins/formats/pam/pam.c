// Writes Netpbm's PAM: a few lines of text, and then the pixels as they are. It is the quickest way
// to hand a picture to another program.
#include <motes/format.h>

static int write_picture(motes_file *file, motes_picture_out *out) {
    int has_alpha = out->format == MOTES_IMAGE_CUTOUT;
    size_t depth = has_alpha ? 4 : 3;
    fprintf(file->stream, "P7\nWIDTH %u\nHEIGHT %u\nDEPTH %zu\nMAXVAL 255\nTUPLTYPE %s\nENDHDR\n",
            out->width, out->height, depth, has_alpha ? "RGB_ALPHA" : "RGB");
    uint8_t packed[1 << 16];
    size_t size = 0;
    for (const uint8_t *row; (row = out->next_row(out));) {
        for (size_t x = 0; x < out->width; x++) {
            memcpy(packed + size, row + 4 * x, 4);
            size += depth;
            if (size + 4 <= sizeof packed) continue;
            fwrite(packed, 1, size, file->stream);
            size = 0;
        }
    }
    fwrite(packed, 1, size, file->stream);
    return 1;
}

MOTES_FORMAT(.extensions = ".pam", .description = "Netpbm, uncompressed",
             .traits = MOTES_FORMAT_WRITES_IN_PARALLEL, .write_picture = write_picture);
