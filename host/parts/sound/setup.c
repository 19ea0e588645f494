// Keeps the source of sound with a run's settings, so that scenes, snapshots and `undo` carry it.
#include "run/setup.h"

#include "lib/number.h"
#include "lib/path.h"
#include "parts/sound/source.h"
#include "run/layer.h"
#include "run/saved_run.h"

static const char FULL_PATH[] = "audio.file"; // The fact of a snapshot that says where a song was.

static const char LEAD[] = "audio.lead";

typedef struct {
    char *source; // Null for silence.
    bool is_from_scene;
    char *chosen;  // The user's own source, which returns when a scene's has gone. Or null.
    char *refused; // A capture device that a scene has named, until the user has been told.
    double lead;   // Seconds by which the sound is ahead of the clock, since it played on through a
                   // switch.
} Audio;

extern const SetupHooks sound_setup;

static Audio *audio_of(const Settings *settings) {
    return settings_data(settings, &sound_setup);
}

const char *source_of(const Settings *settings) {
    return audio_of(settings)->source;
}

double source_lead(const Settings *settings) {
    return audio_of(settings)->lead;
}

bool source_is_set(const char *source) {
    return source && *source && !string_is(source, "none");
}

bool source_is_live(const char *source) {
    return source && (string_is(source, "input") || string_starts(source, "input:"));
}

static bool is_path(const char *source) {
    return source_is_set(source) && !source_is_live(source);
}

static void copy_audio(void *to, const void *from) {
    const Audio *audio = from;
    *(Audio *)to = (Audio){string_copy(audio->source), audio->is_from_scene,
                           string_copy(audio->chosen), string_copy(audio->refused), audio->lead};
}

static void free_audio(void *data) {
    Audio *audio = data;
    free(audio->source);
    free(audio->chosen);
    free(audio->refused);
}

static void choose(Audio *audio, const char *source, bool from_scene) {
    // Only the user opens a capture device, so a scene that names one gets the user's source.
    if (from_scene) string_replace(&audio->refused, source_is_live(source) ? source : NULL);
    if (from_scene && source_is_live(source)) source = audio->chosen;
    string_replace(&audio->source, source_is_set(source) ? source : NULL);
    audio->is_from_scene = from_scene;
    if (!from_scene) string_replace(&audio->chosen, audio->source);
}

static bool set(Values values, const char *name, const char *value, bool from_scene, Error *error) {
    (void)name, (void)error;
    choose(audio_of(values.settings), value, from_scene);
    return true;
}

static char *get(Values values, const char *name, Error *error) {
    (void)name, (void)error;
    const char *source = source_of(values.settings);
    return string_copy(source ? source : "");
}

static void describe(Values values, const char *path, Pairs *keys) {
    const char *source = source_of(values.settings);
    if (!source) return;
    if (source_is_live(source)) {
        pairs_set(keys, KEY_AUDIO, source);
        return;
    }
    // A file may be called `input` or `none`.
    char *file = path_relative(path, source);
    char *value = string_format("%s%s", is_path(file) ? "" : "./", file);
    array_push(keys, (Pair){string_copy(KEY_AUDIO), value});
    free(file);
}

static void save(const Settings *settings, const char *path, Pairs *facts) {
    describe((Values){.settings = settings}, path, facts);
    const char *source = source_of(settings);
    if (is_path(source)) array_push(facts, (Pair){string_copy(FULL_PATH), path_real(source)});
    if (source_lead(settings) != 0)
        pairs_set(facts, LEAD, number_double(source_lead(settings)).text);
}

static void restore(Settings *settings, const char *path, const Pairs *facts) {
    const char *source = pairs_get(facts, KEY_AUDIO);
    if (!source) return;
    if (pairs_get(facts, LEAD)) number_parse(pairs_get(facts, LEAD), &audio_of(settings)->lead);
    char *found = source_is_live(source)
                      ? string_copy(source)
                      : saved_run_find_file(path, source, pairs_get(facts, FULL_PATH));
    choose(audio_of(settings), found, true);
    free(found);
}

// A scene's source goes with the scene, but a preset does not interrupt the music.
static bool switch_source(const Switch *change, Error *error) {
    (void)error;
    Audio *audio = audio_of(change->settings);
    if (change->keeps && audio->source) pairs_remove(change->keys, KEY_AUDIO);
    if (!change->keeps) audio->lead = 0;
    if (!change->keeps && audio->is_from_scene) {
        string_replace(&audio->source, audio->chosen);
        audio->is_from_scene = false;
    }
    return true;
}

static void start_again(Settings *settings) {
    audio_of(settings)->lead = 0;
}

// With no sound playing, a scene may bring its own.
static void play_on(Settings *settings, const Settings *present, double seconds) {
    if (!source_of(present)) return;
    Audio *audio = audio_of(settings);
    free_audio(audio);
    copy_audio(audio, audio_of(present));
    audio->lead += seconds;
}

// `undo` does not bring back a capture device that the user has since turned off.
static void keep_device_closed(Settings *settings, const Settings *present) {
    Audio *audio = audio_of(settings);
    const char *chosen_now = audio_of(present)->chosen;
    if (!source_is_live(audio->chosen) || string_is(audio->chosen, chosen_now)) return;
    string_replace(&audio->chosen, chosen_now);
    if (source_is_live(audio->source)) string_replace(&audio->source, chosen_now);
}

static void tell_of_device(const Layer *layer, Values before) {
    (void)before;
    Audio *audio = audio_of(&layer->setup.settings);
    if (audio->refused && !audio->source)
        messages_notice(layer->messages,
                        "%s listens to a capture device, which stays closed; to open it, add "
                        "--audio %s, or use `set " KEY_AUDIO " %s`",
                        layer->setup.scene.path, audio->refused, audio->refused);
    string_replace(&audio->refused, NULL);
}

const SetupHooks sound_setup = {
    .size = sizeof(Audio),
    .copy = copy_audio,
    .free = free_audio,
    .entries = (const char *const[]){KEY_AUDIO, NULL},
    .set = set,
    .get = get,
    .is_path = is_path,
    .describe = describe,
    .save = save,
    .restore = restore,
    .plan_switch = switch_source,
    .plan_restart = start_again,
    .plan_carry_on = play_on,
    .plan_return = keep_device_closed,
    .tell = tell_of_device,
};
