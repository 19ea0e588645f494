#include "run/save.h"

#include "formats/formats.h"
#include "formats/image.h"
#include "formats/rows.h"
#include "lib/path.h"
#include "run/saved_run.h"
#include "run/saved_scene.h"
#include "state/living.h"

static void read_band(const void *picture, uint32_t first, uint32_t count, uint8_t *pixels) {
    drawn_picture_read(picture, first, count, pixels);
}

static bool save_picture(Layer *layer, Pictures *pictures, const char *path, Error *error) {
    ImageFormat format = image_format(path, layer->setup.settings.render.alpha);
    const DrawnPicture *picture = pictures_draw(pictures, layer, (Shot){.format = format}, error);
    if (!picture) return false;
    // In bands, so that a poster needs no second copy in memory.
    Image image = {picture->width, picture->height, NULL, format, read_band, picture};
    bool ok = image_save(path, &image, error);
    pictures_trim(pictures, layer);
    return ok;
}

static bool save_points(Layer *layer, const char *path, Error *error) {
    if (!outline_has_particles(&layer->world->behaviour->shader->outline))
        return fail(error, "cannot save %s: %s has no particles", path,
                    layer->world->behaviour->name);
    Rows rows = living_rows(layer->world->particles);
    bool ok = points_save(path, &rows, error);
    living_free(&rows);
    return ok;
}

static bool save_scene(Layer *layer, const char *path, Error *error) {
    Setup *setup = &layer->setup;
    if (!saved_scene_write(layer, path, error)) return false;
    // Saved over the running scene, the file says what is so already, and must not count as an
    // edit.
    Scene saved = {0};
    if (setup->scene.watch.count && path_is_same(path, setup->scene.path) &&
        scene_read(&saved, setup->scene.path, &(Error){0})) {
        saved.is_preset = setup->scene.is_preset;
        SWAP(setup->scene, saved);
        layer->sources.errors[FILES_SCENE].count = 0;
    }
    scene_free(&saved);
    return true;
}

void save_list_formats(Text *out) {
    const FormatJob jobs[] = {JOB_SAVE_PICTURE, JOB_SAVE_POINTS};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        FormatEntries entries = formats_list(jobs[i]);
        array_each (entry, &entries) text_format(out, "%s, ", entry->extension);
        array_free(&entries);
    }
    text_add(out, ".motes or .ini");
}

bool save_is_picture(const char *path) {
    return formats_find(JOB_SAVE_PICTURE, path);
}

bool save_check_path(const char *path, Error *error) {
    if (save_is_picture(path) || formats_find(JOB_SAVE_POINTS, path) ||
        path_has_extension(path, ".motes") || path_has_extension(path, ".ini"))
        return true;
    if (formats_explain(path, error)) return false;
    Text list = {0};
    save_list_formats(&list);
    fail(error, "cannot save %s: the name must end in %s", path, list.data);
    text_free(&list);
    return false;
}

bool save_file(Layer *layer, Pictures *pictures, const char *path, Error *error) {
    if (!save_check_path(path, error)) return false;
    if (save_is_picture(path)) return save_picture(layer, pictures, path, error);
    if (path_has_extension(path, ".ini")) return save_scene(layer, path, error);
    if (path_has_extension(path, ".motes")) return saved_run_write(layer, path, error);
    return save_points(layer, path, error);
}
