// A field's least, greatest and mean values, and how many rows are not finite, worked out on the
// GPU. No figure depends on the order of the rows.
#pragma once

#include "state/store.h"

// Of the rows in which every field is finite.
typedef struct {
    uint32_t width; // How many components the field has.
    uint32_t finite, non_finite;
    double min[4], max[4], mean[4], mean_square[4]; // NaN if no row is finite.
    double sum[4];
} Statistics;

// The figures of a Statistics in turn, by the names that users know. A log has all but the sum.
enum { STATISTICS_LOGGED = 4, STATISTICS_FIGURES = 5 };
extern const char *const statistics_names[STATISTICS_FIGURES];
const double *statistics_figure(const Statistics *stats, int which);

// Waits for the GPU. With a null field it only counts rows.
Statistics statistics_of(Store *store, const Field *field);

// The same without waiting: start one, and collect it in a later frame. Zeroed, it is idle.
typedef struct {
    Buffer results, exponents;
    Readback readback;
    uint32_t count;
    Type type;
} Measurement;

// Replaces any measurement that is under way.
void measurement_start(Measurement *measurement, Store *store, const Field *field);
// False if none was started, or if it is not finished and `wait` is false.
bool measurement_collect(Measurement *measurement, bool wait, Statistics *stats);
void measurement_free(Measurement *measurement);
