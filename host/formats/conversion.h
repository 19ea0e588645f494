// Turns rows of whatever fields a reader gives into rows of the fields that are wanted.
#pragma once

#include "formats/rows.h"

// One component, on its way from a given row to a wanted one.
typedef struct {
    const Field *from, *to;
    uint32_t from_component, to_component;
} ComponentMove;

// It must stay where it is. Zero it, and fill `given`.
typedef struct {
    Layout given;
    ARRAY(ComponentMove) moves;
    bool is_needed; // Otherwise the given rows can be used as they are.
    bool has_tiny;  // Some value was too small for a float.
    uint32_t words; // In a wanted row.
} Conversion;

// Sets the layout of `file`, and adds to its unused columns. Any `columns` of the options name the
// given components, in order.
bool conversion_plan(Conversion *conversion, PointFile *file, const Layout *wanted,
                     const PointOptions *options, Error *error);
// Fails, with no place, at a value that its field cannot hold. `first` is for the message.
bool conversion_apply(Conversion *conversion, PointFile *file, const Word *in, uint32_t first,
                      uint32_t count, Word *out, Error *error);
void conversion_free(Conversion *conversion);
