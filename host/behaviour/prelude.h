// The host's side of a behaviour's programs, from shaders/kernel/. It comes in parts, because the
// driver takes time even over code that a program does not use.
#pragma once

#include "glsl/source.h"

typedef enum {
    PART_BASE,
    PART_PRINT,
    PART_BIRTHS,
    PART_NEIGHBOURS,
    PART_GRIDS,
    PART_GRID,
    PART_STEP,
    PART_FUSED,
    PART_DRAW,
    PART_SHAPES,
    PART_NO_SHAPES,
    PART_SHADE_CELLS,
    PART_POST,
    PART_ENTRY,
    PART_COUNT
} Part;

typedef struct {
    int references;
    Source parts[PART_COUNT];
    Watch watch;
    Pairs driver_macros; // For driver_defines. They are here because reloads share a prelude.
} Prelude;

// Shares `running`, which may be null, if its files are unchanged. The files join `watch`.
Prelude *prelude_load(const char *library, Prelude *running, Watch *watch, Error *error);
void prelude_release(Prelude *prelude);
