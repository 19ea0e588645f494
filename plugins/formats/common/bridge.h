// Joins the bundled formats, which report through an Error and describe rows by a Layout, to
// motes/format.h.
#pragma once

#include "lib/error.h"
#include "lib/layout.h"

#include <motes/format.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files hold words as memory does");

// Passes the error's problems on to the host, and returns `ok`, as a hook should.
int bridge_report(motes_file *file, bool ok, const Error *error);
void bridge_layout(const motes_row_field *fields, uint32_t count, Layout *layout);

// Goes through the rows that are to be written. Set `out`, and zero the rest.
typedef struct {
    motes_rows_out *out;
    const Word *words;
    uint32_t first, count;
} Batches;

// False at the end.
bool batches_next(Batches *batches);

static inline uint32_t rows_id(const motes_rows_out *rows, uint32_t row) {
    return rows->ids ? rows->ids[row] : row;
}
