// Everything that is drawn over the picture: the controls, errors, notices and the list of keys.
// Dear ImGui does the drawing.
#pragma once

#include "parts/panel/readings.h"

typedef struct Panel Panel;

// Whether the controls are wanted. Errors and notices show in any case.
static inline bool panel_is_shown(const Settings *settings) {
    return settings_number(settings, "window.panel") != 0;
}

// The panel borrows the readings.
Panel *panel_create(SDL_Window *window, const Readings *readings);
void panel_destroy(Panel *panel);

// These four are as in Overlay.
bool panel_event(Panel *panel, const SDL_Event *event, const View *view, CommandQueue *queue);
double panel_draw(Panel *panel, const View *view, bool lists_keys, CommandQueue *queue);
void panel_toast(Panel *panel, const Notice *notice, Tone tone);
int panel_side(const Panel *panel);
// The field that the panel is plotting, or null.
const char *panel_plotted(const Panel *panel);
// The parameter or setting whose row is under the mouse, or null.
const char *panel_pointed_at(const Panel *panel);
