// An input plugin that has been opened. motes/input.h is their interface.
#pragma once

#include "behaviour/library.h"
#include "lib/error.h"

#include <motes/input.h>

enum { INPUT_MOST_POSITIONS = 16, INPUT_MOST_SAMPLES = MOTES_INPUT_RATE / 2 };

typedef enum { EVENT_CONTROL, EVENT_COMMAND, EVENT_NOTICE, EVENT_ERROR } EventKind;

// Something that an input has handed over.
typedef struct {
    EventKind kind;
    Strings words; // A command's. For the rest, the control's whole name or the message.
    double positions[INPUT_MOST_POSITIONS];
    uint32_t count, flags;
} InputEvent;

// Answers the plugin's questions about the run. Zeroed, it has none to answer with.
typedef struct {
    void *context;
    bool (*is_followed)(void *context, const InputEvent *control);
    const char *(*list)(void *context, uint32_t list, uint32_t index);
    // Takes a frame, as motes/input.h describes it.
    void (*picture)(void *context, const uint8_t *pixels, uint32_t width, uint32_t height);
} InputAnswers;

typedef struct {
    motes_input_host api;  // First, so that the plugin's pointer leads back here.
    motes_input_info info; // In today's form, whichever header it was built against.
    char *name;
    InputAnswers answers;
    bool has_crashed;
    // What has been handed over, for the owner to take. Only the latest samples are kept.
    ARRAY(InputEvent) events;
    ARRAY(int16_t) samples;
} Input;

// Loads the plugin at that path, and opens nothing.
bool input_read_info(const char *path, motes_input_info *info, Error *error);
// The path of the input that NAME or NAME:ARGUMENT means, or null. The caller frees it.
char *input_locate(const char *text, Error *error);
// `text` is as for input_locate, and `path` is what that gave. Null on failure.
Input *input_open(const char *path, const char *text, InputAnswers answers, Error *error);
// Returns whether more is waiting. A crash becomes an event, and the input then stays silent.
bool input_poll(Input *input);
void input_clear_events(Input *input);
// Accepts null. Fails if the plugin crashes.
bool input_close(Input *input, Error *error);
