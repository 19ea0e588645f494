// Reads particles a few megabytes at a time, for the code that writes them to a file.
#pragma once

#include "base/layout.h"

#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files hold words as memory does");

// Set `rows` and `out`, then call batches_next until it returns false, which frees the batch.
typedef struct {
    Rows *rows;
    FILE *out; // Reading ends early once writing to this has failed.
    Word *words;
    uint32_t first, count;
    bool failed; // Reading failed, and the error says why.
} Batches;

bool batches_next(Batches *batches, Error *error);
