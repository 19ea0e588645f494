#include "app/loops.h"
#include "base/clock.h"
#include "base/path.h"

#include <math.h>
#include <unistd.h>

static void show_progress(uint64_t done, uint64_t total, double seconds) {
    long left = lround(seconds * (double)(total - done) / (double)done);
    fprintf(stderr, "\r\033[Kstep %ju of %ju (%.0f%%), %ld:%02ld left", (uintmax_t)done,
            (uintmax_t)total, 100 * (double)done / (double)total, left / 60, left % 60);
}

// Trails are made of earlier frames, so a still picture needs the last few to have been drawn.
static uint64_t steps_with_trails(const Session *session, const Options *options) {
    bool picture = false;
    array_each (path, &options->outputs.saves) picture |= path_has_extension(*path, ".png");
    double seconds = picture && !options->outputs.record
                         ? 2.5 * settings_number(&session->settings, "render.trails")
                         : 0;
    return (uint64_t)fmin(seconds / session->sim.world.inputs.dt, 1e15);
}

static bool run_steps(Session *session, Remote *remote, const Options *options, Error *error) {
    uint64_t total = options->steps, done = 0, batch = 1;
    uint64_t unseen = total - MIN(total, steps_with_trails(session, options));
    uint64_t frame = (uint64_t)CLAMP(settings_number(&session->settings, "simulation.speed") / 60 /
                                         session->sim.world.inputs.dt,
                                     1, 1e6);
    double start = clock_seconds(), shown = start + 1;
    bool ok = true, showing = false;
    while (ok && done < total && !session_interrupted) {
        remote_serve(remote, session, session->paused ? 0.01 : 0, false);
        if (session->paused) continue;
        double before = clock_seconds();
        uint64_t steps = done < unseen ? MIN(batch, unseen - done) : MIN(frame, total - done);
        ok = session_advance(session, steps, true, error);
        if ((done += steps) > unseen) ok = ok && session_draw(session, 0, 0, DRAW_FOR_FILE, error);
        double now = clock_seconds();
        if (now - before < 0.05 && steps == batch) batch *= 2;
        if (now < shown || !isatty(STDERR_FILENO)) continue;
        show_progress(done, total, now - start);
        shown = now + 0.2;
        showing = true;
    }
    if (showing) fputs("\r\033[K", stderr);
    if (!ok || !session_interrupted) return ok;
    return fail(error, "interrupted at step %ju", (uintmax_t)session->sim.world.step);
}

// With no end given: in real time if a controller is playing it, and otherwise flat out.
static bool run_until_interrupted(Session *session, Remote *remote, Error *error) {
    Pacer pacer = {0};
    while (!session_interrupted) {
        remote_serve(remote, session, remote->osc ? 0.002 : 0, false);
        session_poll(session, false);
        if (!session_advance(session, remote->osc ? pacer_steps(&pacer, session) : 1, true, error))
            return false;
    }
    return true;
}

bool headless_run(Session *session, Remote *remote, const Options *options, Error *error) {
    Request request = request_of(options);
    if (!session_open(session, &request, error) || !outputs_open(session, &options->outputs, error))
        return false;
    session->paused = options->paused && (options->commands || options->osc);
    if (options->has_steps) return run_steps(session, remote, options, error);
    if (!options->commands)
        return !(options->osc || options->outputs.record || options->outputs.log) ||
               run_until_interrupted(session, remote, error);
    while (!remote->ended && !session->quit && !session_interrupted)
        if (!remote_serve(remote, session, 0.02, true)) session_poll(session, false);
    return true;
}
