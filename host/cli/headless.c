// The loops of a run with no window: by steps, by commands, or in real time for live input.
#include "base/interrupt.h"
#include "cli/cli.h"
#include "cli/pacer.h"

static bool play_steps(Session *session, Error *error) {
    if (!session_advance(session, session->options->steps, true, error)) return false;
    return !interrupted || session_fail_interrupted(session, error);
}

// With no --steps, Ctrl-C is the proper end.
static bool play_live(Session *session, Error *error) {
    const Options *options = session->options;
    if (!options->has_steps) messages_notice(&session->messages, "running until Ctrl-C");
    Pacer pacer = {0};
    uint64_t left = options->has_steps ? options->steps : UINT64_MAX;
    while (left && !interrupted && !session->quit) {
        script_serve(session, 0.002, false);
        session_poll(session, false);
        uint64_t steps =
            pacer_steps(&pacer, &session->layer->setup.settings, session->shared.paused);
        steps = MIN(steps, left);
        if (!session_advance(session, steps, true, error)) return false;
        left -= steps;
    }
    if (options->has_steps && interrupted) return session_fail_interrupted(session, error);
    return true;
}

static bool play_script(Session *session, Error *error) {
    Script *script = &session->script;
    while (!script->ended && !session->quit && !interrupted)
        if (!script_serve(session, 0.02, true)) session_poll(session, false);
    if (script->is_file && !script->is_replay && script->failed_step_line && !interrupted)
        fail_at(&script->failure, script->name, script->failed_step_line,
                "the script did not take all of its last steps");
    if (script->reply_errno)
        return fail(error, "cannot write replies: %s", strerror(script->reply_errno));
    return !interrupted || session_fail_interrupted(session, error);
}

bool headless_play(Session *session, Error *error) {
    const Options *options = session->options;
    Request request = options_request(options);
    session->layer->cannot_rewind = options->is_batch;
    session->is_as_asked = true;
    if (!layer_open(session->layer, &request, error) || !session_start(session, error))
        return false;
    if (options->commands) return play_script(session, error);
    if (session->is_live) return play_live(session, error);
    return play_steps(session, error);
}
