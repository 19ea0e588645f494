// A score's entries by name: setting, reading and saving them.
#include "parts/score/score.h"

#include "base/number.h"
#include "base/path.h"
#include "run/settings.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_KEYS = 8000 }; // So that a scene can hold them all.

// In a snapshot. The names of values follow the first two.
static const char OVERRIDDEN[] = "overridden.", GLIDE_FROM[] = "glide.from.";
static const char GLIDE_START[] = "glide.start", GLIDE_SECONDS[] = "glide.seconds";

Score *score_of(const Settings *settings) {
    return (Score *)&settings->score;
}

TimelineSettings score_timeline(const Settings *settings) {
    return settings->timeline;
}

Score score_copy(const Score *score) {
    Score copy = *score;
    copy.tracks = tracks_copy(&score->tracks);
    copy.overridden = pairs_copy(&score->overridden);
    copy.bindings = bindings_copy(&score->bindings);
    copy.audio = string_copy(score->audio);
    copy.chosen_audio = string_copy(score->chosen_audio);
    copy.glide.from = pairs_copy(&score->glide.from);
    return copy;
}

void score_free(Score *score) {
    tracks_free(&score->tracks);
    pairs_free(&score->overridden);
    bindings_free(&score->bindings);
    free(score->audio);
    free(score->chosen_audio);
    pairs_free(&score->glide.from);
}

bool movable_slice(Movable movable, const char *name, Slice *slice, Error *error) {
    const Params *params = settings_route(&name) ? &movable.settings->named : movable.params;
    if (!params) return fail(error, "nothing is running yet");
    return params_slice(params, name, slice, error) &&
           (slice->param->form != FORM_FILE ||
            fail(error, "%s is a file, which keys, MIDI and OSC cannot set", name));
}

bool score_can_move(const Param *param) {
    return param->form != FORM_FILE && param->form != FORM_SIZE &&
           (!strchr(param->name, '.') || string_starts(param->name, "camera.") ||
            string_starts(param->name, "render."));
}

static bool is_binding(const char *name) {
    return !strncasecmp(name, KEY_CONTROLS, strlen(KEY_CONTROLS));
}

bool score_owns(const char *name) {
    return strchr(name, '@') || is_binding(name) || !strcasecmp(name, KEY_AUDIO);
}

bool score_is_source(const char *audio) {
    return audio && *audio && !string_is(audio, "none");
}

bool score_is_live(const char *audio) {
    return audio && (string_is(audio, "input") || string_starts(audio, "input:"));
}

void score_tell_of_device(const Score *score, const char *path, const char *source,
                          Messages *messages) {
    if (!score_is_live(source) || score->audio) return;
    messages_notice(messages,
                    "%s listens to a capture device, which stays closed; to open it, add --audio "
                    "%s, or use `set " KEY_AUDIO " %s`",
                    path, source, source);
}

// What the name of a key or of a binding refers to.
typedef struct {
    char name[NAME_SIZE + 16]; // As the parameter spells it, if there is one.
    double time;               // For a key.
    Slice slice;               // Its `param` is null if there is none just now.
} Target;

static bool find_target(Target *target, Movable movable, const char *name, Error *error) {
    settings_route(&name);
    *target = (Target){.time = target->time};
    string_put(target->name, sizeof target->name, name);
    Slice slice;
    if (!movable_slice(movable, name, &slice, error)) return false;
    target->slice = slice;
    if (strchr(name, '['))
        snprintf(target->name, sizeof target->name, "%s[%u]", slice.param->name,
                 slice.first / param_part_size(slice.param));
    else
        string_put(target->name, sizeof target->name, slice.param->name);
    return true;
}

// With `must_exist` false, it may be a parameter that an edit has removed.
static bool read_target(Target *target, Movable movable, const char *entry, bool must_exist,
                        Error *error) {
    const char *at = strchr(entry, '@');
    *target = (Target){0};
    if (at && is_binding(entry)) return fail(error, "a binding has no time: '%.100s'", entry);
    if (at && !(number_parse(at + 1, &target->time) && target->time >= 0 && isfinite(target->time)))
        return fail(error, "a key is named NAME@SECONDS, with a time of 0 or more, not '%.100s'",
                    entry);
    char *name = at ? string_format("%.*s", (int)(at - entry), entry)
                    : string_copy(entry + strlen(KEY_CONTROLS));
    bool found = find_target(target, movable, name, must_exist ? error : &(Error){0});
    free(name);
    return found || !must_exist;
}

