// Numbered saves, such as out/%05d.vtp, which are written every so many steps.
#pragma once

#include "control/service.h"

// Whether the present step is one of those that --every picks.
bool series_step_is_due(const Session *session);

typedef struct {
    uint64_t number;
    double time;
} SeriesEntry;

// Writes the index beside the files, if their format has one: out/run_%05d.vtp gets out/run.pvd.
bool series_save_index(const char *pattern, bool of_cells, const SeriesEntry *entries, size_t count,
                       Error *error);
