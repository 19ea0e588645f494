// A file of sound that can be read at any place.
#pragma once

#include "parts/sound/sound_frames.h"

// Any file with sound that some format reads. It is decoded once, from its start and only as far as
// it has been read, so a place always gives the same bits.
typedef struct SoundFile SoundFile;

SoundFile *sound_file_open(const char *path, Error *error);
// Accepts null.
void sound_file_close(SoundFile *file);
// Frames before the start and past the end are silent. Returns whether the last one asked for is
// not past the end. If the file turns out to be damaged it ends there, and `error` is told once.
bool sound_file_read(SoundFile *file, int64_t first, size_t count, SoundFrame *out, Error *error);
