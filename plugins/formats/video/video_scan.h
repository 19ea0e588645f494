// Learns what a video or GIF is, and whether it is whole, and says why one cannot be read.
#pragma once

#include "video/ffmpeg.h"

typedef struct {
    uint32_t width, height; // Before any rotation.
    uint64_t frames;
    double seconds;           // From the start of the first frame to the end of the last.
    LogWords container;       // As ffmpeg names it, such as "mpegts".
    char codec[32];           // The same, such as "vp9".
    bool has_side_alpha;      // WebM keeps alpha beside the frames.
    off_t packet_size;        // Of the last frame.
    bool has_key;             // Some frame decodes on its own.
    bool starts_between_keys; // The frames before the first key frame are not counted.
} VideoSummary;

// Starts ffmpeg on the file's first video stream, with options for before and after the input.
Ffmpeg *video_start_ffmpeg(FILE *file, const char *path, const char *before, const char *after,
                           Error *error);
// Waits for an ffmpeg that has not given what it should. Fails with the cause that its log shows,
// or else with `guess`.
bool video_fail(Ffmpeg *ffmpeg, const char *guess, Error *error);
// Whether the whole log of a decoder shows that its pixels are wrong. video_fail then says why.
bool video_is_misread(const Ffmpeg *ffmpeg);
// Reads the file to its end without decoding it. Fails if it is cut short or has no frames.
bool video_scan(FILE *file, const char *path, VideoSummary *summary, Error *error);
