// The window that --output opens for a projector: the picture alone, with nothing over it.
#pragma once

#include "base/messages.h"
#include "render/compositor.h"

#include <SDL.h>

// Zeroed, there is none.
typedef struct {
    SDL_Window *window, *main_window;
    int width, height; // In pixels. The picture is drawn at this size.
    GLuint framebuffer;
    bool vsync; // As it was last presented.
} Output;

// `display` is a number or part of a name, for full screen, or empty. What goes wrong is reported,
// and then the output is an ordinary window, or none.
void output_open(Output *output, SDL_Window *main_window, const char *display, Messages *messages);
void output_close(Output *output);
// True if the event was for this window, and is not for an overlay or the camera. Keys pass.
bool output_event(Output *output, const SDL_Event *event);
// Shows the picture in the output, and leaves the main window current.
void output_present(Output *output, const DrawnPicture *picture, bool vsync);
// Copies the picture to the current window at that window's height. The sides are cut off or left
// black, so that the mouse still points at what is under it.
void output_copy_picture(const Output *output, const DrawnPicture *picture, int width, int height);
