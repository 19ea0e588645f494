// Wall-clock time for pacing and measuring.
#pragma once

#include <stdbool.h>
#include <time.h>

// Since an arbitrary start. Never goes back.
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// True at most once in each `period`. `*next` starts at zero.
static inline bool clock_is_due(double *next, double period) {
    double now = clock_seconds();
    if (now < *next) return false;
    *next = now + period;
    return true;
}

static inline void clock_sleep(double seconds) {
    struct timespec span = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    nanosleep(&span, NULL);
}
