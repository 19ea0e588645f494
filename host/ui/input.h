// Turns keys, the mouse and dropped files into commands.
#pragma once

#include "ui/editor.h"
#include "ui/view.h"

#include <SDL.h>

// Zeroed, nothing is held.
typedef struct {
    float x, y;         // The mouse, in pixels.
    bool moved;         // Since the plugin was last told.
    bool pointer_down;  // The right button is held.
    uint8_t dragging;   // The button that moves the camera, or 0.
    float travel[2];    // Since that button was pressed, while this may still be a click.
    bool dragged;       // The mouse has gone too far for a click.
    uint32_t flight;    // A bit for each key of flight that is held.
    double last_update; // In seconds.
    bool lists_keys;
    bool edits_copy;   // The editor is to open once the behaviour has been copied.
    uint32_t own_look; // The look that L comes back to,
    char *look_owner;  // in the behaviour of this path.
    Editors editors;
} Input;

// input.c
void input_event(Input *input, const SDL_Event *event, const View *view, CommandQueue *queue);
// Once a frame, for what is held and for the pointer.
void input_update(Input *input, const View *view, CommandQueue *queue);
void input_free(Input *input);

// keys.c
// What a key stands for. In a layout with no Latin letters, such as Russian, Greek or Arabic, that
// is what a US keyboard has in the same place.
SDL_Keycode keys_code(SDL_Keysym key);
void keys_press(Input *input, const SDL_KeyboardEvent *event, const View *view,
                CommandQueue *queue);
// Opens the shader, at the error if there is one.
void keys_open_editor(Input *input, const View *view, CommandQueue *queue);
// Each key or gesture with what it does: those of motes, and then the plugin's. A heading has an
// empty value.
Pairs keys_list(const View *view);
