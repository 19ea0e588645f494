// Turns wall-clock time into a whole number of steps.
#pragma once

#include "run/settings.h"

// Zeroed, it starts now.
typedef struct {
    double last;    // When steps were last asked for.
    double owed;    // Steps: less than one, and below zero if the steps are ahead of time.
    double most;    // Steps in one frame. This falls when frames are slow, so the run falls behind
                    // instead.
    double drawing; // Seconds of each frame that taking fewer steps would not save.
    double period;  // Seconds from one frame to the next, smoothed.
    bool may_blend; // Frames can be drawn between steps.
    double lag;     // The part of a step by which the frame is before the latest step.
} Pacer;

// How many steps to take now.
uint64_t pacer_steps(Pacer *pacer, const Settings *settings, bool paused);
