// A score's entries by name: setting and reading them, and working out what they make of each
// value.
#include "parts/score/score.h"

#include "lib/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_KEYS = 8000 }; // So that a scene can hold them all.

bool movable_slice(Values values, const char *name, Slice *slice, Error *error) {
    const Params *params = settings_route(&name) ? &values.settings->named : values.params;
    if (!params) return fail(error, "nothing is running yet");
    if (!params_slice(params, name, slice, error)) return false;
    if (param_is_text(slice->param))
        return fail(error, "%s is %s, which keys, MIDI and OSC cannot set", name,
                    slice->param->form == FORM_FILE ? "a file" : "text");
    return true;
}

bool score_can_move(const Param *param) {
    return !param_is_text(param) && param->form != FORM_SIZE && param->form != FORM_BUTTON &&
           (!strchr(param->name, '.') || string_starts(param->name, "camera.") ||
            string_starts(param->name, "render."));
}

bool score_is_binding(const char *name) {
    return !strncasecmp(name, KEY_CONTROLS, strlen(KEY_CONTROLS));
}

// What the name of a key or of a binding refers to.
typedef struct {
    char name[NAME_SIZE + 16]; // As the parameter spells it, if there is one.
    double time;               // For a key.
    Slice slice;               // With a null `param` if there is none just now.
} Target;

static bool find_target(Target *target, Values values, const char *name, Error *error) {
    settings_route(&name);
    *target = (Target){.time = target->time};
    string_put(target->name, sizeof target->name, name);
    Slice slice;
    if (!movable_slice(values, name, &slice, error)) return false;
    target->slice = slice;
    if (strchr(name, '['))
        snprintf(target->name, sizeof target->name, "%s[%u]", slice.param->name,
                 slice.first / param_part_size(slice.param));
    else
        string_put(target->name, sizeof target->name, slice.param->name);
    return true;
}

// With `must_exist` false, it may be a parameter that an edit has removed.
static bool read_target(Target *target, Values values, const char *entry, bool must_exist,
                        Error *error) {
    const char *at = strchr(entry, '@');
    *target = (Target){0};
    if (at && score_is_binding(entry)) return fail(error, "a binding has no time: '%.100s'", entry);
    if (at && !(number_parse(at + 1, &target->time) && target->time >= 0 && isfinite(target->time)))
        return fail(error, "a key is named NAME@SECONDS, with a time of 0 or more, not '%.100s'",
                    entry);
    char *name = at ? string_format("%.*s", (int)(at - entry), entry)
                    : string_copy(entry + strlen(KEY_CONTROLS));
    bool found = find_target(target, values, name, must_exist ? error : &(Error){0});
    free(name);
    return found || !must_exist;
}

static bool check_can_move(const Target *target, Error *error) {
    if (!target->slice.param || score_can_move(target->slice.param)) return true;
    if (target->slice.param->form == FORM_BUTTON)
        return fail(error,
                    "%s is a button, which only a controller can press; a hook can watch a "
                    "bool that follows keys or the sound",
                    target->name);
    return fail(error,
                "%s cannot follow keys or the sound; parameters can, and so can the "
                "settings of the camera and the look",
                target->name);
}

// Whether two names have numbers in common: they are equal, or one is an item of the other.
static bool overlaps(const char *a, const char *b) {
    size_t length = MIN(strlen(a), strlen(b));
    if (strncmp(a, b, length) != 0) return false;
    const char *rest = a[length] ? a + length : b + length;
    return *rest == '\0' || *rest == '[';
}

static bool remove_overlapping(Pairs *pairs, const char *name) {
    size_t count = pairs->count;
    for (size_t i = count; i-- > 0;)
        if (overlaps(pairs->items[i].name, name)) pairs_remove(pairs, pairs->items[i].name);
    return pairs->count != count;
}

static bool check_key(const Score *score, const Target *target, const char *value, Error *error) {
    size_t count = 0;
    array_each (track, &score->tracks) count += track->keys.count;
    if (count >= MOST_KEYS && !tracks_get(&score->tracks, target->name, target->time))
        return fail(error, "a run is limited to %d keys", MOST_KEYS);
    if (!target->slice.param) return true;
    double *numbers = memory_new(target->slice.count * sizeof *numbers);
    bool ok = check_can_move(target, error) &&
              slice_parse(target->slice, value, false, numbers, &(uint32_t){0}, error);
    free(numbers);
    return ok;
}

static bool check_binding(const Binding *binding, const Target *target, Error *error) {
    if (binding_is_of_sound(binding) && !check_can_move(target, error)) return false;
    if (settings_traits(target->name) & SETTING_OF_WINDOW)
        return fail(error, "%s cannot be bound to a controller", target->name);
    if (!target->slice.param) return true;
    double *numbers = memory_new(target->slice.count * sizeof *numbers);
    bool ok = binding_values(binding, target->slice, &(double){0}, 1, numbers, error);
    free(numbers);
    return ok;
}

static bool set_binding(Score *score, const Target *target, const char *value, bool from_scene,
                        bool may_lack_input, Error *error) {
    Binding binding = {0}, *old = bindings_find(&score->bindings, target->name);
    if (value && !(binding_parse(&binding, target->name, value, error) &&
                   check_binding(&binding, target, error) &&
                   (may_lack_input || binding_check_input(&binding, error)))) {
        binding_free(&binding);
        return false;
    }
    if (old) bindings_remove(&score->bindings, old);
    binding.from_scene = from_scene;
    if (value) array_push(&score->bindings, binding);
    return true;
}

