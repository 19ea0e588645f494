// Reads a video or GIF from end to end without decoding it, to learn whether it is whole and how
// long it is.
#pragma once

#include "video/ffmpeg.h"

// Options that open the first video stream of an FfmpegJob's input, with its own timestamps. Lists
// of other files, and anything on a network, are refused.
#define VIDEO_INPUT_OPTIONS                                                                        \
    "-protocol_whitelist file -format_whitelist mov,matroska,gif,avi,ogg,mpeg,mpegts,flv,asf "     \
    "-copyts -i file:/dev/stdin -map 0:V:0"

typedef struct {
    uint32_t width, height; // Before any rotation.
    uint64_t frames;
    double seconds; // From the start of the first frame to the end of the last.
} VideoSummary;

// Fails if the file is cut short or has no frames. `path` is for messages.
bool video_scan(FILE *file, const char *path, VideoSummary *summary, Error *error);
