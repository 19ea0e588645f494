// Sound as motes keeps it, and passes it to and from ffmpeg.
#pragma once

#include "base/error.h"

#include <stdint.h>

enum { SOUND_RATE = 48000 };

// The mean of the two is the mean of all the channels that the source has.
typedef struct {
    int16_t left, right;
} SoundFrame;

// A file with no name for frames of sound, which are too many to keep in memory. Returns its
// descriptor, or -1.
int sound_scratch_file(Error *error);
