// A source of sound: a file, heard as a function of the run's time, or a live one, heard as it
// arrives.
#pragma once

#include "parts/inputs/input.h"
#include "parts/sound/hearing.h"
#include "parts/sound/sound_file.h"

typedef struct Sound Sound;

// `source` is a file, `input` or `input:NAME`. If null, it is live and has no device.
Sound *sound_open(const char *source, Error *error);
// Accepts null.
void sound_close(Sound *sound);

// What is heard at a time of the run, or null for silence. It is valid until the next call.
// `*changed` is set if it may differ from the last.
const Hearing *sound_hear(Sound *sound, double time, bool *changed, Error *error);
// Fills `count` frames for a video with the sound of `seconds` of the run, from `time` on.
void sound_for_video(Sound *sound, double time, double seconds, size_t count, SoundFrame *out,
                     Error *error);
// Keeps the speakers in step with a file. `speed` is 0 while the run stands still.
void sound_play(Sound *sound, double time, double speed, Error *error);

// Keeps up with the device, if there is one. `error` gains a problem when that goes away.
void sound_poll(Sound *sound, Error *error);
// A live source hears nothing new except through the next two. This takes in what its device has
// captured, or with no device what `other` has, which may be null. Unless `text` is null, it gains
// the same samples. `error` is as above.
void sound_capture(Sound *sound, Input *other, Text *text, Error *error);
// Takes in samples that sound_capture wrote, and lets go of the device.
bool sound_replay(Sound *sound, const char *text, Error *error);