static bool check_can_move(const Target *target, Error *error) {
    return !target->slice.param || score_can_move(target->slice.param) ||
           fail(error,
                "%s cannot follow keys or the sound; parameters can, and so can the "
                "settings of the camera and the look",
                target->name);
}

// Whether two names have numbers in common: they are equal, or one is an item of the other.
static bool overlaps(const char *a, const char *b) {
    size_t length = MIN(strlen(a), strlen(b));
    return !strncmp(a, b, length) && strchr("[", a[length]) && strchr("[", b[length]);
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
                        Error *error) {
    Binding binding = {0}, *old = bindings_find(&score->bindings, target->name);
    if (value && !(binding_parse(&binding, target->name, value, error) &&
                   check_binding(&binding, target, error))) {
        binding_free(&binding);
        return false;
    }
    if (old) bindings_remove(&score->bindings, old);
    binding.from_scene = from_scene;
    if (value) array_push(&score->bindings, binding);
    return true;
}

bool score_set(Score *score, Movable movable, const char *name, const char *value, bool from_scene,
               Error *error) {
    if (!strcasecmp(name, KEY_AUDIO)) {
        // Only the user opens a capture device, so a scene that names one gets the user's source.
        if (from_scene && score_is_live(value)) value = score->chosen_audio;
        string_replace(&score->audio, score_is_source(value) ? value : NULL);
        score->audio_from_scene = from_scene;
        if (!from_scene) string_replace(&score->chosen_audio, score->audio);
        return true;
    }
    if (!value) {
        char *old = score_get(score, movable, name, error);
        if (!old) return false;
        free(old);
    }
    Target target;
    if (!read_target(&target, movable, name, false, error)) return false;
    // In a scene, it may be for a parameter that an edit has removed.
    bool may_wait = !value || !movable.params ||
                    (from_scene && !strchr(target.name, '.') &&
                     !params_takes_file(movable.params, target.name));
    if (!may_wait && !read_target(&target, movable, name, true, error)) return false;
    if (is_binding(name)) return set_binding(score, &target, value, from_scene, error);
    if (!value) {
        tracks_remove(&score->tracks, target.name, target.time);
        return true;
    }
    if (!check_key(score, &target, value, error)) return false;
    tracks_put(&score->tracks, target.name, target.time, value);
    remove_overlapping(&score->overridden, target.name);
    return true;
}

bool score_is_users(const Score *score, const char *name, const char *value) {
    if (!is_binding(name)) return false;
    size_t source = strcspn(value, " \t");
    array_each (own, &score->bindings)
        if (!own->from_scene && !binding_is_of_sound(own) &&
            (!strcasecmp(own->name, name + strlen(KEY_CONTROLS)) ||
             (!strncmp(own->source, value, source) && !own->source[source])))
            return true;
    return false;
}

void score_take_devices(Score *score, const Score *other) {
    if (score_is_live(score->chosen_audio) &&
        !string_is(score->chosen_audio, other->chosen_audio)) {
        string_replace(&score->chosen_audio, other->chosen_audio);
        if (score_is_live(score->audio)) string_replace(&score->audio, score->chosen_audio);
    }
    for (size_t i = score->bindings.count; i-- > 0;)
        if (!binding_is_of_sound(&score->bindings.items[i]))
            bindings_remove(&score->bindings, &score->bindings.items[i]);
    Bindings copies = bindings_copy(&other->bindings);
    array_each (copy, &copies)
        if (binding_is_of_sound(copy) || bindings_find(&score->bindings, copy->name))
            binding_free(copy);
        else
            array_push(&score->bindings, *copy);
    array_free(&copies);
}

