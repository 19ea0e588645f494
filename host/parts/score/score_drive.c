// Works out what a score makes of each value, and what becomes of a score at a switch.
#include "run/settings.h"

#include <math.h>
#include <string.h>

// The numbers that are being put over one list of values.
typedef struct {
    Params *params;
    double **numbers; // For each of the list: null, or NaN for each number that is left alone.
} Overlay;

typedef struct {
    Movable movable;
    Overlay overlays[2]; // For the parameters, and for the settings.
    Error ignored;
} Driver;

// Where the numbers for a name go. Null while there is no such parameter.
static double *numbers_for(Driver *driver, const char *name, Slice *slice) {
    driver->ignored.count = 0;
    if (!movable_slice(driver->movable, name, slice, &driver->ignored) ||
        !score_can_move(slice->param))
        return NULL;
    const Overlay *overlay = &driver->overlays[strchr(slice->param->name, '.') != NULL];
    double **numbers = &overlay->numbers[slice->param - overlay->params->list.items];
    if (!*numbers) {
        *numbers = memory_new(param_size(slice->param) * sizeof(double));
        for (uint32_t i = 0; i < param_size(slice->param); i++) (*numbers)[i] = NAN;
    }
    return *numbers + slice->first;
}

static void drive_keys(Driver *driver, const Score *score, double time) {
    Slice slice;
    array_each (track, &score->tracks) {
        double *out = numbers_for(driver, track->name, &slice);
        if (out) track_values(track, slice, &driver->movable.settings->timeline, time, out);
    }
    array_each (pair, &score->overridden) {
        double *out = numbers_for(driver, pair->name, &slice);
        for (uint32_t i = 0; out && i < slice.count; i++) out[i] = NAN;
    }
}

static void drive_bindings(Driver *driver, const Score *score, const Hearing *hearing) {
    array_each (binding, &score->bindings) {
        Slice slice;
        double *out =
            binding_is_of_sound(binding) ? numbers_for(driver, binding->name, &slice) : NULL;
        if (out && !binding_values(binding, slice, &(double){binding_listen(binding, hearing)}, 1,
                                   out, &driver->ignored))
            for (uint32_t i = 0; i < slice.count; i++) out[i] = NAN;
    }
}

static void drive_glide(Driver *driver, Score *score, double time) {
    double x = (time - score->glide.start) / score->glide.seconds;
    if (!(x >= 0 && x < 1 - 1e-9)) pairs_free(&score->glide.from);
    bool eases = driver->movable.settings->timeline.curve == CURVE_SMOOTH;
    double share = eases ? x * x * (3 - 2 * x) : x;
    array_each (pair, &score->glide.from) {
        Slice slice;
        double *out = numbers_for(driver, pair->name, &slice);
        if (!out || slice.param->type.scalar != SCALAR_FLOAT) continue;
        double *from = memory_new(slice.count * sizeof *from);
        uint32_t count = 0;
        slice_parse(slice, pair->value, true, from, &count, &driver->ignored);
        for (uint32_t i = 0; i < count; i++) {
            double to = isnan(out[i]) ? slice.param->settled[slice.first + i] : out[i];
            // What the preset leaves alone stays free for a hook to change.
            if (to != from[i]) out[i] = from[i] + share * (to - from[i]);
        }
        free(from);
    }
}

void score_drive(Settings *settings, Params *params, double time, const Hearing *hearing) {
    Score *score = &settings->score;
    bool has_work = score->tracks.count || score->bindings.count || score->glide.from.count;
    if (!has_work && !score->is_driving) return;
    score->is_driving = has_work;
    Driver driver = {{params, settings}, {{params}, {&settings->named}}};
    for (Overlay *overlay = driver.overlays; overlay < driver.overlays + 2; overlay++)
        overlay->numbers = memory_new((overlay->params->list.count + 1) * sizeof(double *));
    drive_keys(&driver, score, time);
    drive_bindings(&driver, score, hearing);
    drive_glide(&driver, score, time);
    for (Overlay *overlay = driver.overlays; overlay < driver.overlays + 2; overlay++) {
        for (size_t i = 0; i < overlay->params->list.count; i++) {
            params_drive(overlay->params, &overlay->params->list.items[i], overlay->numbers[i]);
            free(overlay->numbers[i]);
        }
        free((void *)overlay->numbers);
    }
    settings_refresh(settings);
}

void score_start_glide(Score *score, Movable from, double time, double seconds) {
    const Params *lists[] = {from.params, &from.settings->named};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (!lists[i]) continue;
        array_each (param, &lists[i]->list) {
            if (!score_can_move(param) || param->type.scalar != SCALAR_FLOAT) continue;
            Text text = {0};
            slice_format(slice_whole(param), param->values, &text);
            pairs_set(&score->glide.from, param->name, text.data);
            text_free(&text);
        }
    }
    score->glide.start = time;
    score->glide.seconds = seconds;
}

void score_leave_scene(Score *score, bool starts_afresh, bool keeps_particles) {
    tracks_free(&score->tracks);
    pairs_free(&score->overridden);
    pairs_free(&score->glide.from);
    for (size_t i = score->bindings.count; i-- > 0;) {
        Binding *binding = &score->bindings.items[i];
        if (binding_is_of_sound(binding) && (binding->from_scene || starts_afresh))
            bindings_remove(&score->bindings, binding);
    }
    if (!score->audio_from_scene || keeps_particles) return;
    string_replace(&score->audio, score->chosen_audio);
    score->audio_from_scene = false;
}

static void list_if_waiting(Movable movable, const char *name, Text *out) {
    if (!movable_slice(movable, name, &(Slice){0}, &(Error){0}))
        text_format(out, "%s%s", out->length ? ", " : "", name);
}

void score_list_waiting(const Score *score, Movable movable, Text *out) {
    array_each (track, &score->tracks) list_if_waiting(movable, track->name, out);
    array_each (binding, &score->bindings) {
        bool has_keys = false;
        array_each (track, &score->tracks) has_keys |= string_is(track->name, binding->name);
        if (!has_keys) list_if_waiting(movable, binding->name, out);
    }
}
