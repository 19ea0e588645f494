// The source of sound, which is an entry among the settings: a file, `input` or `input:NAME`.
#pragma once

#include "run/settings.h"

#define KEY_AUDIO "audio.source"

// Null for silence.
const char *source_of(const Settings *settings);
// What to add to the clock, to have the place in the sound.
double source_lead(const Settings *settings);
// Whether a value of audio.source names anything, and whether that is a capture device.
bool source_is_set(const char *source);
bool source_is_live(const char *source);
