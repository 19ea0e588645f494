#include "run/outputs.h"

#include "base/file.h"
#include "base/path.h"
#include "run/save.h"
#include "run/saved_run.h"
#include "run/updates.h"

bool outputs_have_series(const OutputOptions *options) {
    array_each (path, &options->saves)
        if (series_is_pattern(*path)) return true;
    return false;
}

bool outputs_save(Outputs *outputs, const char *name, const char *grid, Error *error) {
    const OutputOptions *options = outputs->options;
    char *path = series_path(name, outputs->run->world->clock->step);
    bool taken =
        options && (path_is_same(path, options->log) || path_is_same(path, options->journal));
    if (taken)
        fail_at(error, path, 0, "it is being written as the run goes, so save to another file");
    free(path);
    return !taken && (grid ? run_save_grid(outputs->run, name, grid, error)
                           : save_file(outputs->run, outputs->pictures, name, error));
}

static bool save_as_asked(Outputs *outputs, const char *name, Error *error) {
    return outputs_save(outputs, name, pairs_get(&outputs->options->grids, name), error);
}

static bool is_live_series(const Outputs *outputs, const char *name) {
    return series_is_pattern(name) && !strings_have(&outputs->given_up, name);
}

static bool write_index(const Outputs *outputs, const char *pattern, Error *error) {
    return !outputs->series.count || !path_has_extension(pattern, ".vtp") ||
           series_save_index(pattern, outputs->series.items, outputs->series.count, error);
}

static bool write_indexes(const Outputs *outputs, Error *error) {
    bool ok = true;
    array_each (pattern, &outputs->options->saves)
        ok &= !is_live_series(outputs, *pattern) || write_index(outputs, *pattern, error);
    return ok;
}

// Records that a file has just been given up. False if nothing is left to run for.
static bool go_on_without(Outputs *outputs, Error *cause) {
    const OutputOptions *options = outputs->options;
    outputs->losses++;
    error_merge(&outputs->failure, cause);
    if (options && options->is_batch && !outputs->log.stream && !outputs->recording.video &&
        outputs->given_up.count == options->saves.count)
        return false;
    messages_notice(outputs->run->messages, "going on without %s: %s",
                    *cause->problems[0].file ? cause->problems[0].file : "a file",
                    cause->problems[0].message);
    cause->count = 0;
    return true;
}

static bool save_numbered(Outputs *outputs, const char *pattern, Error *error) {
    file_skip_sync_of_new_names(true);
    bool ok = save_as_asked(outputs, pattern, error);
    file_skip_sync_of_new_names(false);
    return ok;
}

// Before the first step, a failure refuses the run instead.
static bool write_series(Outputs *outputs, bool first, Error *error) {
    const Clock *clock = outputs->run->world->clock;
    if (!outputs_have_series(outputs->options)) return true;
    // After a rewind or a reset, the files of later steps are about to be written again.
    while (outputs->series.count &&
           outputs->series.items[outputs->series.count - 1].number >= clock->step)
        outputs->series.count--;
    array_each (pattern, &outputs->options->saves) {
        if (!is_live_series(outputs, *pattern) || save_numbered(outputs, *pattern, error)) continue;
        if (first || outputs->run->fault.count) return false;
        write_index(outputs, *pattern, error);
        strings_add(&outputs->given_up, *pattern);
        if (!go_on_without(outputs, error)) return false;
    }
    array_push(&outputs->series, (SeriesEntry){clock->step, clock->time});
    // Often enough that a killed run has an index, and seldom enough that writing it stays linear.
    size_t count = outputs->series.count;
    if (count > 64 && count % (count / 16) != 0) return true;
    // An index is written again when the run ends, and a failure counts then.
    bool indexed = write_indexes(outputs, error);
    if (!first) error->count = 0;
    return indexed || !first;
}

static bool write_state(Outputs *outputs, Error *error) {
    if (outputs->log.stream && !log_add_row(&outputs->log, outputs->run->world, error)) {
        log_close(&outputs->log);
        if (!go_on_without(outputs, error)) return false;
    }
    return write_series(outputs, false, error);
}

static bool write_frames(Outputs *outputs, Error *error) {
    if (recording_add_step(&outputs->recording, outputs->run, outputs->pictures, error))
        return true;
    if (outputs->run->fault.count) return false; // The behaviour's drawing failed, not the film.
    recording_stop(&outputs->recording, error);
    return go_on_without(outputs, error);
}

static bool state_is_due(const Outputs *outputs) {
    const OutputOptions *options = outputs->options;
    return options && (options->log || outputs_have_series(options)) &&
           outputs->run->world->clock->step % options->every == 0;
}

