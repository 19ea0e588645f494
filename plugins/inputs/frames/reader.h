// Reads YUV4MPEG2 on a thread of its own, and keeps the newest frame for an input's `poll`. A
// source that ends is connected to again.
#pragma once

#include <motes/input.h>
#include <stdbool.h>

typedef struct Reader Reader;

// Where the bytes come from. The thread calls these.
typedef struct {
    // Returns a descriptor, which the reader closes, or -1 to be tried again in a moment.
    int (*connect)(Reader *reader, void *context);
    // Optional: whether a descriptor that has gone quiet should be given up.
    bool (*is_stale)(void *context, int descriptor);
    // Optional: the descriptor has ended or been given up.
    void (*disconnect)(Reader *reader, void *context);
    void *context;
    const char *name; // For messages. Borrowed.
} FrameSource;

// Null if no thread can be started.
Reader *reader_start(FrameSource source);
// Hands the host a frame and a message, if there are new ones.
void reader_poll(Reader *reader, motes_input_host *host);
// Accepts null.
void reader_stop(Reader *reader);
// For a source: has the user told of a problem, after the source's name. The same one is told again
// only once frames have come in between. `problem` is a string literal.
void reader_complain(Reader *reader, const char *problem);
// For a source: waits, unless the reader is stopped meanwhile.
void reader_pause(Reader *reader, int milliseconds);
