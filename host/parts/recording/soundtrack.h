// The sound of a video. It is kept aside while the frames are encoded, and joined to them at the
// end, so it may start at any moment.
#pragma once

#include "base/file.h"
#include "parts/ffmpeg/sound_frames.h"

// Zeroed, it has no sound.
typedef struct {
    bool has_sound;
    int frames; // A scratch file.
    Error failure;
} Soundtrack;

// `first` counts from the start of the video, and any gap is silent. A failure shows at the end.
void soundtrack_add(Soundtrack *track, int64_t first, const SoundFrame *frames, size_t count);
// Makes `joined`, a new file for `path` with the pictures of `video` and `seconds` of sound.
// `options` are ffmpeg's, for the sound's codec and for the format. Close `joined` either way.
bool soundtrack_join(Soundtrack *track, FILE *video, double seconds, const char *options,
                     const char *path, NewFile *joined, Error *error);
void soundtrack_free(Soundtrack *track);
