// The sound card, through SDL: a capture device and the speakers.
#pragma once

#include "parts/sound/sound_file.h"

#include <SDL_audio.h>

// One channel. `name` is part of the device's, or null for the default. Each returns 0 on failure.
SDL_AudioDeviceID devices_open_capture(const char *name, Error *error);
// It takes SoundFrames.
SDL_AudioDeviceID devices_open_speakers(Error *error);
// Leaves it 0, which it accepts too.
void devices_close(SDL_AudioDeviceID *device);
