// Turns steps into the frames of a film.
#pragma once

#include "parts/recording/video_write.h"
#include "run/pictures.h"

// Zeroed, nothing is being recorded.
typedef struct {
    Video *video;
    Shot shot;
    double fps;
    double frames_owed; // Less than one, between steps.
    Readback frames[2]; // One is on its way from the GPU while the other is written.
    uint64_t frame_count;
} Recording;

bool recording_start(Recording *recording, const Settings *settings, const char *path, double fps,
                     Error *error);
// Whether a frame falls inside the step that is about to be taken, and not at its end.
bool recording_splits_step(const Recording *recording, const Run *run);
// Adds the frames that fall in the step just taken.
bool recording_add_step(Recording *recording, Run *run, Pictures *pictures, Error *error);
// Gives up the frame that is on its way from the GPU, so that stopping reads nothing from there.
void recording_drop_pending(Recording *recording);
// Finishes the film, if there is one.
bool recording_stop(Recording *recording, Error *error);
