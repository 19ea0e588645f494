// How far a long run has got, and the time left, shown when standard error is a terminal.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Zeroed, it shows nothing.
typedef struct {
    uint64_t done, total;
    double start, next; // When it began, and when it is next shown.
    bool showing;
} Progress;

Progress progress_begin(uint64_t steps);
void progress_step(Progress *progress);
// Clears its line.
void progress_end(Progress *progress);
