// How fine the display is, where the desktop leaves scaling to each program.
#pragma once

#include <SDL.h>

// The dots per inch that the user has set, or else those of the monitor that shows the window.
float display_dots_per_inch(SDL_Window *window);
