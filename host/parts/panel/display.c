#include "parts/panel/display.h"

#include <SDL_syswm.h>
#include <X11/extensions/Xrandr.h>

static const float USUAL_DOTS = 96;

static float dots_per_inch(int dots, int millimetres) {
    return millimetres > 0 ? 25.4F * (float)dots / (float)millimetres : USUAL_DOTS;
}

// Under sdl2-compat, SDL_GetDisplayDPI knows the user's setting but not the monitor's size.
float display_dots_per_inch(SDL_Window *window) {
    float dots = USUAL_DOTS;
    int index = SDL_GetWindowDisplayIndex(window);
    SDL_GetDisplayDPI(index, NULL, &dots, NULL);

    SDL_SysWMinfo system;
    SDL_VERSION(&system.version);
    SDL_Rect bounds;
    if (!SDL_GetWindowWMInfo(window, &system) || system.subsystem != SDL_SYSWM_X11) return dots;
    Display *server = system.info.x11.display;
    if (XGetDefault(server, "Xft", "dpi") || SDL_GetDisplayBounds(index, &bounds)) return dots;

    int screen = DefaultScreen(server), unused = 0, count = 0;
    if (!XRRQueryExtension(server, &unused, &unused))
        return dots_per_inch(DisplayWidth(server, screen), DisplayWidthMM(server, screen));
    XRRMonitorInfo *monitors = XRRGetMonitors(server, system.info.x11.window, True, &count);
    for (int i = 0; i < count; i++)
        if (monitors[i].x == bounds.x && monitors[i].y == bounds.y)
            dots = dots_per_inch(monitors[i].width, monitors[i].mwidth);
    if (monitors) XRRFreeMonitors(monitors);
    return dots;
}
