// Keeps a run hearing the source that its settings name. Live sound comes in between steps, and is
// announced as `hear` commands, so that a journal can play it again.
#include "parts/inputs/inputs.h"
#include "parts/sound/listener.h"

#include "control/commands.h"
#include "parts/built.h"
#include "parts/sound/sound.h"
#include "parts/sound/source.h"
#include "run/change.h"

#ifdef MOTES_WITH_JOURNAL
#include "parts/journal/journal.h"
#else
#define journal_is_open(session) false
#endif

#include <math.h>
#include <strings.h>

typedef struct {
    Sound *sound;      // Null with no source, or if it would not open.
    char *source;      // The one that was last opened, or tried.
    bool is_announced; // There has been a `hear` command for this source.
    bool is_replaying; // Live sound comes from commands, so no device is opened.
    bool is_lost;      // The sound failed, or would not open.
} Listener;

extern const Service sound_service;

static Listener *listener_of(const Session *session) {
    return session_state(session, &sound_service);
}

static double place_at(const Session *session, double time) {
    return time + source_lead(&session->layer->setup.settings);
}

// Takes over the sound, which may be null.
static void replace_sound(Session *session, Sound *sound, const char *source) {
    Listener *listener = listener_of(session);
    if (listener->sound) hearing_give(session->layer, NULL);
    sound_close(listener->sound);
    listener->sound = sound;
    listener->is_announced = false;
    string_replace(&listener->source, source);
    session->driven_time = NAN;
}

// Plain `input` means any input that gives sound, ahead of the microphone. Null if there is none.
static Input *other_input(const Session *session, const char *source) {
    if (listener_of(session)->is_replaying || !string_is(source, "input")) return NULL;
    return inputs_find_sound(session);
}

static Sound *open_source(const Session *session, const char *source, Error *error) {
    if (!source) return NULL;
    bool is_replayed = listener_of(session)->is_replaying && source_is_live(source);
    return sound_open(is_replayed || other_input(session, source) ? NULL : source, error);
}

static void note_loss(Session *session, const Error *error) {
    messages_error(&session->messages, error);
    if (error->count) listener_of(session)->is_lost = true;
}

// A replay holds its live sound, so a capture device that would not open is no loss to it.
static void follow_script(Session *session) {
    Listener *listener = listener_of(session);
    if (!session->script.is_replay || listener->is_replaying) return;
    listener->is_replaying = true;
    if (source_is_live(listener->source)) listener->is_lost = false;
}

// A source that will not open is reported once, and is silent.
static void follow(Session *session) {
    Listener *listener = listener_of(session);
    Layer *layer = session->layer;
    const char *source = source_of(&layer->setup.settings);
    follow_script(session);
    if (!source && !listener->source) return;
    Error error = {0};
    if (!string_is(source, listener->source)) {
        Sound *sound = open_source(session, source, &error);
        // The silence of a missing device goes in the journal, so that a replay hears no other.
        if (!sound && source_is_live(source)) sound = sound_open(NULL, &error);
        replace_sound(session, sound, source);
    }
    bool changed = false;
    const Hearing *hearing = NULL;
    if (listener->sound)
        hearing = sound_hear(listener->sound, place_at(session, layer->world->clock->time),
                             &changed, &error);
    if (changed || hearing != hearing_of(layer)) {
        hearing_give(layer, hearing);
        session->driven_time = NAN;
    }
    note_loss(session, &error);
}

// A command that chooses a source fails, and changes nothing, if the source will not open.
static bool before_command(const Call *call) {
    follow_script(call->session);
    bool assigns = string_is(call->name, "set") || string_is(call->name, "unset");
    if (!assigns || strcasecmp(call->words[0], KEY_AUDIO) != 0 || !call->layer->world) return true;
    const char *source = call->count > 1 && source_is_set(call->words[1]) ? call->words[1] : NULL;
    Sound *sound = open_source(call->session, source, call->error);
    if (source && !sound) return false;
    replace_sound(call->session, sound, source);
    return true;
}

static void poll_device(Session *session) {
    Sound *sound = listener_of(session)->sound;
    if (!sound) return;
    Error loss = {0};
    sound_poll(sound, &loss);
    note_loss(session, &loss);
}