bool score_set(Values values, const char *name, const char *value, bool from_scene, Error *error) {
    Score *score = score_of(values.settings);
    if (!value) {
        char *old = score_get(values, name, error);
        if (!old) return false;
        free(old);
    }
    Target target;
    if (!read_target(&target, values, name, false, error)) return false;
    // In a scene, it may be for a parameter that an edit has removed.
    bool may_wait =
        !value || !values.params ||
        (from_scene && !strchr(target.name, '.') && !params_takes_file(values.params, target.name));
    if (!may_wait && !read_target(&target, values, name, true, error)) return false;
    if (score_is_binding(name))
        return set_binding(score, &target, value, from_scene, from_scene || values.is_replayed,
                           error);
    if (!value) {
        tracks_remove(&score->tracks, target.name, target.time);
        return true;
    }
    if (!check_key(score, &target, value, error)) return false;
    tracks_put(&score->tracks, target.name, target.time, value);
    remove_overlapping(&score->overridden, target.name);
    return true;
}

char *score_get(Values values, const char *name, Error *error) {
    const Score *score = score_of(values.settings);
    Target target;
    if (!read_target(&target, values, name, false, error)) return NULL;
    if (score_is_binding(name)) {
        const Binding *binding = bindings_find(&score->bindings, target.name);
        if (!binding) fail(error, "%s is not bound to anything", target.name);
        return binding ? binding_text(binding) : NULL;
    }
    const char *value = tracks_get(&score->tracks, target.name, target.time);
    if (!value) fail(error, "%s has no key at %s s", target.name, number_double(target.time).text);
    return string_copy(value);
}

bool score_note_choice(Values values, const char *name, bool is_set) {
    if (!strncasecmp(name, "timeline.", strlen("timeline."))) return true;
    Score *score = score_of(values.settings);
    Target target = {0};
    if (!score->is_driving && !score->tracks.count) return false;
    if (!find_target(&target, values, name, &(Error){0})) return false;
    bool changed = remove_overlapping(&score->glide.from, target.name);
    if (!is_set) return remove_overlapping(&score->overridden, target.name) || changed;
    bool has_keys = false;
    array_each (track, &score->tracks) has_keys |= overlaps(track->name, target.name);
    if (!has_keys || pairs_get(&score->overridden, target.name)) return changed;
    pairs_set(&score->overridden, target.name, "");
    return true;
}

// The numbers that are being put over one list of values.
typedef struct {
    Params *params;
    double **numbers; // For each of the list: null, or NaN for each number that is left alone.
} Overlay;

typedef struct {
    Values values;
    TimelineSettings timeline;
    Overlay overlays[2]; // For the parameters, and for the settings.
    Error ignored;
} Driver;

// Where the numbers for a name go. Null while there is no such parameter.
static double *numbers_for(Driver *driver, const char *name, Slice *slice) {
    driver->ignored.count = 0;
    if (!movable_slice(driver->values, name, slice, &driver->ignored) ||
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
        Slice target;
        if (out && string_is(track->name, SETTING(camera.position)) &&
            movable_slice(driver->values, SETTING(camera.target), &target, &driver->ignored))
            track_camera_values(track, slice, &score->tracks, target, &driver->timeline, time, out);
        else if (out)
            track_values(track, slice, &driver->timeline, time, out);
    }
    array_each (pair, &score->overridden) {
        double *out = numbers_for(driver, pair->name, &slice);
        for (uint32_t i = 0; out && i < slice.count; i++) out[i] = NAN;
    }
}

static void drive_bindings(Driver *driver, const Score *score, const Feed *feed) {
    array_each (binding, &score->bindings) {
        if (!binding_is_of_sound(binding)) continue;
        Slice slice;
        double *out = numbers_for(driver, binding->name, &slice);
        if (!out) continue;
        double position = binding_listen(binding, feed);
        if (!binding_values(binding, slice, &position, 1, out, &driver->ignored))
            for (uint32_t i = 0; i < slice.count; i++) out[i] = NAN;
    }
}

static void drive_glide(Driver *driver, Score *score, double time) {
    double x = (time - score->glide.start) / score->glide.seconds;
    if (!(x >= 0 && x < 1 - 1e-9)) pairs_free(&score->glide.from);
    bool eases = driver->timeline.curve == CURVE_SMOOTH;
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

void score_drive(Settings *settings, Params *params, double time, const Feed *feed) {
    Score *score = score_of(settings);
    bool has_work = score->tracks.count || score->bindings.count || score->glide.from.count;
    if (!has_work && !score->is_driving) return;
    score->is_driving = has_work;
    Driver driver = {{params, settings}, score_timeline(settings), {{params}, {&settings->named}}};
    for (Overlay *overlay = driver.overlays; overlay < driver.overlays + 2; overlay++)
        overlay->numbers = memory_new((overlay->params->list.count + 1) * sizeof(double *));
    drive_keys(&driver, score, time);
    drive_bindings(&driver, score, feed);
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
