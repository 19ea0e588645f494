// Measures a simulation for the panel, a few times a second, without changing a bit of it.
#pragma once

#include "parts/panel/preview.h"
#include "state/statistics.h"

// Set `readings.watched` to -1, and zero the rest.
typedef struct {
    Readings readings;
    Measurement sample;
    Readback population;
    uint64_t population_at; // The world's `changes`, when that was last sent for.
    Previewer previewer;
    double sample_time;     // Simulated.
    uint64_t sampled, read; // The world's `changes`, when each was last done.
    double next;            // On the wall clock.
} Gauges;

void gauges_add_frame(Gauges *gauges, const FrameTime *time);
// `plotted` is FIELD or TABLE.FIELD, or null for no plot. True if there is something new to show.
bool gauges_update(Gauges *gauges, const World *world, const char *plotted);
void gauges_free(Gauges *gauges);
