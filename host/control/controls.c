#include "control/controls.h"
#include "parts/sound/source.h"

#include "base/interrupt.h"
#include "run/save.h"

enum { STEPS_BETWEEN_CHECKS = 64 };

void controls_init(Controls *controls, Run *run) {
    *controls = (Controls){.run = run,
                           .outputs = {.run = run, .pictures = &controls->pictures},
                           .journal.run = run,
                           .listener = {run, &controls->journal}};
}

void controls_free(Controls *controls) {
    controls_close_files(controls, &(Error){0});
    throttle_free(&controls->throttle);
    listener_free(&controls->listener);
    controllers_free(&controls->controllers);
    pictures_free(&controls->pictures);
    reloader_free(&controls->reloader);
}

bool controls_open_files(Controls *controls, const OutputOptions *options, const Request *start,
                         uint64_t steps, Error *error) {
    listener_follow(&controls->listener);
    controls->progress = progress_begin(steps, controls->run->messages->stream);
    if (outputs_open(&controls->outputs, options, error) &&
        journal_open(&controls->journal, options->journal, start, error))
        return true;
    controls_close_files(controls, &(Error){0});
    return false;
}

bool controls_close_files(Controls *controls, Error *error) {
    progress_end(&controls->progress);
    bool ok = journal_close(&controls->journal, error); // First, since a film takes time.
    return outputs_close(&controls->outputs, error) && ok;
}

// `left` is how many steps remain to be taken before anything can ask for a picture.
static PicturesAhead pictures_ahead(const Controls *controls, uint64_t left, bool wait) {
    const OutputOptions *options = controls->outputs.options;
    const Recording *recording = &controls->outputs.recording;
    PicturesAhead ahead = {.steps = options && options->is_batch ? UINT64_MAX : left,
                           .between_steps =
                               recording_splits_step(recording, controls->run) ||
                               (left == 1 && !wait && controls->pictures.window_lag > 0),
                           .recording = recording->video,
                           .window_waits = !wait};
    if (recording->video) ahead.steps = 1;
    if (!options) return ahead;
    array_each (path, &options->saves) {
        uint64_t to_next = options->every - controls->run->world->clock->step % options->every;
        if (save_is_picture(*path))
            ahead.steps = MIN(ahead.steps, series_is_pattern(*path) ? to_next : left);
    }
    return ahead;
}

void controls_check(Controls *controls) {
    Run *run = controls->run;
    if (!run->unchecked) return;
    Error fault = {0};
    if (run_check(run, true, &fault)) return;
    messages_error(run->messages, &fault);
    listener_follow(&controls->listener);
}

// What controllers and the microphone have brought since the last step.
static bool take_live_input(Controls *controls, bool captures, Error *error) {
    Run *run = controls->run;
    uint32_t failed_steps = run->failed_steps;
    controllers_flush(controls);
    if (run->failed_steps != failed_steps) {
        *error = run->fault;
        return false;
    }
    journal_tick(&controls->journal);
    if (!captures) return true;
    bool adds_line = controls->journal.stream && source_is_live(controls->listener.source);
    if (adds_line && !run_check(run, true, error)) return false;
    listener_capture(&controls->listener);
    return true;
}

bool controls_advance(Controls *controls, uint64_t steps, bool wait, Error *error) {
    Run *run = controls->run;
    Outputs *outputs = &controls->outputs;
    bool ok = true, software = run->device->gpu->software;
    if (steps) run->fault.count = 0;
    throttle_restart(&controls->throttle);
    for (uint64_t done = 1; ok && done <= steps && !interrupted; done++) {
        // A window queues a frame's steps in an instant, in which no more sound comes in.
        ok = take_live_input(controls, wait || done == 1, error) &&
             outputs_before_step(outputs, error);
        if (!ok) break;
        pictures_before_step(&controls->pictures, run,
                             pictures_ahead(controls, steps - done + 1, wait));
        ok = run_step(run, error);
        listener_follow(&controls->listener);
        // A window that does not wait paces itself by its frames.
        if (ok && wait && !software) throttle_count_step(&controls->throttle);
        // Nothing is written out from a step that may have gone wrong.
        if (ok && (software || done % STEPS_BETWEEN_CHECKS == 0 || outputs_are_due(outputs)))
            ok = run_check(run, true, error);
        if (!ok) break;
        progress_step(&controls->progress);
        listener_record_step(&controls->listener, &outputs->recording);
        ok = outputs_after_step(outputs, error);
    }
    if (!run_check(run, wait, error)) ok = false;
    if (ok) return true;
    listener_follow(&controls->listener);
    return run_fault(run, error);
}

// `before` is the reloader as it was before it looked at the files.
static void follow_reloads(Controls *controls, const Reloader *before) {
    if (controls->reloader.count == before->count) return;
    // A picture that has been reloaded was read by steps which cannot now be taken again.
    controls->run->recovery.is_outdated = true;
    controls_check(controls);
    // A replay must also run `configure` here, and take a copy to rewind to.
    if (controls->reloader.behaviour_count != before->behaviour_count)
        journal_add(&controls->journal, "reload", &(Strings){0});
    journal_list_files(&controls->journal);
}

void controls_poll(Controls *controls, bool wait) {
    journal_tick(&controls->journal);
    Reloader before = controls->reloader;
    reloader_poll(&controls->reloader, controls->run, wait);
    follow_reloads(controls, &before);
    controllers_flush_if_idle(controls);
    listener_follow(&controls->listener);
}

bool controls_reload(Controls *controls, Error *error) {
    Reloader before = controls->reloader;
    bool ok = reloader_force(&controls->reloader, controls->run, error);
    follow_reloads(controls, &before);
    return ok;
}

bool controls_fail_interrupted(const Controls *controls, Error *error) {
    return fail(error, "interrupted at step %ju", (uintmax_t)controls->run->world->clock->step);
}

bool session_makes_video(const Session *session) {
    return session->outputs.recording.video;
}
