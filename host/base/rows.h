// The form in which particles pass between files and the GPU: rows of 32-bit words, in id order.
#pragma once

#include "lib/error.h"
#include "lib/layout.h"

#include <stdio.h>

// Where a word of one layout comes from in another.
typedef struct {
    int32_t word; // The first of the component that it comes from, or -1 if there is none.
    Scalar from, to;
    uint32_t half; // 1 for the second word of a double.
} WordSource;

// The rule by which state carries over: same name, same component. A field that becomes an array
// is its first item, and the other way round. Fills `to->words` entries.
void layout_match(const Layout *to, const Layout *from, WordSource *sources);

// Rows from a file with empty cells end in uint fields, of which this is the first. Bit w of those
// is set if word w of the row holds no value.
#define FIELD_GAPS "motes_gaps"

// Particles to be read once, in order, a batch at a time.
typedef struct Rows {
    Layout layout;
    uint32_t count;
    // Fills `out` with rows `first` to `first + count - 1`. Each call starts where the last ended.
    bool (*read)(struct Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error);
    void *context;
    uint32_t *ids;  // Of each row, if there are gaps among them. Otherwise null.
    uint32_t batch; // How many to read at once, or 0 for as many as rows_batch says.
} Rows;

static inline uint32_t rows_id(const Rows *rows, uint32_t row) {
    return rows->ids ? rows->ids[row] : row;
}

// How many rows to read at once: a few megabytes.
uint32_t rows_batch(const Layout *layout);
uint32_t rows_at_once(const Rows *rows);

// Reads rows a few megabytes at a time, for the code that writes them to a file. Set `rows` and
// `out`, then call batches_next until it returns false, which frees the batch.
typedef struct {
    Rows *rows;
    FILE *out; // Reading ends early once writing to this has failed.
    Word *words;
    uint32_t first, count;
    bool failed; // Reading failed, and the error says why.
} Batches;

bool batches_next(Batches *batches, Error *error);
