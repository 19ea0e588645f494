#include "run/opening.h"

#include "formats/formats.h"
#include "formats/rows.h"
#include "lib/number.h"
#include "lib/path.h"
#include "run/saved_run.h"

// A snapshot's settings only fill the gaps in the scene, so that a scene which loads it can change
// them.
static bool read_snapshot(Opening *opening, const Request *request, Error *error) {
    opening->snapshot = request->snapshot ? request->snapshot : snapshot_open(opening->load, error);
    if (!opening->snapshot) return false;
    Scene saved = saved_run_scene(opening->snapshot, opening->load);
    array_each (key, &saved.keys)
        if (!pairs_get(&opening->scene.keys, key->name))
            pairs_set(&opening->scene.keys, key->name, key->value);
    if (!opening->scene.path) opening->scene.path = string_copy(saved.path);
    const char *target = pairs_get(&opening->scene.keys, KEY_BEHAVIOUR);
    bool is_its_own = string_is(target, pairs_get(&saved.keys, KEY_BEHAVIOUR));
    scene_free(&saved);
    if (opening->target || opening->scene.is_preset) return true;
    opening->is_saved = true;
    opening->target = target;
    if (is_its_own) opening->code = saved_run_code(opening->snapshot);
    if (!target || !*path_extension(target) || path_is_file(target)) return true;
    if (opening->code && path_has_extension(target, ".comp")) return true;
    return fail_at(error, opening->load, 0,
                   "it needs %s, which is missing; name another with `motes TARGET --load %s`",
                   target, opening->load);
}

static bool read_scene(Opening *opening, const Request *request, Error *error) {
    Scene *scene = &opening->scene;
    if (!scene_read_target(scene, request->target, error)) return false;
    scene->is_preset = request->is_preset;
    opening->target = request->is_preset ? NULL : pairs_get(&scene->keys, KEY_BEHAVIOUR);
    opening->is_saved = true;
    // A preset that keeps the particles has no use for a file to start from.
    if (request->is_preset && request->keep) return true;
    if (!opening->load && !opening->columns)
        opening->columns = pairs_get(&scene->keys, KEY_COLUMNS);
    if (!opening->load) opening->load = pairs_get(&scene->keys, KEY_LOAD);
    return true;
}

static bool read_request(Opening *opening, const Request *request, Error *error) {
    const char *target = request->target;
    opening->target = target;
    opening->load = request->load;
    opening->columns = request->columns;
    opening->is_saved = request->is_saved;
    if (target && path_has_extension(target, ".ini")) {
        if (!read_scene(opening, request, error)) return false;
    } else if (request->is_preset) {
        return fail(error, "a preset is a scene, whose name ends in .ini");
    } else if (target && (path_has_extension(target, ".motes") || points_can_open(target))) {
        if (opening->load)
            return fail(error, "both %s and %s hold particles: give one", target, opening->load);
        opening->load = target;
        opening->target = NULL;
    } else if (target && path_is_file(target) && formats_explain(target, error)) {
        return false;
    }
    if (opening->load && points_can_open(opening->load)) return true;
    if (opening->columns) return fail(error, "--columns needs a file of points to load");
    if (!opening->load) return true;
    if (path_has_extension(opening->load, ".motes")) return read_snapshot(opening, request, error);
    if (formats_explain(opening->load, error)) return false;
    Text formats = {0};
    formats_spell(JOB_LOAD_POINTS, &formats);
    fail(error, "cannot load %s: motes loads%s and .motes files", opening->load,
         text_string(&formats));
    text_free(&formats);
    return false;
}

static void zero_tiny_numbers(Opening *opening) {
    array_each (key, &opening->scene.keys)
        if (number_zero_tiny_items(key->value))
            array_push(
                &opening->notices,
                string_format("%s:%d: a number in %s is too small for a float, and is taken as 0",
                              opening->scene.path, key->line, key->name));
}

bool opening_read(Opening *opening, const Request *request, Error *error) {
    if (!read_request(opening, request, error)) return false;
    zero_tiny_numbers(opening);
    return true;
}

void opening_free(Opening *opening, const Request *request) {
    scene_free(&opening->scene);
    if (!request->snapshot) snapshot_close(opening->snapshot);
    pairs_free(&opening->keys_to_set);
    strings_free(&opening->notices);
}