char *score_get(const Score *score, Movable movable, const char *name, Error *error) {
    if (!strcasecmp(name, KEY_AUDIO)) return string_copy(score->audio ? score->audio : "");
    Target target;
    if (!read_target(&target, movable, name, false, error)) return NULL;
    if (is_binding(name)) {
        const Binding *binding = bindings_find(&score->bindings, target.name);
        if (!binding) fail(error, "%s is not bound to anything", target.name);
        return binding ? binding_text(binding) : NULL;
    }
    const char *value = tracks_get(&score->tracks, target.name, target.time);
    if (!value) fail(error, "%s has no key at %s s", target.name, number_double(target.time).text);
    return string_copy(value);
}

bool score_note_choice(Score *score, Movable movable, const char *name, bool is_set) {
    Target target = {0};
    if (!score->is_driving && !score->tracks.count) return false;
    if (!find_target(&target, movable, name, &(Error){0})) return false;
    bool changed = remove_overlapping(&score->glide.from, target.name);
    if (!is_set) return remove_overlapping(&score->overridden, target.name) || changed;
    bool has_keys = false;
    array_each (track, &score->tracks) has_keys |= overlaps(track->name, target.name);
    if (!has_keys || pairs_get(&score->overridden, target.name)) return changed;
    pairs_set(&score->overridden, target.name, "");
    return true;
}

static void put_prefixed(Pairs *pairs, const char *prefix, const char *name, const char *value) {
    char *full = string_format("%s%s", prefix, name);
    pairs_set(pairs, full, value);
    free(full);
}

// Without `movable.params`, every entry is taken to fit.
static bool fits(Movable movable, const char *name) {
    return !movable.params || movable_slice(movable, name, &(Slice){0}, &(Error){0});
}

void score_describe(const Score *score, Movable movable, const char *path, Pairs *keys) {
    array_each (track, &score->tracks) {
        if (!fits(movable, track->name)) continue;
        const char *section = strchr(track->name, '.') ? "" : "parameters.";
        array_each (key, &track->keys)
            array_push(keys, (Pair){string_format("%s%s@%s", section, track->name,
                                                  number_double(key->time).text),
                                    string_copy(key->value)});
    }
    array_each (binding, &score->bindings) {
        char *text = binding_text(binding);
        if (fits(movable, binding->name)) put_prefixed(keys, KEY_CONTROLS, binding->name, text);
        free(text);
    }
    if (!score->audio) return;
    if (score_is_live(score->audio)) {
        pairs_set(keys, KEY_AUDIO, score->audio);
        return;
    }
    // A file may be called `input` or `none`.
    char *file = path_relative(path, score->audio);
    bool is_word = score_is_live(file) || !score_is_source(file);
    array_push(keys,
               (Pair){string_copy(KEY_AUDIO), string_format("%s%s", is_word ? "./" : "", file)});
    free(file);
}

void score_save(const Score *score, const char *path, Pairs *facts) {
    score_describe(score, (Movable){0}, path, facts);
    array_each (pair, &score->overridden) put_prefixed(facts, OVERRIDDEN, pair->name, "1");
    array_each (pair, &score->glide.from) put_prefixed(facts, GLIDE_FROM, pair->name, pair->value);
    if (!score->glide.from.count) return;
    pairs_set(facts, GLIDE_START, number_double(score->glide.start).text);
    pairs_set(facts, GLIDE_SECONDS, number_double(score->glide.seconds).text);
}

void score_restore(Score *score, const Settings *settings, const Pairs *facts) {
    Error ignored = {0};
    array_each (fact, facts) {
        const char *name = fact->name, *value = fact->value;
        if (score_owns(name) && !score_is_users(score, name, value))
            score_set(score, (Movable){.settings = settings}, name, value, true, &ignored);
        else if (string_starts(name, OVERRIDDEN))
            pairs_set(&score->overridden, name + strlen(OVERRIDDEN), "");
        else if (string_starts(name, GLIDE_FROM))
            pairs_set(&score->glide.from, name + strlen(GLIDE_FROM), value);
        else if (string_is(name, GLIDE_START))
            number_parse(value, &score->glide.start);
        else if (string_is(name, GLIDE_SECONDS))
            number_parse(value, &score->glide.seconds);
    }
}
