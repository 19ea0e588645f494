// Keeps a score with a run's settings: what snapshots hold of it, and what becomes of it at a
// switch, a restart and `undo`.
#include "run/setup.h"

#include "lib/number.h"
#include "lib/path.h"
#include "parts/score/score.h"
#include "run/layer.h"

#include <string.h>
#include <strings.h>

// Facts of a snapshot. The names of values follow the first two.
static const char OVERRIDDEN[] = "overridden.", GLIDE_FROM[] = "glide.from.";
static const char GLIDE_START[] = "glide.start", GLIDE_SECONDS[] = "glide.seconds";

static const char CURVE[] = "timeline.curve", LOOP[] = "timeline.loop", FADE[] = "timeline.fade";
static const char *const curves[] = {[CURVE_SMOOTH] = "smooth", [CURVE_LINEAR] = "linear", NULL};
static const char PATH[] = "timeline.path";
static const char *const paths[] = {[PATH_ROUND] = "round", [PATH_STRAIGHT] = "straight", NULL};

static const SettingRow rows[] = {
    {"smooth",
     SETTING_SAVED_IF_GIVEN | SETTING_FEEDS_HOOKS,
     {"timeline.curve", PARAM_CHOICE(curves), .help = "How values go from key to key"},
     .after = "render.size"},
    {"round",
     SETTING_SAVED_IF_GIVEN | SETTING_FEEDS_HOOKS,
     {"timeline.path", PARAM_CHOICE(paths),
      .help = "Whether the camera's keys go round its target"},
     .after = CURVE},
    {"0",
     SETTING_SAVED_IF_GIVEN | SETTING_FEEDS_HOOKS,
     {"timeline.loop", PARAM_FLOAT(1), .form = FORM_EXACT, PARAM_ONLY(0, MOST_TIME),
      .help = "Seconds after which the keys start again; 0 for never"},
     .after = PATH},
    {0},
};

extern const SetupHooks score_setup;

Score *score_of(const Settings *settings) {
    return settings_data(settings, &score_setup);
}

TimelineSettings score_timeline(const Settings *settings) {
    return (TimelineSettings){.curve = (int32_t)settings_number(settings, CURVE),
                              .path = (int32_t)settings_number(settings, PATH),
                              .loop = settings_number(settings, LOOP),
                              .fade = settings_number(settings, FADE)};
}

static void copy_score(void *to, const void *from) {
    const Score *score = from;
    Score *copy = to;
    *copy = *score;
    copy->tracks = tracks_copy(&score->tracks);
    copy->overridden = pairs_copy(&score->overridden);
    copy->bindings = bindings_copy(&score->bindings);
    copy->glide.from = pairs_copy(&score->glide.from);
}

static void free_score(void *data) {
    Score *score = data;
    tracks_free(&score->tracks);
    pairs_free(&score->overridden);
    bindings_free(&score->bindings);
    pairs_free(&score->glide.from);
}

static void put_prefixed(Pairs *pairs, const char *prefix, const char *name, const char *value) {
    char *full = string_format("%s%s", prefix, name);
    pairs_set(pairs, full, value);
    free(full);
}

// Without `values.params`, every name is taken to fit.
static bool fits(Values values, const char *name) {
    return !values.params || movable_slice(values, name, &(Slice){0}, &(Error){0});
}

// Leaves out the entries whose parameters are missing.
static void describe(Values values, const char *path, Pairs *keys) {
    (void)path;
    const Score *score = score_of(values.settings);
    array_each (track, &score->tracks) {
        if (!fits(values, track->name)) continue;
        const char *section = strchr(track->name, '.') ? "" : "parameters.";
        array_each (key, &track->keys) {
            char *name =
                string_format("%s%s@%s", section, track->name, number_double(key->time).text);
            array_push(keys, (Pair){name, string_copy(key->value)});
        }
    }
    array_each (binding, &score->bindings) {
        char *text = binding_text(binding);
        if (fits(values, binding->name)) put_prefixed(keys, KEY_CONTROLS, binding->name, text);
        free(text);
    }
}

static void save(const Settings *settings, const char *path, Pairs *facts) {
    const Score *score = score_of(settings);
    describe((Values){.settings = settings}, path, facts);
    array_each (pair, &score->overridden) put_prefixed(facts, OVERRIDDEN, pair->name, "1");
    array_each (pair, &score->glide.from) put_prefixed(facts, GLIDE_FROM, pair->name, pair->value);
    if (!score->glide.from.count) return;
    pairs_set(facts, GLIDE_START, number_double(score->glide.start).text);
    pairs_set(facts, GLIDE_SECONDS, number_double(score->glide.seconds).text);
}

// Whether a stored entry would bind a name, or a control, that the user has bound to a controller.
// Such an entry is left out.
static bool clashes_with_user(const Score *score, const Pair *entry) {
    if (!score_is_binding(entry->name)) return false;
    size_t length = strcspn(entry->value, " \t");
    array_each (own, &score->bindings) {
        if (own->from_scene || binding_is_of_sound(own)) continue;
        if (!strcasecmp(own->name, entry->name + strlen(KEY_CONTROLS))) return true;
        if (!strncmp(own->source, entry->value, length) && !own->source[length]) return true;
    }
    return false;
}

