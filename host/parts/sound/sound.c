#include "parts/sound/sound.h"

#include "lib/clock.h"
#include "parts/sound/analysis.h"
#include "parts/sound/base64.h"
#include "parts/sound/source.h"

#include <SDL.h>
#include <math.h>
#include <string.h>

// In frames.
enum {
    LIVE_KEPT = 1 << 17,
    VIDEO_MARGIN = 1024, // How far a video's live sound runs behind what has arrived.
    FILM_MOST_BEHIND = 4800,
    PLAY_AHEAD = SOUND_RATE / 4, // Enough to last through a slow frame.
    PLAY_TOLERANCE = 4000,       // The speakers jump to the run's time if they are further from it.
};

struct Sound {
    SoundFile *file; // Null for a live source.
    Analyser *analyser;
    Hearing hearing;
    int64_t heard_at; // The number of frames that had passed, or -1.
    Error *error;     // Of the call that is under way, for the analyser's reads.

    // For a file.
    SDL_AudioDeviceID speakers;
    bool tried_speakers;
    double next_played, speed; // The place in the file that is queued next, and the rate.

    // For a live source.
    int16_t *latest; // A ring of LIVE_KEPT samples.
    int64_t live_count, next_recorded;
    Input *device; // Null if its sound comes from elsewhere.
};

static void read_frames(void *context, int64_t first, size_t count, SoundFrame *out) {
    Sound *sound = context;
    if (sound->file) {
        sound_file_read(sound->file, first, count, out, sound->error);
        return;
    }
    for (int64_t at = first; at < first + (int64_t)count; at++) {
        int16_t sample = 0;
        if (at >= 0 && at < sound->live_count) sample = sound->latest[at % LIVE_KEPT];
        *out++ = (SoundFrame){sample, sample};
    }
}

static Input *open_microphone(const char *source, Error *error) {
    char *path = input_locate("microphone", error);
    Input *input = path ? input_open(path, source, (InputAnswers){0}, error) : NULL;
    free(path);
    return input;
}

static SDL_AudioDeviceID open_speakers(Error *error) {
    SDL_AudioSpec wanted = {
        .freq = SOUND_RATE, .format = AUDIO_S16SYS, .channels = 2, .samples = 512};
    bool has_audio = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    SDL_AudioDeviceID device = has_audio ? SDL_OpenAudioDevice(NULL, false, &wanted, NULL, 0) : 0;
    if (device) {
        SDL_PauseAudioDevice(device, false);
        return device;
    }
    fail(error, "cannot open the speakers: %s", SDL_GetError());
    if (has_audio) SDL_QuitSubSystem(SDL_INIT_AUDIO);
    return 0;
}

Sound *sound_open(const char *source, Error *error) {
    Sound *sound = memory_new(sizeof *sound);
    sound->analyser = analyser_create(read_frames, sound, error);
    if (!sound->analyser) {
        free(sound);
        return NULL;
    }
    sound->heard_at = -1;
    if (source_is_live(source))
        sound->device = open_microphone(source, error);
    else if (source)
        sound->file = sound_file_open(source, error);
    if (!sound->file) sound->latest = memory_new(LIVE_KEPT * sizeof *sound->latest);
    if (!source || sound->device || sound->file) return sound;
    sound_close(sound);
    return NULL;
}

