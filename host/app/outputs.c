#include "app/outputs.h"

#include "app/save.h"
#include "base/number.h"
#include "base/path.h"

#include <errno.h>

static bool write_frame(Outputs *outputs, Readback *frame, Error *error) {
    if (!frame->fence) return true;
    bool ok = video_add(outputs->video,
                        &(Image){outputs->width, outputs->height, readback_wait(frame)}, error);
    readback_end(frame);
    return ok;
}

bool outputs_start_recording(Session *session, const char *path, double fps, Error *error) {
    Outputs *outputs = &session->outputs;
    if (outputs->video) return fail(error, "a recording is under way; end it with `record stop`");
    Look look = settings_look(&session->settings, 0, 0);
    outputs->video = video_open(path, look.width, look.height, fps, error);
    outputs->width = look.width;
    outputs->height = look.height;
    outputs->fps = fps;
    outputs->frames_owed = 0;
    outputs->frame_count = 0;
    return outputs->video;
}

bool outputs_stop_recording(Session *session, Error *error) {
    Outputs *outputs = &session->outputs;
    if (!outputs->video) return true;
    bool ok = error->count ||
              write_frame(outputs, &outputs->frames[(outputs->frame_count + 1) % 2], error);
    ok &= video_close(outputs->video, error);
    outputs->video = NULL;
    for (int i = 0; i < 2; i++) readback_destroy(&outputs->frames[i]);
    return ok;
}

static bool record_frames(Session *session, Error *error) {
    Outputs *outputs = &session->outputs;
    outputs->frames_owed += outputs->fps * session->sim.world.inputs.dt /
                            settings_number(&session->settings, "simulation.speed");
    for (; outputs->frames_owed > 1 - 1e-6 && !session_interrupted; outputs->frames_owed--) {
        const Renderer *renderer =
            session_draw(session, outputs->width, outputs->height, DRAW_FOR_FILE, error);
        if (!renderer) return false;
        readback_start_texture(&outputs->frames[outputs->frame_count++ % 2], renderer->picture,
                               (size_t)outputs->width * outputs->height * 4);
        if (!write_frame(outputs, &outputs->frames[outputs->frame_count % 2], error))
            return outputs_stop_recording(session, error), false;
    }
    return true;
}

static const char *const figures[] = {"min", "max", "mean", "mean_square"};

// With no world it writes the header.
static bool log_row(Outputs *outputs, const World *world, Error *error) {
    if (world)
        fprintf(outputs->log, "%ju,%s", (uintmax_t)world->step, number_double(world->time).text);
    else
        fputs("step,time", outputs->log);
    uint32_t non_finite = 0;
    for (const Field *column = outputs->log_layout.fields;
         column < outputs->log_layout.fields + outputs->log_layout.count; column++) {
        const Field *field = world ? layout_find(&world->store->layout, column->name) : NULL;
        Stats stats = field ? survey_now(world->store, field) : (Stats){0};
        const double *values[] = {stats.min, stats.max, stats.mean, stats.mean_square};
        non_finite = MAX(non_finite, stats.non_finite);
        for (uint32_t c = 0; c < column->type.width; c++) {
            for (size_t f = 0; f < COUNT_OF(figures); f++) {
                if (!world)
                    fprintf(outputs->log, ",%s%.*s_%s", column->name, 2 * (column->type.width > 1),
                            &"_x_y_z_w"[2 * (size_t)c], figures[f]);
                else
                    fprintf(outputs->log, ",%s",
                            c < stats.width && stats.finite ? number_double(values[f][c]).text
                                                            : "");
            }
        }
    }
    fprintf(outputs->log, ",%s\n", world ? number_double(non_finite).text : "non_finite");
    return fflush(outputs->log) == 0 ||
           fail_at(error, outputs->options->log, 0, "cannot write it: %s", strerror(errno));
}

static bool any_series(const OutputOptions *options) {
    array_each (path, &options->saves)
        if (series_is_pattern(*path)) return true;
    return false;
}

static bool write_indexes(const Outputs *outputs, Error *error) {
    bool ok = true;
    array_each (pattern, &outputs->options->saves)
        if (outputs->series.count && series_is_pattern(*pattern) &&
            path_has_extension(*pattern, ".vtp"))
            ok &= series_save_index(*pattern, outputs->series.items, outputs->series.count, error);
    return ok;
}

static bool write_due(Session *session, Error *error) {
    Outputs *outputs = &session->outputs;
    const World *world = &session->sim.world;
    bool ok = !outputs->log || log_row(outputs, world, error);
    if (!any_series(outputs->options)) return ok;
    array_each (pattern, &outputs->options->saves) {
        char *path = series_is_pattern(*pattern) ? series_path(*pattern, world->step) : NULL;
        ok = ok && (!path || (file_make_folders(path, error) && save_file(session, path, error)));
        free(path);
    }
    // After a rewind or a reset, the files of later steps are about to be written again.
    while (outputs->series.count &&
           outputs->series.items[outputs->series.count - 1].number >= world->step)
        outputs->series.count--;
    if (ok) array_push(&outputs->series, (SeriesEntry){world->step, world->time});
    // Often enough that a killed run has an index, and seldom enough that writing it stays linear.
    size_t count = outputs->series.count;
    return ok && ((count > 64 && count % (count / 16) != 0) || write_indexes(outputs, error));
}

bool outputs_are_due(const Session *session) {
    const OutputOptions *options = session->outputs.options;
    return options && (options->log || any_series(options)) &&
           session->sim.world.step % options->every == 0;
}

bool outputs_after_step(Session *session, Error *error) {
    bool ok = (!outputs_are_due(session) || write_due(session, error)) &&
              (!session->outputs.video || record_frames(session, error));
    session->outputs_failed |= !ok;
    return ok;
}

bool outputs_open(Session *session, const OutputOptions *options, Error *error) {
    Outputs *outputs = &session->outputs;
    // A long run must not end by finding that it has nowhere to go.
    array_each (path, &options->saves) {
        NewFile trial;
        if (series_is_pattern(*path)) continue;
        if (!new_file_open(&trial, *path, error)) return false;
        new_file_close(&trial, false, error);
    }
    if (options->record && !outputs_start_recording(session, options->record, options->fps, error))
        return false;
    outputs->options = options;
    if (options->log) {
        outputs->log = fopen(options->log, "we");
        if (!outputs->log)
            return fail_at(error, options->log, 0, "cannot write it: %s", strerror(errno));
        outputs->log_layout = session->sim.world.store->layout;
        if (!log_row(outputs, NULL, error)) return false;
    }
    return write_due(session, error);
}

bool outputs_save_final(Session *session, Error *error) {
    bool ok = true;
    if (session->outputs.options)
        array_each (path, &session->outputs.options->saves)
            ok &= series_is_pattern(*path) || save_file(session, *path, error);
    return ok;
}

bool outputs_close(Session *session, Error *error) {
    Outputs *outputs = &session->outputs;
    bool ok = outputs_stop_recording(session, error);
    ok &= !outputs->options || write_indexes(outputs, error);
    if (outputs->log) fclose(outputs->log);
    array_free(&outputs->series);
    *outputs = (Outputs){0};
    return ok;
}
