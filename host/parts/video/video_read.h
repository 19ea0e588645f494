// The frames of a video or GIF, decoded by ffmpeg. picture.h says what these functions promise.
#pragma once

#include "parts/pictures/bitmap.h"

typedef struct VideoReader VideoReader;

// On success it owns `file`, and goes on reading that one even if another takes its name.
VideoReader *video_reader_open(FILE *file, const PictureRequest *request, Error *error);
void video_reader_close(VideoReader *reader);
const Pixels *video_reader_at(VideoReader *reader, double seconds, bool *changed, Error *error);
