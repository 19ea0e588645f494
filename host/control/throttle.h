// Keeps each job that goes to the GPU short. Left alone, a driver gathers many steps into one job,
// and the kernel resets a card that spends a few seconds on one.
#pragma once

#include "gpu/buffer.h"

// Zeroed, it is ready.
typedef struct {
    GLsync earlier;         // Passed when the job before this one is done.
    uint32_t earlier_steps; // In that job.
    uint32_t steps, limit;  // In this job so far, and at most.
    double since;           // When the GPU was last seen to finish a job.
} Throttle;

// Goes back to one step in a job, since the next steps may be far slower than the last.
void throttle_restart(Throttle *throttle);
// For after queuing a step. Sends the job if it is full, and waits for the one before, so that the
// GPU always has work.
void throttle_count_step(Throttle *throttle);
void throttle_free(Throttle *throttle);
