#include "parts/sound/listener.h"
#include "parts/sound/source.h"

#include "base/interrupt.h"
#include "run/change.h"

#include <math.h>

// Takes over the sound, which may be null.
static void replace_sound(Listener *listener, Sound *sound, const char *source) {
    if (listener->sound) hearing_give(listener->run, NULL);
    sound_close(listener->sound);
    listener->sound = sound;
    listener->is_journaled = false;
    listener->time = NAN;
    string_replace(&listener->source, source);
}

void listener_free(Listener *listener) {
    replace_sound(listener, NULL, NULL);
}

static Sound *open_source(const Listener *listener, const char *source, Error *error) {
    if (!source) return NULL;
    return sound_open(listener->is_replaying && source_is_live(source) ? NULL : source, error);
}

static void note_loss(Listener *listener, const Error *error) {
    messages_error(listener->run->messages, error);
    error_merge(&listener->failure, error);
}

static void follow_sound(Listener *listener) {
    Run *run = listener->run;
    const char *source = source_of(&run->setup.settings);
    Error error = {0};
    if (!string_is(source, listener->source)) {
        Sound *sound = open_source(listener, source, &error);
        // The silence of a missing device goes in the journal, so that a replay hears no other.
        if (!sound && source_is_live(source)) sound = sound_open(NULL, &error);
        replace_sound(listener, sound, source);
    }
    bool changed = false;
    const Hearing *hearing =
        listener->sound ? sound_hear(listener->sound, run->world->clock->time, &changed, &error)
                        : NULL;
    if (changed || hearing != hearing_of(run)) {
        hearing_give(run, hearing);
        listener->time = NAN;
    }
    note_loss(listener, &error);
}

void listener_follow(Listener *listener) {
    Run *run = listener->run;
    if (!run->world) return;
    if (listener->source || source_of(&run->setup.settings)) follow_sound(listener);
    if (listener->time != run->world->clock->time) run_drive(run);
    listener->time = run->world->clock->time;
}

bool listener_choose(Listener *listener, const char *source, Error *error) {
    if (!listener->run->world) return fail(error, "nothing is running yet");
    if (!source_is_set(source)) source = NULL;
    Sound *sound = open_source(listener, source, error);
    if (source && !sound) return false;
    replace_sound(listener, sound, source);
    return run_set(listener->run, KEY_AUDIO, source, error);
}

void listener_capture(Listener *listener) {
    if (!listener->sound || !source_is_live(listener->source)) return;
    Text samples = {0};
    Error error = {0};
    sound_capture(listener->sound, listener->journal->stream ? &samples : NULL, &error);
    note_loss(listener, &error);
    if (samples.length || !listener->is_journaled)
        journal_add(listener->journal, "hear", &(Strings){&samples.data, samples.length > 0});
    listener->is_journaled = true;
    text_free(&samples);
    listener_follow(listener);
}

bool listener_replay(Listener *listener, const char *samples, Error *error) {
    bool is_live = listener->sound && source_is_live(listener->source);
    Sound *sound = is_live ? listener->sound : sound_open(NULL, error);
    if (!sound || !sound_replay(sound, samples, error)) {
        if (!is_live) sound_close(sound);
        return false;
    }
    listener->is_replaying = true;
    if (is_live) return true;
    replace_sound(listener, sound, "input");
    return run_set(listener->run, KEY_AUDIO, "input", error);
}

void listener_record_step(Listener *listener, Recording *recording) {
    if (!listener->sound || !recording->video) return;
    const Run *run = listener->run;
    double dt = run->world->inputs.dt, speed = run->shared->speed;
    if (dt / speed * recording->fps > 1e6) return; // The recording refuses such a step.
    double start = ((double)recording->frame_count + recording->frames_owed) / recording->fps;
    int64_t first = llround(start * SOUND_RATE),
            end = llround(fmin(start + dt / speed, 1e9) * SOUND_RATE);
    double time = run->world->clock->time - dt, per_frame = speed / SOUND_RATE;
    Error error = {0};
    SoundFrame frames[8192];
    for (int64_t at = first; at < end && !interrupted; at += (int64_t)COUNT_OF(frames)) {
        size_t count = MIN((size_t)(end - at), COUNT_OF(frames));
        sound_for_film(listener->sound, time + ((double)at - start * SOUND_RATE) * per_frame,
                       (double)count * per_frame, count, frames, &error);
        video_add_sound(recording->video, at, frames, count);
    }
    note_loss(listener, &error);
}

void listener_play(Listener *listener, bool is_moving) {
    if (!listener->sound) return;
    const Run *run = listener->run;
    Error error = {0};
    sound_play(listener->sound, run->world->clock->time, is_moving ? run->shared->speed : 0,
               &error);
    messages_error(run->messages, &error);
}