void sound_close(Sound *sound) {
    if (!sound) return;
    if (sound->speakers) {
        SDL_CloseAudioDevice(sound->speakers);
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    input_close(sound->device, &(Error){0});
    sound_file_close(sound->file);
    analyser_destroy(sound->analyser);
    free(sound->latest);
    free(sound);
}

static double frame_at(double time) {
    return CLAMP(time * SOUND_RATE, 0, 1e15);
}

const Hearing *sound_hear(Sound *sound, double time, bool *changed, Error *error) {
    int64_t end = sound->file ? llround(frame_at(time)) : sound->live_count;
    if (sound->file && !sound_file_read(sound->file, end, 0, &(SoundFrame){0}, error)) end = 0;
    *changed = end != sound->heard_at;
    sound->heard_at = end;
    sound->error = error;
    if (*changed && end) analyser_hear(sound->analyser, end, &sound->hearing);
    return end ? &sound->hearing : NULL;
}

// Takes `count` frames from `first` on, `stride` apart, which changes the pitch as a tape would.
static void resample(Sound *sound, double first, double stride, size_t count, SoundFrame *out) {
    SoundFrame block[1024];
    int64_t start = -(int64_t)COUNT_OF(block);
    for (size_t i = 0; i < count; i++) {
        double place = fmin(first + (double)i * stride, 1e15), share = place - floor(place);
        if ((int64_t)place + 1 >= start + (int64_t)COUNT_OF(block))
            read_frames(sound, start = (int64_t)place, COUNT_OF(block), block);
        const SoundFrame *pair = block + ((int64_t)place - start);
        out[i] =
            (SoundFrame){(int16_t)lrint(pair[0].left + share * (pair[1].left - pair[0].left)),
                         (int16_t)lrint(pair[0].right + share * (pair[1].right - pair[0].right))};
    }
}

void sound_for_video(Sound *sound, double time, double seconds, size_t count, SoundFrame *out,
                     Error *error) {
    sound->error = error;
    if (sound->file) {
        resample(sound, frame_at(time), seconds * SOUND_RATE / (double)count, count, out);
        return;
    }
    // Samples arrive in bursts, so the video takes them evenly from a little way back.
    int64_t behind = sound->live_count - sound->next_recorded - (int64_t)count;
    if (behind < 0 || behind > FILM_MOST_BEHIND)
        sound->next_recorded = sound->live_count - (int64_t)count - VIDEO_MARGIN;
    read_frames(sound, sound->next_recorded, count, out);
    sound->next_recorded += (int64_t)count;
}

void sound_play(Sound *sound, double time, double speed, Error *error) {
    if (sound->file && speed > 0 && !sound->tried_speakers) {
        sound->speakers = open_speakers(error);
        sound->tried_speakers = true;
    }
    if (!sound->speakers) return;
    size_t queued = SDL_GetQueuedAudioSize(sound->speakers) / sizeof(SoundFrame);
    double playing = sound->next_played - (double)queued * speed;
    if (speed != sound->speed || fabs(playing - frame_at(time)) > PLAY_TOLERANCE * speed) {
        SDL_ClearQueuedAudio(sound->speakers);
        queued = 0;
        sound->next_played = round(frame_at(time));
        sound->speed = speed;
    }
    if (speed <= 0 || queued >= PLAY_AHEAD) return;
    SoundFrame frames[PLAY_AHEAD];
    size_t count = PLAY_AHEAD - queued;
    sound->error = error;
    resample(sound, sound->next_played, speed, count, frames);
    SDL_QueueAudio(sound->speakers, frames, (uint32_t)(count * sizeof *frames));
    sound->next_played += (double)count * speed;
}

static void take_in(Sound *sound, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        memcpy(&sound->latest[sound->live_count++ % LIVE_KEPT], (const char *)bytes + 2 * i, 2);
}

void sound_poll(Sound *sound, Error *error) {
    if (!sound->device) return;
    input_poll(sound->device);
    array_each (event, &sound->device->events)
        if (event->kind == EVENT_ERROR) fail(error, "%s", event->words.items[0]);
    input_clear_events(sound->device);
}

void sound_capture(Sound *sound, Input *other, Text *text, Error *error) {
    sound_poll(sound, error);
    Input *input = sound->device ? sound->device : other;
    if (!input) return;
    take_in(sound, input->samples.items, input->samples.count);
    if (text) base64_encode(input->samples.items, input->samples.count * sizeof(int16_t), text);
    input->samples.count = 0;
}

bool sound_replay(Sound *sound, const char *text, Error *error) {
    Text bytes = {0};
    bool ok = (base64_decode(text, &bytes) && bytes.length % 2 == 0) ||
              fail(error, "that is not a list of 16-bit samples in Base64");
    if (ok) {
        input_close(sound->device, error);
        sound->device = NULL;
        take_in(sound, bytes.data, bytes.length / 2);
    }
    text_free(&bytes);
    return ok;
}
