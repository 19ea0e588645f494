// Shrinks a field of a table to something that the panel can show, without waiting for the GPU.
#pragma once

#include "parts/panel/readings.h"
#include "step/world.h"

// Zeroed, it is idle.
typedef struct {
    Buffer means;
    Readback readback;
    Preview coming; // All but its values.
} Previewer;

// Replaces any preview that is under way. The table has more than one cell.
void previewer_start(Previewer *previewer, Device *device, const Table *table, const Field *field);
// False, and `preview` is as it was, unless one has arrived.
bool previewer_collect(Previewer *previewer, Preview *preview);
void previewer_free(Previewer *previewer, Preview *preview);
