#include "parts/sound/devices.h"

#include <SDL.h>
#include <string.h>

static const char *find_capture_device(const char *part, Error *error) {
    Text all = {0};
    const char *found = NULL;
    for (int i = 0, count = SDL_GetNumAudioDevices(true); i < count && !found; i++) {
        const char *name = SDL_GetAudioDeviceName(i, true);
        if (name && strcasestr(name, part)) found = name;
        if (name) text_format(&all, "%s'%s'", all.length ? ", " : "", name);
    }
    if (!found)
        fail(error, "no capture device has '%.100s' in its name; there %s %s", part,
             all.length ? "are" : "is", all.length ? all.data : "none");
    text_free(&all);
    return found;
}

static SDL_AudioDeviceID open_device(bool captures, const char *part, Error *error) {
    const char *what = captures ? "a capture device" : "the speakers";
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) {
        fail(error, "cannot open %s: %s", what, SDL_GetError());
        return 0;
    }
    const char *name = part ? find_capture_device(part, error) : NULL;
    SDL_AudioSpec wanted = {
        .freq = SOUND_RATE, .format = AUDIO_S16SYS, .channels = captures ? 1 : 2, .samples = 512};
    SDL_AudioDeviceID device = 0;
    if ((name || !part) && !(device = SDL_OpenAudioDevice(name, captures, &wanted, NULL, 0)))
        fail(error, "cannot open %s: %s", what, SDL_GetError());
    if (device)
        SDL_PauseAudioDevice(device, false);
    else
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    return device;
}

SDL_AudioDeviceID devices_open_capture(const char *name, Error *error) {
    return open_device(true, name, error);
}

SDL_AudioDeviceID devices_open_speakers(Error *error) {
    return open_device(false, NULL, error);
}

void devices_close(SDL_AudioDeviceID *device) {
    if (!*device) return;
    SDL_CloseAudioDevice(*device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    *device = 0;
}