bool outputs_are_due(const Outputs *outputs) {
    const Recording *recording = &outputs->recording;
    if (!recording->video) return state_is_due(outputs);
    const Run *run = outputs->run;
    double frames = recording->fps * run->world->inputs.dt / run->shared->speed;
    return state_is_due(outputs) || recording->frames_owed + frames > 0.999;
}

// The state after a restart is a new beginning, which is in no file yet.
bool outputs_before_step(Outputs *outputs, Error *error) {
    bool restarted = outputs->restarts != outputs->run->restarts && outputs->options;
    outputs->restarts = outputs->run->restarts;
    return !restarted || write_state(outputs, error);
}

bool outputs_after_step(Outputs *outputs, Error *error) {
    return (!state_is_due(outputs) || write_state(outputs, error)) && write_frames(outputs, error);
}

// A film that had no frames yet has lost nothing.
bool outputs_stop_recording(Outputs *outputs, Error *error) {
    bool had_frames = outputs->recording.frame_count > 0;
    bool ok = recording_stop(&outputs->recording, error);
    if (!ok && had_frames) error_merge(&outputs->failure, error);
    return ok;
}

// Which files a scene or a shader brings in is only known once it runs.
static bool check_replaceable(const Run *run, const char *path, Error *error) {
    if (!path) return true;
    const Scene *scene = &run->setup.scene;
    bool is_read = watch_has(&run->sources.behaviour_files, path) ||
                   watch_has(&scene->watch, path) ||
                   path_is_same(path, pairs_get(&scene->keys, KEY_LOAD));
    array_each (file, &run->setup.grid_files) is_read |= path_is_same(path, file->value);
    if (is_read) return fail_at(error, path, 0, "this run reads it, so write to another file");
    return file_check_writable(path, error);
}

// A long run must not end by finding that it has nowhere to go.
static bool check_writable(const Run *run, const OutputOptions *options, Error *error) {
    array_each (save, &options->grids)
        if (!world_find_table(run->world, save->value, error)) return false;
    array_each (path, &options->saves)
        if (!series_check_writable(*path, run->world->clock->step, error)) return false;
    return check_replaceable(run, options->log, error) &&
           check_replaceable(run, options->journal, error);
}

bool outputs_open(Outputs *outputs, const OutputOptions *options, Error *error) {
    Run *run = outputs->run;
    outputs->options = options;
    outputs->restarts = run->restarts;
    bool draws = options->record;
    array_each (path, &options->saves) draws |= save_is_picture(*path);
    // What replaces an old file at once comes after everything else that can fail.
    if ((!draws || pictures_reserve_file(outputs->pictures, run, error)) &&
        check_writable(run, options, error) &&
        (!options->record || recording_start(&outputs->recording, &run->setup.settings,
                                             options->record, options->fps, error)) &&
        write_series(outputs, true, error) &&
        (!options->log || log_open(&outputs->log, options->log, run->world, error)))
        return true;
    outputs_close(outputs, &(Error){0});
    return false;
}

bool outputs_save_final(Outputs *outputs, Error *error) {
    bool ok = true;
    if (outputs->options)
        array_each (path, &outputs->options->saves)
            ok &= series_is_pattern(*path) || save_as_asked(outputs, *path, error);
    return ok;
}

// Such as end.step-120.motes for end.png. It is never the name of a file that exists.
static char *name_beside(const char *save, uint64_t step) {
    char *path = series_path(save, step);
    int stem = (int)(path_extension(path) - path);
    char *name = string_format("%.*s.step-%ju.motes", stem, path, (uintmax_t)step);
    for (int copy = 2; path_is_file(name); copy++) {
        free(name);
        name = string_format("%.*s.step-%ju-%d.motes", stem, path, (uintmax_t)step, copy);
    }
    free(path);
    return name;
}

// Each name's folder is tried in turn, since the first may be on the disk that has just filled.
bool outputs_save_cut_short(Outputs *outputs, Error *error) {
    if (!outputs->options) return true;
    Run *run = outputs->run;
    array_each (save, &outputs->options->saves) {
        char *path = name_beside(*save, run->world->clock->step);
        bool ok = saved_run_write(run->world, &run->setup.settings, path, error);
        char *damage = run_damage(run);
        if (ok)
            messages_notice(run->messages, "the run was cut short, and is saved as %s%s%s", path,
                            damage ? "; " : "", damage ? damage : "");
        free(damage);
        free(path);
        if (ok) return true;
    }
    return !outputs->options->saves.count;
}

bool outputs_close(Outputs *outputs, Error *error) {
    bool ok = recording_stop(&outputs->recording, error) && !outputs->failure.count;
    ok &= !outputs->options || write_indexes(outputs, error);
    error_merge(error, &outputs->failure);
    log_close(&outputs->log);
    array_free(&outputs->series);
    strings_free(&outputs->given_up);
    *outputs = (Outputs){.run = outputs->run, .pictures = outputs->pictures};
    return ok;
}
