// The ffmpeg program as a child process. No wait for it is endless, the signals that ask motes to
// end do not reach it, and it is killed if motes dies.
#pragma once

#include "lib/error.h"

#include <stdint.h>
#include <stdio.h>

// Seconds that ffmpeg may go without progress before it is killed. Large frames get more.
enum { FFMPEG_TIME_LIMIT = 30 };

// Options that make the log hold more than errors, with "[info]" or the like on each line.
#define FFMPEG_TELLS_ALL "-hide_banner -nostats -loglevel level+info"

typedef struct Ffmpeg Ffmpeg;

typedef struct {
    bool is_found;
    char text[200];
} LogWords;

typedef struct {
    const char *path;    // The user's name for the file, for messages.
    const char *options; // Separated by spaces, so they must hold no text of the user's.
    double time_limit;   // Seconds.
    // Give one of these two.
    const char *output; // The file that it writes, from what ffmpeg_write sends to pipe:0.
    FILE *input;        // The file that it reads as /dev/stdin, to write to pipe:1 and pipe:3.
} FfmpegJob;

Ffmpeg *ffmpeg_start(const FfmpegJob *job, Error *error);
// Kills the process if it still runs. Accepts null.
void ffmpeg_destroy(Ffmpeg *ffmpeg);

// False if ffmpeg has ended or hung; ffmpeg_finish then says why. SIGPIPE must be ignored.
bool ffmpeg_write(Ffmpeg *ffmpeg, const void *bytes, size_t size);
// Reads from pipe:1. This is faster than ffmpeg_stream, and the two must not be mixed.
bool ffmpeg_read(Ffmpeg *ffmpeg, void *bytes, size_t size);
// What ffmpeg writes to pipe:1 or pipe:3. The stream is borrowed, and ends early if ffmpeg hangs.
FILE *ffmpeg_stream(Ffmpeg *ffmpeg, int number);
// Ends ffmpeg's input and waits. Fails, quoting its log, if it hung, was killed or gave a bad
// status.
bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error);
// Ends ffmpeg's input and waits. True if it hung or was killed, so that its log tells no cause.
bool ffmpeg_was_stopped(Ffmpeg *ffmpeg);
// Looks in each line of the log for an extended regular expression, and gives its last group.
LogWords ffmpeg_find(const Ffmpeg *ffmpeg, const char *pattern);
// Fails with `problem`, followed by ffmpeg's first error, or the end of what it has printed.
bool ffmpeg_fail(const Ffmpeg *ffmpeg, const char *problem, Error *error);
