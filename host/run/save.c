#include "run/save.h"

#include "base/parts.h"
#include "base/path.h"
#include "formats/formats.h"
#include "run/saved_run.h"
#include "run/saved_scene.h"
#include "state/living.h"

static bool save_picture(Run *run, Pictures *pictures, const char *path, Error *error) {
    ImageFormat format = image_format(path, run->setup.settings.render.alpha);
    const DrawnPicture *picture = pictures_draw(pictures, run, (Shot){.format = format}, error);
    if (!picture) return false;
    // In bands, so that a poster needs no second copy in memory.
    uint32_t width = picture->width, height = picture->height;
    uint32_t rows = MIN((1 << 22) / width, height);
    uint8_t *pixels = memory_new((size_t)width * rows * pixel_size(format));
    ImageFile *file = image_file_open(path, width, height, format, error);
    bool ok = file;
    for (uint32_t first = 0; ok && first < height; first += rows) {
        Image band = {width, MIN(rows, height - first), pixels, format};
        drawn_picture_read(picture, first, band.height, pixels);
        ok = image_file_add(file, &band, error);
    }
    ok = image_file_close(file, ok, error);
    free(pixels);
    pictures_trim(pictures, run);
    return ok;
}

static bool save_points(Run *run, const char *path, Error *error) {
    if (!outline_has_particles(&run->world->behaviour->shader->outline))
        return fail(error, "cannot save %s: %s has no particles", path,
                    run->world->behaviour->name);
    Rows rows = living_rows(run->world->particles);
    bool ok = points_save(path, &rows, error);
    living_free(&rows);
    return ok;
}

static bool save_scene(Run *run, const char *path, Error *error) {
    Setup *setup = &run->setup;
    if (!saved_scene_write(run->world, setup, path, error)) return false;
    // Saved over the running scene, the file says what is so already, and must not count as an
    // edit.
    Scene saved = {0};
    if (setup->scene.watch.count && path_is_same(path, setup->scene.path) &&
        scene_read(&saved, setup->scene.path, &(Error){0})) {
        saved.is_preset = setup->scene.is_preset;
        SWAP(setup->scene, saved);
        run->sources.errors[FILES_SCENE].count = 0;
    }
    scene_free(&saved);
    return true;
}

void save_list_formats(Text *out) {
    const FormatJob jobs[] = {JOB_SAVE_PICTURE, JOB_SAVE_POINTS};
    for (size_t j = 0; j < COUNT_OF(jobs); j++)
        for (size_t i = 0; formats_at(jobs[j], i); i++)
            text_format(out, "%s, ", formats_at(jobs[j], i)->extension);
    text_add(out, ".motes or .ini");
}

bool save_is_picture(const char *path) {
    return formats_find(JOB_SAVE_PICTURE, path);
}

bool save_check_path(const char *path, Error *error) {
    if (save_is_picture(path) || formats_find(JOB_SAVE_POINTS, path) ||
        path_has_extension(path, ".motes") || path_has_extension(path, ".ini"))
        return true;
    if (parts_explain(path_extension(path), error)) return false;
    Text list = {0};
    save_list_formats(&list);
    fail(error, "cannot save %s: the name must end in %s", path, list.data);
    text_free(&list);
    return false;
}

bool save_file(Run *run, Pictures *pictures, const char *path, Error *error) {
    if (!save_check_path(path, error)) return false;
    if (save_is_picture(path)) return save_picture(run, pictures, path, error);
    if (path_has_extension(path, ".ini")) return save_scene(run, path, error);
    if (path_has_extension(path, ".motes"))
        return saved_run_write(run->world, &run->setup.settings, path, error);
    return save_points(run, path, error);
}
