// The sound card, through SDL: a capture device and the speakers.
#pragma once

#include "parts/sound/sound_file.h"

#include <SDL_audio.h>

// One channel. `name` is part of the device's, or null for the default. Each returns 0 on failure.
SDL_AudioDeviceID devices_open_capture(const char *name, Error *error);
// The speakers take SoundFrames.
SDL_AudioDeviceID devices_open_speakers(Error *error);
// Sets the id to 0. Accepts 0.
void devices_close(SDL_AudioDeviceID *device);
