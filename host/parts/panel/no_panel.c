// A build without Dear ImGui draws nothing over the picture.
#include "parts/panel/panel.h"

#include <math.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

Panel *panel_create(SDL_Window *window, const Readings *readings) {
    return NULL;
}

void panel_destroy(Panel *panel) {}

bool panel_event(Panel *panel, const SDL_Event *event, const View *view, CommandQueue *queue) {
    return false;
}

double panel_draw(Panel *panel, const View *view, bool lists_keys, CommandQueue *queue) {
    return INFINITY;
}

void panel_toast(Panel *panel, const char *text, Tone tone) {}

const char *panel_plotted(const Panel *panel) {
    return NULL;
}

const char *panel_pointed_at(const Panel *panel) {
    return NULL;
}

// NOLINTEND(misc-unused-parameters)
