// Numbered saves, such as out/%05d.vtp, which are written every so many steps.
#pragma once

#include "control/service.h"

// Whether the present step is one of those that --every picks.
bool series_step_is_due(const Session *session);

// The rest is in paraview_index.c, and needs the part `vtk`.

typedef struct {
    uint64_t number;
    double time;
} SeriesEntry;

// Whether an index can name files of this pattern.
bool series_check_index(const char *pattern, Error *error);
// Writes the .pvd index beside the files: out/run_%05d.vtp gets out/run.pvd.
bool series_save_index(const char *pattern, const SeriesEntry *entries, size_t count, Error *error);
