#include "cli/pacer.h"

#include "lib/clock.h"

#include <math.h>

// Frames that take longer, drawing aside, give up on keeping time, to keep the window alive.
static const double SLOW_FRAME = 1.0 / 20;
// A recording draws after each step, and would otherwise excuse frames of any length.
static const double MOST_DRAWING = 0.25;

// Frames that nearly keep time with steps are shown on them, which is free. With many steps in each
// frame, one more or fewer does not show.
static bool falls_between_steps(double steps_each) {
    return steps_each < 8 && fabs(steps_each - round(steps_each)) > 0.05 * steps_each;
}

uint64_t pacer_steps(Pacer *pacer, const Settings *settings, bool paused) {
    double now = clock_seconds(), elapsed = pacer->last > 0 ? now - pacer->last : 0;
    pacer->last = paused ? 0 : now;
    if (paused) return 0;
    double rate = settings->simulation.speed / settings->simulation.dt;
    pacer->owed += elapsed * rate;
    // One late frame must not count for much.
    pacer->period +=
        pacer->period > 0 ? 0.05 * (fmin(elapsed, 1.5 * pacer->period) - pacer->period) : elapsed;
    bool blends = pacer->may_blend && falls_between_steps(pacer->period * rate);
    // Rounding, not flooring, keeps one step to each frame when their rates are nearly equal.
    double wanted = fmax(blends ? ceil(pacer->owed) : floor(pacer->owed + 0.25), 0);
    double busy = elapsed - fmin(pacer->drawing, MOST_DRAWING);
    if (busy > SLOW_FRAME)
        pacer->most *= fmax(0.9 * SLOW_FRAME / busy, 0.25);
    else if (wanted > pacer->most)
        pacer->most = 1.25 * pacer->most + 0.25;
    pacer->most = fmax(pacer->most, 1);
    pacer->owed -= wanted;
    pacer->lag = blends && wanted <= pacer->most ? -pacer->owed : 0;
    return (uint64_t)fmin(wanted, pacer->most);
}
