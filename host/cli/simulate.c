// A simulation from its start to its end. Every ending that motes can catch passes through here.
#include "base/heap.h"
#include "base/new_file.h"
#include "behaviour/guarded_call.h"
#include "cli/cli.h"
#include "cli/ending.h"

#include <unistd.h>

// Leaves out the tidying up, which could wait for ever on a display, a GPU or a thread that has
// gone.
static _Noreturn void exit_at_once(const Session *session, bool ok, const Error *error) {
    messages_error(&session->messages, error);
    fflush(stdout);
    file_remove_unfinished();
    _exit(ok ? EXIT_SUCCESS : EXIT_FAILURE);
}

// The particles are gone, so all that is left to do is to finish the files that are under way.
static void end_without_gpu(void *context) {
    Session *session = context;
    const char *way_back = session->way_back;
    Error error = {0};
    fail(&error,
         "the GPU was reset, and the particles are lost; if one step took seconds, use fewer%s%s",
         way_back ? "; " : "", way_back ? way_back : "");
    session->has_lost_gpu = true;
    session_close(session, &error);
    exit_at_once(session, false, &error);
}

static bool play(Session *session, Error *error) {
    bool headless = session->options->gpu.headless;
    if (!headless) ending_watch_display(session->shared.device->gpu);
    bool complete = headless ? headless_play(session, error) : window_play(session, error);

    const Script *script = &session->script;
    error_merge(error, &script->failure);
    bool ok = session_stop(session, complete && !script->is_cut_short, error);
    if (!session_close(session, error) || script->failure.count) ok = false;
    if (ending_display_is_lost()) ok = fail(error, "the connection to the display was lost");
    if (heap_is_abandoned()) ok = fail(error, "a plugin corrupted the heap, so motes cannot go on");
    if (ending_display_is_lost() || plugin_code_was_stopped()) exit_at_once(session, ok, error);
    return ok;
}

bool simulate(Options *options, Error *error) {
    Session session;
    session_init(&session, options, stderr);
    bool ok = session_connect(&session, error);
    if (ok) ok = session_open(&session, error);
    if (ok) {
        ending_catch_signals();
        hooks_report_slow_to(&session.messages);
        readback_on_loss(end_without_gpu, &session);
        ok = play(&session, error);
        readback_on_loss(NULL, NULL);
        hooks_report_slow_to(NULL);
    }
    session_free(&session);
    return ok;
}
