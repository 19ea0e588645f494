// The commands that the user has asked for with a key, the mouse or an overlay. The window's loop
// runs them.
#pragma once

#include "lib/error.h"

// Zeroed, it is empty.
typedef struct {
    ARRAY(Strings) commands; // Each as its words. They run in order, until one fails.
    char *chooses;           // The layer to choose afterwards, or null.
    char *notice;            // To show if none fails.
    Strings on_failure;      // A command to run if one does.
    Error error;             // What went wrong before any command ran.
} CommandQueue;

// The words end at the first null. Nothing is added if that very command is queued already.
void queue_words(CommandQueue *queue, const char *word, ...) __attribute__((sentinel));
#define queue_command(queue, ...) queue_words(queue, __VA_ARGS__, (char *)NULL)
// The same for a list of words, which it takes over.
void queue_strings(CommandQueue *queue, Strings words);
void queue_notice(CommandQueue *queue, const char *format, ...) PRINTF_LIKE(2);
void queue_free(CommandQueue *queue);