// Takes in live sound.
static bool before_step(Session *session, NextStep *next, Error *error) {
    Listener *listener = listener_of(session);
    if (next->follows_at_once || !listener->sound || !source_is_live(listener->source)) return true;
    bool is_written_down = journal_is_open(session);
    if (is_written_down && !layer_check(session->layer, true, error)) return false;
    Text samples = {0};
    Error loss = {0};
    sound_capture(listener->sound, other_input(session, listener->source),
                  is_written_down ? &samples : NULL, &loss);
    note_loss(session, &loss);
    if (samples.length || !listener->is_announced)
        session_announce(session, "hear", &(Strings){&samples.data, samples.length ? 1 : 0});
    listener->is_announced = true;
    text_free(&samples);
    session_follow(session);
    return true;
}

static bool command_hear(const Call *call) {
    Listener *listener = listener_of(call->session);
    bool is_live = listener->sound && source_is_live(listener->source);
    Sound *sound = is_live ? listener->sound : sound_open(NULL, call->error);
    if (!sound) return false;
    if (!sound_replay(sound, call->count ? call->words[0] : "", call->error)) {
        if (!is_live) sound_close(sound);
        return false;
    }
    listener->is_replaying = true;
    if (is_live) return true;
    replace_sound(call->session, sound, "input");
    return layer_set(call->session->layer, KEY_AUDIO, "input", call->error);
}

// Plays a file through the speakers, or falls silent.
static void after_frame(Session *session, bool is_moving) {
    Sound *sound = listener_of(session)->sound;
    if (!sound) return;
    Error error = {0};
    sound_play(sound, place_at(session, session->layer->world->clock->time),
               is_moving ? session->shared.speed : 0, &error);
    messages_error(&session->messages, &error);
}

bool listener_has_sound(const Session *session) {
    return listener_of(session)->sound;
}

void listener_read(Session *session, double time, double seconds, size_t count, SoundFrame *out) {
    Error error = {0};
    sound_for_video(listener_of(session)->sound, place_at(session, time), seconds, count, out,
                    &error);
    note_loss(session, &error);
}

// Removes the flags that give the source, in any letter case, and returns the last one's value. The
// caller frees it.
static char *take_source(Pairs *flags) {
    char *source = NULL;
    for (size_t i = flags->count; i-- > 0;) {
        if (strcasecmp(flags->items[i].name, KEY_AUDIO) != 0) continue;
        if (!source) source = string_copy(flags->items[i].value);
        pairs_remove(flags, flags->items[i].name);
    }
    return source;
}

static bool check_options(Options *options, Error *error) {
    (void)error;
    char *source = take_source(&options->flags);
    if (!source && inputs_will_give_sound(options)) source = string_copy("input");
    if (!source) return true;
    pairs_set(&options->flags, KEY_AUDIO, source);
    if (source_is_live(source)) options->is_live = true;
    array_push(&options->read, source);
    return true;
}

// A microphone that only the config file names must not keep a conversion running for ever.
static bool start(Session *session, Error *error) {
    (void)error;
    if (source_is_live(listener_of(session)->source) && session->options->has_steps)
        session->is_live = true;
    return true;
}

static bool finish(Session *session, Error *error) {
    follow_script(session);
    if (!session->options->gpu.headless || !listener_of(session)->is_lost) return true;
    return fail(error, "the run lost its sound, and went on in silence");
}

static void destroy(Session *session) {
    replace_sound(session, NULL, NULL);
}

static const Option option_table[] = {
    {"--audio", "FILE|input", "Listen to a file, or to a capture device", .setting = KEY_AUDIO,
     .after = "--commands"},
    {0},
};

static const Command commands[] = {
    {"hear", "[SAMPLES]", 0, 1, command_hear,
     "Feed in sound; a take uses it to replay a microphone", COMMAND_CHANGES, .after = "preset"},
    {0},
};

const Service sound_service = {
    .options = option_table,
    .commands = commands,
    .size = sizeof(Listener),
    .check_options = check_options,
    .start = start,
    .before_command = before_command,
    .follow = follow,
    .poll = poll_device,
    .before_step = before_step,
    .after_frame = after_frame,
    .close = finish,
    .destroy = destroy,
};
