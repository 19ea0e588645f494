// A recording: frames piped to ffmpeg, or written as numbered pictures.
#pragma once

#include "formats/image.h"
#include "parts/ffmpeg/sound_frames.h"

typedef struct Video Video;

// Whether the name is .mp4, .webm, .gif, .mov, or a numbered .png or .exr.
bool video_check_path(const char *path, Error *error);
// The form that its frames must have. `alpha` asks for no background, if the file can hold that.
ImageFormat video_format(const char *path, bool alpha);
Video *video_open(const char *path, uint32_t width, uint32_t height, double fps, Error *error);
bool video_add(Video *video, const Image *frame, Error *error);
// `first` counts from the start of the video, and gaps are silent. GIF and numbered files ignore
// it.
void video_add_sound(Video *video, int64_t first, const SoundFrame *frames, size_t count);
// Always frees, and accepts null. A video replaces any old file only if it reads back with every
// frame. One with no frames fails.
bool video_close(Video *video, Error *error);
