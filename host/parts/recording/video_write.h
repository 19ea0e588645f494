// A recording: frames given to a format of video, or written as numbered pictures.
#pragma once

#include "formats/image.h"

typedef struct Video Video;

enum { VIDEO_MOST_IN_HAND = 4 };

// Whether the name is a video's, or a numbered picture's.
bool video_check_path(const char *path, Error *error);
// The form that its frames must have. `alpha` asks for no background, if the file can hold that.
ImageFormat video_format(const char *path, bool alpha);
// `shape` gives the size and the form of the frames.
Video *video_open(const char *path, const Image *shape, double fps, Error *error);
// Numbered pictures are saved on threads. So a frame's pixels must stay until this many more
// frames have been added, and its failure may be reported only then.
uint32_t video_frames_in_hand(const Video *video);
bool video_add(Video *video, const Image *frame, Error *error);
// `first` counts from the start of the video, and gaps are silent. GIF and numbered files ignore
// it.
void video_add_sound(Video *video, int64_t first, const int16_t *frames, size_t count);
// Always frees, and accepts null. A video replaces any old file only if it is whole. One with no
// frames fails.
bool video_close(Video *video, Error *error);
