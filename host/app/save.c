#include "app/save.h"

#include "app/saved_run.h"
#include "base/path.h"
#include "io/points.h"

static bool save_picture(Session *session, const char *path, Error *error) {
    const Renderer *renderer = session_draw(session, 0, 0, DRAW_FOR_FILE, error);
    if (!renderer) return false;
    Readback *readback = &session->sim.tools.readback;
    readback_start_texture(readback, renderer->picture,
                           (size_t)renderer->width * renderer->height * 4);
    bool ok = image_save_png(
        path, &(Image){renderer->width, renderer->height, readback_wait(readback)}, error);
    readback_end(readback);
    return ok;
}

static bool save_points(Session *session, const char *path, Error *error) {
    Rows rows = store_rows(session->sim.world.store);
    return points_save(path, &rows, error);
}

static bool save_scene(Session *session, const char *path, Error *error) {
    // With no cloud, what the scene loads is a snapshot.
    const char *load = session->cloud_path ? session->cloud_path
                                           : pairs_get(&session->scene.keys, "simulation.load");
    if (!scene_save(path, session_behaviour(session), &session->settings, load, error))
        return false;
    // Saved over the running scene, it says what is so already, and must not count as an edit.
    Scene *running = &session->scene, saved = {0};
    if (running->watch.count && path_is_same(path, running->path) &&
        scene_read(&saved, running->path, &(Error){0})) {
        scene_free(running);
        *running = saved;
        session->stale[STALE_SCENE].count = 0;
    } else {
        scene_free(&saved);
    }
    return true;
}

static const struct {
    const char *extension;
    bool (*save)(Session *session, const char *path, Error *error);
} formats[] = {
    {".png", save_picture}, {".csv", save_points},       {".ply", save_points},
    {".vtp", save_points},  {".motes", saved_run_write}, {".ini", save_scene},
};

void save_list_formats(Text *out) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        text_format(out, "%s%s",
                    !i                          ? ""
                    : i + 1 < COUNT_OF(formats) ? ", "
                                                : " or ",
                    formats[i].extension);
}

bool save_check_path(const char *path, Error *error) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extension)) return true;
    Text list = {0};
    save_list_formats(&list);
    fail(error, "cannot save %s: the name must end in %s", path, list.data);
    text_free(&list);
    return false;
}

static bool check_not_open(const Outputs *outputs, const char *path, Error *error) {
    return (!path_is_same(path, outputs->log.path) && !path_is_same(path, outputs->journal.path)) ||
           fail_at(error, path, 0, "it is being written as the run goes, so save to another file");
}

bool save_file(Session *session, const char *name, Error *error) {
    char *path = series_path(name, session->sim.world.step);
    bool ok = save_check_path(name, error) && check_not_open(&session->outputs, path, error) &&
              (!series_is_pattern(name) || file_make_folders(path, error));
    for (size_t i = 0; ok && i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extension))
            ok = formats[i].save(session, path, error);
    free(path);
    return ok;
}
