// The loops of a run with no window: by steps, by commands, or in real time for a controller.
#include "base/interrupt.h"
#include "cli/loops.h"
#include "cli/pacer.h"
#include "parts/sound/source.h"

static bool run_steps(Controls *controls, const Options *options, Error *error) {
    bool ok = controls_advance(controls, options->steps, true, error);
    return ok && (!interrupted || controls_fail_interrupted(controls, error));
}

// A controller or a microphone is played in real time. With no --steps, Ctrl-C is the proper end.
static bool run_controlled(Controls *controls, Remote *remote, const Options *options,
                           Error *error) {
    const Run *run = controls->run;
    if (!options->has_steps) messages_notice(run->messages, "running until Ctrl-C");
    Pacer pacer = {0};
    for (uint64_t left = options->has_steps ? options->steps : UINT64_MAX; left && !interrupted;) {
        remote_serve(remote, controls, 0.002, false);
        controls_poll(controls, false);
        uint64_t steps = pacer_steps(&pacer, &run->setup.settings, run->shared->paused);
        steps = MIN(steps, left);
        if (!controls_advance(controls, steps, true, error)) return false;
        left -= steps;
    }
    return !options->has_steps || !interrupted || controls_fail_interrupted(controls, error);
}

static bool run_commands(Controls *controls, Remote *remote, Error *error) {
    while (!remote->ended && !controls->quit && !interrupted)
        if (!remote_serve(remote, controls, 0.02, true)) controls_poll(controls, false);
    if (remote->is_script && !remote->is_replay && remote->failed_step_line && !interrupted)
        fail_at(&remote->failure, remote->name, remote->failed_step_line,
                "the script did not take all of its last steps");
    if (remote->reply_errno)
        return fail(error, "cannot write replies: %s", strerror(remote->reply_errno));
    return !interrupted || controls_fail_interrupted(controls, error);
}

bool headless_run(Controls *controls, Remote *remote, const Options *options, Error *error) {
    Request request = options_request(options);
    controls->run->cannot_rewind = options->outputs.is_batch;
    if (!run_open(controls->run, &request, error) ||
        !controls_open_files(controls, &options->outputs, options->resume ? NULL : &request,
                             options->steps, error))
        return false;
    controls->run->shared->paused = options->paused;
    if (options->commands) return run_commands(controls, remote, error);
    // A microphone that only the config file names must not keep a conversion running for ever.
    bool hears = source_is_live(controls->listener.source) &&
                 (options->has_steps || pairs_get(&options->flags, KEY_AUDIO));
    if (options->osc || options->midi || hears)
        return run_controlled(controls, remote, options, error);
    return run_steps(controls, options, error);
}
