// Turns samples into what a run hears: level, spectrum and beat. The result depends only on the
// samples of the last second, and not on what was analysed before, so a rewind hears the same.
#pragma once

#include "parts/sound/hearing.h"
#include "parts/sound/sound_file.h"

// Fills `out` with frames from `first` on, which may be negative. A frame never changes.
typedef void SoundReader(void *context, int64_t first, size_t count, SoundFrame *out);

typedef struct Analyser Analyser;

// Null on failure.
Analyser *analyser_create(SoundReader *read, void *context, Error *error);
void analyser_destroy(Analyser *analyser);
// What is heard once `end` frames have passed.
void analyser_hear(Analyser *analyser, int64_t end, Hearing *out);
