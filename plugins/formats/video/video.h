// Video and sound, through the ffmpeg program. Each job has a file of its own.
#pragma once

#include "common/bridge.h"
#include "video/video_scan.h"

// Each job's state starts with the function that frees it.
typedef void FreeState(void *state);

// Appends filters that give frames the picture's size and colours. `shown` has passed the first
// frame through its showinfo filter.
void video_color_filters(const Ffmpeg *shown, const VideoSummary *summary,
                         const motes_picture_in *picture, Text *filters);

// The hooks of the same names.
int video_open_picture(motes_file *file, motes_picture_in *picture);
int video_seek_picture(motes_file *file, motes_picture_in *picture, double seconds);
int video_begin(motes_file *file, const motes_video_out *shape);
int video_add_frame(motes_file *file, const void *pixels);
int video_add_sound(motes_file *file, uint64_t first, const int16_t *frames, uint32_t count);
int video_end(motes_file *file);
int sound_open(motes_file *file);
int sound_read(motes_file *file, int16_t *frames, uint32_t *count);
