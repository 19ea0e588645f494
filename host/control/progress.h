// How far a long run has got, and the time left, shown on a terminal.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Zeroed, it shows nothing.
typedef struct {
    FILE *stream;
    uint64_t done, total;
    double start, next; // When it began, and when it is next shown.
    bool showing;
} Progress;

// Progress is shown only if the stream is a terminal.
Progress progress_begin(uint64_t steps, FILE *stream);
void progress_step(Progress *progress);
// Clears the line that it was shown on.
void progress_end(Progress *progress);
