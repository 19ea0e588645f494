// A field's statistics, and the number of non-finite particles, reduced on the GPU.
#pragma once

#include "sim/store.h"

typedef struct {
    uint32_t width; // Of the field.
    uint32_t finite, non_finite;
    double min[4], max[4], mean[4], mean_square[4]; // NaN if no particle is finite.
} Stats;

// Those four in turn, by the names that users know.
enum { STATS_FIGURES = 4 };
extern const char *const stats_names[STATS_FIGURES];
const double *stats_figure(const Stats *stats, int which);

// Zeroed, it is idle.
typedef struct {
    Buffer results, types;
    Readback readback;
    uint32_t count, width;
} Survey;

// With a null field it only counts. It replaces any survey that is under way.
void survey_start(Survey *survey, Store *store, const Field *field);
// False if none was started, or if it is not finished and `wait` is false.
bool survey_collect(Survey *survey, bool wait, Stats *stats);
void survey_free(Survey *survey);
// All of that at once.
Stats survey_now(Store *store, const Field *field);
