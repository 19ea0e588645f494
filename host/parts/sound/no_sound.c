// For a build without sound. Nothing opens, so the rest is never reached.
#include "parts/sound/sound.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)

Sound *sound_open(const char *source, Error *error) {
    fail(error, "this build of motes lacks sound; install KISS FFT and build it again");
    return NULL;
}

void sound_close(Sound *sound) {}

const Hearing *sound_hear(Sound *sound, double time, bool *changed, Error *error) {
    return NULL;
}

void sound_for_film(Sound *sound, double time, double seconds, size_t count, SoundFrame *out,
                    Error *error) {}

void sound_play(Sound *sound, double time, double speed, Error *error) {}

void sound_capture(Sound *sound, Text *text, Error *error) {}

bool sound_replay(Sound *sound, const char *text, Error *error) {
    return false;
}

// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
