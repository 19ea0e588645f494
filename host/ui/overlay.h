// What a service may draw over the window's picture, such as controls. With no overlay, errors,
// notices and the list of keys reach only the terminal.
#pragma once

#include "ui/view.h"

#include <SDL.h>

// A toast that says motes is busy gives way to the next toast, or to an error.
typedef enum { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_BUSY } Tone;

// What the GPU spent on one frame.
typedef struct {
    float search, step, draw; // Milliseconds.
    double when;              // Seconds on the wall clock.
    uint64_t number;          // Of frames drawn by then. On a GPU only some of them are timed.
} FrameTime;

struct Session;

// All members are required. `self` is what `create` returned.
typedef struct Overlay {
    void *(*create)(struct Session *session, SDL_Window *window);
    void (*destroy)(void *self);
    // True if the overlay takes the event, which keys and camera then do not see.
    bool (*event)(void *self, const SDL_Event *event, const View *view, CommandQueue *queue);
    // Once a frame, while a behaviour runs. `timed` is a frame that the GPU has just finished, or
    // null. True if there is something new to show.
    bool (*update)(void *self, const FrameTime *timed);
    // Returns the wall-clock time by which to draw again, even if nothing happens.
    double (*draw)(void *self, const View *view, bool lists_keys, CommandQueue *queue);
    // Shows a line for a few seconds.
    void (*toast)(void *self, const Notice *notice, Tone tone);
    // How many pixels it covers at the left of the window.
    int (*side)(const void *self);
} Overlay;
