#include "control/outputs.h"

#include "base/new_file.h"
#include "control/session.h"
#include "formats/rows.h"
#include "lib/path.h"
#include "run/numbered.h"
#include "run/save.h"
#include "run/saved_run.h"
#include "run/updates.h"

bool outputs_check(Session *session, Error *error) {
    const Options *options = session->options;
    const World *world = session->layer->world;
    bool draws = false;
    array_each (path, &options->saves) draws |= save_is_picture(*path);
    if (draws && !pictures_reserve_file(&session->pictures, session->layer, error)) return false;
    array_each (save, &options->saved_tables)
        if (!world_find_table(world, save->value, error)) return false;
    array_each (path, &options->saves)
        if (!numbered_check_writable(*path, world->clock->step, error)) return false;
    return true;
}

// Which files a scene or a shader brings in is only known once it runs.
bool outputs_check_replaceable(const Session *session, const char *path, Error *error) {
    if (!path) return true;
    const Layer *layer = session->layer;
    const Scene *scene = &layer->setup.scene;
    bool is_read = watch_has(&layer->sources.behaviour_files, path) ||
                   watch_has(&scene->watch, path) ||
                   path_is_same(path, pairs_get(&scene->keys, KEY_LOAD));
    array_each (file, &layer->setup.grid_files) is_read |= path_is_same(path, file->value);
    if (is_read) return fail_at(error, path, 0, "this run reads it, so write to another file");
    return file_check_writable(path, error);
}

uint64_t outputs_steps_to_picture(const Session *session, uint64_t left) {
    if (!session->options->is_batch || !session->outputs.is_open) return left;
    array_each (path, &session->options->saves)
        if (save_is_picture(*path) && !numbered_is_pattern(*path)) return left;
    return UINT64_MAX;
}

static bool save_to(Session *session, Layer *layer, const char *name, const char *path,
                    const char *table, Error *error) {
    array_each (file, &session->options->written)
        if (path_is_same(path, file->value))
            return fail_at(error, path, 0,
                           "it is being written as the run goes, so save to another file");
    if (numbered_is_pattern(name)) {
        bool can_save = table ? cells_check_path(name, error) : save_check_path(name, error);
        if (!can_save || !file_make_folders(path, error)) return false;
    }
    if (table) return layer_save_grid(layer, path, table, error);
    return save_file(layer, &session->pictures, path, error);
}

bool outputs_save(Session *session, Layer *layer, const char *name, const char *table,
                  Error *error) {
    char *path = numbered_path(name, session->layer->world->clock->step);
    bool ok = save_to(session, layer, name, path, table, error);
    free(path);
    return ok;
}

bool outputs_give_up(Session *session, Error *cause) {
    Outputs *outputs = &session->outputs;
    outputs->losses++;
    error_merge(&outputs->failure, cause);
    if (session->options->is_batch && outputs->losses == options_count_results(session->options))
        return false;
    messages_notice(&session->messages, "going on without %s: %s",
                    *cause->problems[0].file ? cause->problems[0].file : "a file",
                    cause->problems[0].message);
    *cause = (Error){0};
    return true;
}

bool outputs_save_final(Session *session, Error *error) {
    if (!session->outputs.is_open) return true;
    const Options *options = session->options;
    bool ok = true;
    array_each (path, &options->saves) {
        if (numbered_is_pattern(*path)) continue;
        if (!outputs_save(session, session->layer, *path, pairs_get(&options->saved_tables, *path),
                          error))
            ok = false;
    }
    return ok;
}

// Such as end.step-120.motes for end.png. It is never the name of a file that exists.
static char *name_beside(const char *save, uint64_t step) {
    char *path = numbered_path(save, step);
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
void outputs_save_cut_short(Session *session, Error *error) {
    if (!session->outputs.is_open) return;
    Layer *layer = session->layer;
    array_each (save, &session->options->saves) {
        char *path = name_beside(*save, layer->world->clock->step);
        bool ok = saved_run_write(layer, path, error);
        char *damage = layer_damage(layer);
        if (ok)
            messages_notice(layer->messages, "the run was cut short, and is saved as %s%s%s", path,
                            damage ? "; " : "", damage ? damage : "");
        free(damage);
        free(path);
        if (ok) return;
    }
}
