// Measures a simulation for the panel, a few times a second, without changing a bit of it.
#pragma once

#include "sim/sim.h"
#include "sim/survey.h"
#include "ui/readings.h"

// Zeroed, it is ready.
typedef struct {
    Readings readings;
    uint64_t frames_drawn; // Counted by the window.
    Survey survey;
    double survey_time;      // Simulated.
    uint64_t surveyed, read; // The simulation's `changes`, when each was last done.
    double next;             // On the wall clock.
} Gauges;

// Takes the times of a frame that has finished, if there is one.
void gauges_time(Gauges *gauges, Profile *profile);
// `plotted` names a field, or is null for no plot. True if there is something new to show.
bool gauges_update(Gauges *gauges, Sim *sim, const Prints *prints, const char *plotted);
void gauges_free(Gauges *gauges);
