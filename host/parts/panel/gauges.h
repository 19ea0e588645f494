// Measures a simulation for the panel, a few times a second, without changing a bit of it.
#pragma once

#include "parts/panel/grid_preview.h"
#include "state/statistics.h"

// Zeroed, it is ready.
typedef struct {
    Readings readings;
    uint64_t frames_drawn; // Counted by the window.
    Measurement sample;
    Readback population;
    uint64_t population_at; // The world's `changes`, when that was last sent for.
    Previewer previewer;
    double sample_time;     // Simulated.
    uint64_t sampled, read; // The world's `changes`, when each was last done.
    double next;            // On the wall clock.
} Gauges;

// Takes the times of a frame that has finished, if there is one.
void gauges_time(Gauges *gauges, Profile *profile);
// `plotted` is FIELD or GRID.FIELD, or null for no plot. True if there is something new to show.
bool gauges_update(Gauges *gauges, const World *world, const char *plotted);
void gauges_free(Gauges *gauges);
