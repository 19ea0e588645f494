#include "control/progress.h"

#include "lib/clock.h"

#include <math.h>
#include <unistd.h>

Progress progress_begin(uint64_t steps, FILE *stream) {
    double now = clock_seconds();
    return (Progress){.stream = stream,
                      .total = isatty(fileno(stream)) ? steps : 0,
                      .start = now,
                      .next = now + 1};
}

void progress_step(Progress *progress) {
    if (++progress->done >= progress->total) return;
    double now = clock_seconds(), part = (double)progress->done / (double)progress->total;
    if (now < progress->next) return;
    long left = lround((now - progress->start) * (1 - part) / part);
    // The cursor goes back to the start, so that a message is not joined on.
    fprintf(progress->stream, "\033[Kstep %ju of %ju (%.0f%%), %ld:%02ld left\r",
            (uintmax_t)progress->done, (uintmax_t)progress->total, floor(100 * part), left / 60,
            left % 60);
    progress->next = now + 0.2;
    progress->showing = true;
}

void progress_end(Progress *progress) {
    if (progress->showing) fputs("\033[K", progress->stream);
    *progress = (Progress){0};
}
