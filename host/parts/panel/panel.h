// Everything that is drawn over the picture: the controls, errors, notices and the list of keys.
// It is Dear ImGui, in panel/. A build without that has no_panel.c instead.
#pragma once

#include "parts/panel/readings.h"
#include "ui/view.h"

#include <SDL.h>

typedef struct Panel Panel;

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_BAD } Tone;

// Null in a build without the panel, and the rest then do nothing. It borrows the readings.
Panel *panel_create(SDL_Window *window, const Readings *readings);
void panel_destroy(Panel *panel);

// True if the panel takes the event for itself.
bool panel_event(Panel *panel, const SDL_Event *event, const View *view, CommandQueue *queue);
// Returns the wall-clock time by which it wants to be drawn again, even if nothing happens.
double panel_draw(Panel *panel, const View *view, bool lists_keys, CommandQueue *queue);
// Shows a line for a few seconds.
void panel_toast(Panel *panel, const char *text, Tone tone);
// The field whose mean it is showing, or null.
const char *panel_plotted(const Panel *panel);
// The parameter or setting whose row is under the mouse, or null.
const char *panel_pointed_at(const Panel *panel);
