// Sound as motes keeps it, and as formats give and take it.
#pragma once

#include "lib/error.h"

#include <stdint.h>

enum { SOUND_RATE = 48000 };

// The mean of the two is the mean of all the channels that the source has.
typedef struct {
    int16_t left, right;
} SoundFrame;
