// What other parts may ask of the service that keeps a run hearing its source of sound.
#pragma once

#include "control/service.h"
#include "parts/sound/sound_frames.h"

bool listener_has_sound(const Session *session);
// Fills `count` frames for a video with the sound of `seconds` of the run, from `time` on.
void listener_read(Session *session, double time, double seconds, size_t count, SoundFrame *out);
