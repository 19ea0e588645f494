// A capture device, through SDL. One that is unplugged is silent until it can be opened again.
#include "lib/clock.h"
#include "lib/error.h"

#include <SDL.h>
#include <motes/input.h>

static const double LOOK_SECONDS = 0.1, RETRY_SECONDS = 1;

typedef struct {
    char *wanted;             // Part of the device's name, or empty for the default.
    char *name;               // The whole of that, or null for the default.
    SDL_AudioDeviceID device; // 0 while it is unplugged.
    double next_look;
    double silent_until; // The time up to which silence has been given in its place.
} Microphone;

// The first capture device with `part` in its name, or null. `all` gains the names that were tried.
static const char *find_device(const char *part, Text *all) {
    for (int i = 0, count = SDL_GetNumAudioDevices(true); i < count; i++) {
        const char *name = SDL_GetAudioDeviceName(i, true);
        if (name && strcasestr(name, part)) return name;
        if (name) text_format(all, "%s'%s'", all->length ? ", " : "", name);
    }
    return NULL;
}

static bool connect_device(Microphone *microphone, Error *error) {
    if (*microphone->wanted) {
        Text all = {0};
        string_replace(&microphone->name, find_device(microphone->wanted, &all));
        if (!microphone->name)
            fail(error, "no capture device has '%.100s' in its name; there %s %s",
                 microphone->wanted, all.length ? "are" : "is", all.length ? all.data : "none");
        text_free(&all);
        if (!microphone->name) return false;
    }
    SDL_AudioSpec form = {
        .freq = MOTES_INPUT_RATE, .format = AUDIO_S16SYS, .channels = 1, .samples = 512};
    microphone->device = SDL_OpenAudioDevice(microphone->name, true, &form, NULL, 0);
    if (!microphone->device) return fail(error, "cannot open a capture device: %s", SDL_GetError());
    SDL_PauseAudioDevice(microphone->device, false);
    return true;
}

static int open_microphone(motes_input_host *host, const char *argument) {
    Error error = {0};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) {
        fail(&error, "cannot open a capture device: %s", SDL_GetError());
    } else {
        host->state = memory_copy(&(Microphone){string_copy(argument)}, sizeof(Microphone));
        if (connect_device(host->state, &error)) return 1;
    }
    return (host->fail)(host, error.problems[0].message);
}

// SDL 2 stops a device that is lost. SDL 3, under sdl2-compat, only takes it off the list.
static bool has_gone(const Microphone *microphone) {
    if (SDL_GetAudioDeviceStatus(microphone->device) == SDL_AUDIO_STOPPED) return true;
    if (!microphone->name) return false;
    Text others = {0};
    bool is_listed = find_device(microphone->name, &others);
    text_free(&others);
    return !is_listed;
}

static void give_silence(motes_input_host *host, Microphone *microphone) {
    enum { MOST_SAMPLES = MOTES_INPUT_RATE / 2 };
    static const int16_t silence[MOST_SAMPLES];
    double now = clock_seconds(), owed = (now - microphone->silent_until) * MOTES_INPUT_RATE;
    host->sound(host, silence, (uint32_t)MIN(owed, MOST_SAMPLES));
    microphone->silent_until = now;
}

static int poll_microphone(motes_input_host *host) {
    Microphone *microphone = host->state;
    if (!microphone->device) {
        give_silence(host, microphone);
        if (clock_is_due(&microphone->next_look, RETRY_SECONDS))
            connect_device(microphone, &(Error){0});
        return 0;
    }
    int16_t samples[4096];
    for (uint32_t size; (size = SDL_DequeueAudio(microphone->device, samples, sizeof samples));)
        host->sound(host, samples, size / sizeof *samples);
    if (clock_is_due(&microphone->next_look, LOOK_SECONDS) && has_gone(microphone)) {
        SDL_CloseAudioDevice(microphone->device);
        microphone->device = 0;
        microphone->silent_until = clock_seconds();
        (host->fail)(host, "the capture device has gone; the run hears silence until it returns");
    }
    return 0;
}

static void close_microphone(motes_input_host *host) {
    Microphone *microphone = host->state;
    if (!microphone) return;
    if (microphone->device) SDL_CloseAudioDevice(microphone->device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    free(microphone->wanted);
    free(microphone->name);
    free(microphone);
}

MOTES_INPUT(.description = "A capture device, as --audio input", .argument = "NAME",
            .traits = MOTES_INPUT_GIVES_SOUND, .open = open_microphone, .poll = poll_microphone,
            .close = close_microphone);