static void restore(Settings *settings, const char *path, const Pairs *facts) {
    (void)path;
    Score *score = score_of(settings);
    Error ignored = {0};
    array_each (fact, facts) {
        const char *name = fact->name, *value = fact->value;
        if (settings_entry_keeper(name) == &score_setup && !clashes_with_user(score, fact))
            score_set((Values){.settings = settings}, name, value, true, &ignored);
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

// A blend is forgotten when it ends.
static bool is_blending(const Settings *settings) {
    return score_of(settings)->glide.from.count;
}

// Drops the keys, and what the old scene made of the sound. Controllers stay bound. `starts_afresh`
// is for a scene that must run the same whatever came before.
static void leave_scene(Score *score, bool starts_afresh) {
    tracks_free(&score->tracks);
    pairs_free(&score->overridden);
    pairs_free(&score->glide.from);
    for (size_t i = score->bindings.count; i-- > 0;) {
        Binding *binding = &score->bindings.items[i];
        if (binding_is_of_sound(binding) && (binding->from_scene || starts_afresh))
            bindings_remove(&score->bindings, binding);
    }
}

static void note_glide_start(Score *score, const Params *params) {
    array_each (param, &params->list) {
        if (!score_can_move(param) || param->type.scalar != SCALAR_FLOAT) continue;
        Text text = {0};
        slice_format(slice_whole(param), param->values, &text);
        pairs_set(&score->glide.from, param->name, text.data);
        text_free(&text);
    }
}

// A preset that keeps the particles blends in from the values that they have now.
static void start_glide(const Switch *change) {
    const World *world = change->layer->world;
    const Settings *present = &change->layer->setup.settings;
    if (!settings_is_given(change->settings, FADE) && settings_is_given(present, FADE))
        settings_pin(change->settings, present, FADE);
    double seconds = settings_number(change->settings, FADE);
    if (seconds <= 0) return;
    Score *score = score_of(change->settings);
    if (path_is_same(world->behaviour->path, change->behaviour->path))
        note_glide_start(score, &world->behaviour->params);
    note_glide_start(score, &present->named);
    score->glide.start = world->clock->time;
    score->glide.seconds = seconds;
}

// The config files' bindings may be for any behaviour, and outlast a scene's fresh start.
static bool bind_from_config(const Switch *change, Error *error) {
    const Bindings *bindings = &score_of(change->settings)->bindings;
    array_each (key, &change->layer->shared->config) {
        if (!score_is_binding(key->name)) continue;
        if (bindings_find(bindings, key->name + strlen(KEY_CONTROLS))) continue;
        if (!score_set((Values){.settings = change->settings}, key->name, key->value, false, error))
            return error_locate(error, "default.ini", 0);
    }
    return true;
}

static bool switch_score(const Switch *change, Error *error) {
    if (!change->layer->world) return true;
    Score *score = score_of(change->settings);
    leave_scene(score, change->has_scene && !change->keeps);
    if (!change->has_scene) {
        if (change->remembered) score->tracks = tracks_copy(&score_of(change->remembered)->tracks);
        return true;
    }
    if (change->keeps)
        start_glide(change);
    else if (!bind_from_config(change, error))
        return false;
    for (size_t i = change->keys->count; i-- > 0;)
        if (clashes_with_user(score, &change->keys->items[i]))
            pairs_remove(change->keys, change->keys->items[i].name);
    return true;
}

static void stop_glide(Settings *settings) {
    pairs_free(&score_of(settings)->glide.from);
}

// `undo` leaves the controllers bound as they are now.
static void keep_controllers(Settings *settings, const Settings *present) {
    Bindings *bindings = &score_of(settings)->bindings;
    for (size_t i = bindings->count; i-- > 0;)
        if (!binding_is_of_sound(&bindings->items[i]))
            bindings_remove(bindings, &bindings->items[i]);
    Bindings copies = bindings_copy(&score_of(present)->bindings);
    array_each (copy, &copies)
        if (binding_is_of_sound(copy) || bindings_find(bindings, copy->name))
            binding_free(copy);
        else
            array_push(bindings, *copy);
    array_free(&copies);
}

static void list_if_waiting(Values values, const char *name, Text *out) {
    if (!fits(values, name)) text_format(out, "%s%s", out->length ? ", " : "", name);
}

// Lists the names with keys or bindings that fit nothing, with commas between.
static void list_waiting(Values values, Text *out) {
    const Score *score = score_of(values.settings);
    array_each (track, &score->tracks) list_if_waiting(values, track->name, out);
    array_each (binding, &score->bindings) {
        bool has_keys = false;
        array_each (track, &score->tracks) has_keys |= string_is(track->name, binding->name);
        if (!has_keys) list_if_waiting(values, binding->name, out);
    }
}

static void tell_of_waiting(const Layer *layer, Values before) {
    Text waited = {0}, waiting = {0};
    list_waiting(before, &waited);
    list_waiting(layer_values(layer), &waiting);
    if (waiting.length && !string_is(waiting.data, waited.data))
        messages_notice(layer->messages,
                        "%s has no %s; keys and bindings wait for their parameter's return",
                        layer->world->behaviour->name, waiting.data);
    array_each (binding, &score_of(&layer->setup.settings)->bindings) {
        const Binding *old = bindings_find(&score_of(before.settings)->bindings, binding->name);
        bool is_new = !old || !string_is(old->source, binding->source);
        if (is_new && !binding_check_input(binding, &(Error){0}))
            messages_notice(layer->messages, "%s waits for the input %.*s, which is not installed",
                            binding->name, (int)strcspn(binding->source, ":"), binding->source);
    }
    text_free(&waited);
    text_free(&waiting);
}

const SetupHooks score_setup = {
    .settings = rows,
    .size = sizeof(Score),
    .copy = copy_score,
    .free = free_score,
    .entries = (const char *const[]){"*@*", KEY_CONTROLS "*", NULL},
    .set = score_set,
    .get = score_get,
    .describe = describe,
    .save = save,
    .restore = restore,
    .drive = score_drive,
    .note_choice = score_note_choice,
    .forgets = is_blending,
    .plan_switch = switch_score,
    .plan_restart = stop_glide,
    .plan_return = keep_controllers,
    .tell = tell_of_waiting,
};
