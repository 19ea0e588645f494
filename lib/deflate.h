// Quick compression, by ISA-L. The same input gives the same bytes in every run.
#pragma once

#include <stdint.h>

typedef enum {
    DEFLATE_PIECE,      // Raw, and ending on a whole byte, so that another piece can follow.
    DEFLATE_LAST_PIECE, // Raw.
    DEFLATE_ZLIB,       // A whole zlib stream.
} DeflateForm;

// Returns how many bytes it wrote, or 0 if there was no room for them all.
uint32_t deflate_bytes(const uint8_t *in, uint32_t size, DeflateForm form, uint8_t *out,
                       uint32_t room);
