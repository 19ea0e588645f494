// Sound as motes keeps it, and a file of it that can be read at any place.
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

// Any file with sound that ffmpeg reads. It is decoded once, from its start and only as far as it
// has been read, so a place always gives the same bits.
typedef struct SoundFile SoundFile;

SoundFile *sound_file_open(const char *path, Error *error);
// Accepts null.
void sound_file_close(SoundFile *file);
// Frames before the start and past the end are silent. Returns whether the last one asked for is
// not past the end. If the file turns out to be damaged it ends there, and `error` is told once.
bool sound_file_read(SoundFile *file, int64_t first, size_t count, SoundFrame *out, Error *error);
