#include "cli/simulate.h"

#include "base/file.h"
#include "behaviour/guarded_call.h"
#include "cli/ending.h"
#include "cli/loops.h"
#include "parts/autosave/autosave_folder.h"
#include "parts/journal/replay.h"

#include <unistd.h>

// Leaves out the tidying up, which could wait for ever on a display, a GPU or a thread that has
// gone.
static _Noreturn void exit_at_once(const Controls *controls, bool ok, const Error *error) {
    messages_error(controls->run->messages, error);
    fflush(stdout);
    file_remove_unfinished();
    _exit(ok ? EXIT_SUCCESS : EXIT_FAILURE);
}

// The particles are gone, so all that is left to do is to finish the files that are under way.
static void end_without_gpu(void *context) {
    Controls *controls = context;
    Error error = {0};
    fail(&error,
         "the GPU was reset, and the particles are lost; if one step took seconds, use fewer%s",
         controls->autosave.last_path ? "; `motes --resume` goes on from the last save" : "");
    recording_drop_pending(&controls->outputs.recording);
    controls_close_files(controls, &error);
    exit_at_once(controls, false, &error);
}

// Every run ends here, however it was stopped, and each file is tried whatever became of the
// others. `complete` is whether it got as far as it was asked to.
static bool save_and_close(Controls *controls, const Options *options, bool complete,
                           Error *error) {
    Run *run = controls->run;
    journal_flush(&controls->journal);
    progress_end(&controls->progress);
    readback_check_loss();
    if (run->world && !run_check(run, true, error)) complete = false;
    bool ok = complete;
    if (run->world && complete) {
        pictures_count_non_finite(&controls->pictures, run->world, true);
        ok = outputs_save_final(&controls->outputs, error);
    }
    if (run->world && !complete) outputs_save_cut_short(&controls->outputs, error);
    if (!options->gpu.headless) autosave_finish(&controls->autosave, run);
    Error closing = {0};
    ok &= controls_close_files(controls, &closing);
    error_merge(error, &closing);
    return ok;
}

static bool play(Run *run, Remote *remote, const Options *options, Error *error) {
    Controls controls;
    controls_init(&controls, run);
    readback_on_loss(end_without_gpu, &controls);
    if (!options->gpu.headless) ending_watch_display(run->device->gpu);
    bool complete =
        (options->gpu.headless ? headless_run : window_run)(&controls, remote, options, error);
    error_merge(error, &remote->failure);
    if (remote->is_cut_short) complete = false;
    bool ok = save_and_close(&controls, options, complete, error);
    if (remote->failure.count) ok = false;
    if (options->gpu.headless && controls.listener.failure.count)
        ok = fail(error, "the run lost its sound, and went on in silence");
    if (ending_display_is_lost()) ok = fail(error, "the connection to the display was lost");
    if (ending_display_is_lost() || plugin_code_was_stopped()) exit_at_once(&controls, ok, error);
    readback_on_loss(NULL, NULL);
    controls_free(&controls);
    return ok;
}

static bool open_and_play(const Options *options, const char *take_start, Error *error) {
    Remote remote;
    Messages messages = {.stream = stderr};
    Shared shared = {0};
    Run *run = remote_open(&remote, options->commands, options->osc, &messages, error) &&
                       shared_open(&shared, options->gpu, options->target, &options->flags,
                                   &messages, error)
                   ? run_new(&shared)
                   : NULL;
    remote.start = take_start;
    if (run) remote_open_midi(&remote, options->midi, &messages);
    ending_catch_signals();
    hooks_report_slow_to(&messages);
    bool ok = run && play(run, &remote, options, error);
    hooks_report_slow_to(NULL);
    run_destroy(run);
    shared_close(&shared);
    remote_close(&remote);
    messages_free(&messages);
    return ok;
}

// A take that began from a resumed run has its own copy of that, since the latest is another by
// now.
bool simulate(const Options *options, Error *error) {
    char *take_start = replay_find_start(options->commands);
    if (!take_start && !options->resume) return open_and_play(options, NULL, error);
    Messages messages = {.stream = stderr};
    char *snapshot = take_start ? take_start : autosave_folder_resume(&messages, error);
    messages_free(&messages);
    Options resumed = *options;
    resumed.resume = true;
    resumed.load = snapshot;
    if (take_start) resumed.target = resumed.columns = NULL;
    bool ok = snapshot && open_and_play(&resumed, take_start, error);
    free(snapshot);
    return ok;
}
