// Writes frames to a named pipe or a V4L2 loopback device, on a thread of its own, so that a reader
// which is slow or absent holds up nothing. Each new reader of a pipe gets a stream from its start.
#pragma once

#include "lib/error.h"

#include <stdint.h>

typedef struct {
    uint32_t width, height;
    double fps;
} StreamFormat;

typedef struct Sender Sender;

// Of a frame: a plane of Y, and planes of U and V that are half as wide and high.
size_t stream_frame_bytes(StreamFormat format);

// Makes a named pipe if nothing is at the path, and removes that one in the end. Null on failure.
Sender *sender_open(const char *path, StreamFormat format, Error *error);
// Whether somebody is reading, and no frame is waiting for them.
bool sender_wants_frame(Sender *sender);
bool sender_has_reader(Sender *sender);
// Copies a frame, in place of any that is waiting.
void sender_put(Sender *sender, const void *planes);
// Gives a reader a moment to take what is left. Accepts null.
void sender_close(Sender *sender);
