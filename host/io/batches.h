// Hands particles, a few megabytes at a time, to the code that writes them to a file.
#pragma once

#include "base/layout.h"

#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files hold words as memory does");

typedef struct {
    FILE *out;
    const Rows *rows;
    const Word *words;
    uint32_t first, count;
} Batch;

typedef void WriteBatch(const Batch *batch, void *context);

// Calls `write` for each batch in order, on another thread while this one reads the next. It fails
// only if reading does. Once writing has failed, it ends early with the cause in errno.
bool batches_write(FILE *out, Rows *rows, WriteBatch *write, void *context, Error *error);
