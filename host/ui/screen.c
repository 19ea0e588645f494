#include "ui/screen.h"

#include "lib/path.h"

enum { LARGEST = 16384 };

void screen_measure(Screen *screen) {
    int width = 0, height = 0, units = 0;
    SDL_GL_GetDrawableSize(screen->window, &width, &height);
    SDL_GetWindowSize(screen->window, &units, NULL);
    screen->density = (float)MAX(width, 1) / (float)MAX(units, 1);
    width = CLAMP(width, 1, LARGEST);
    height = CLAMP(height, 1, LARGEST);
    screen->resized |= width != screen->width || height != screen->height;
    screen->width = width;
    screen->height = height;
}

// On a scaled display a window grows by several pixels at a time, so it may be a little out.
static bool has_size(const Screen *screen, int width, int height) {
    return (float)MAX(abs(screen->width - width), abs(screen->height - height)) < screen->density;
}

// The setting is in pixels, but the desktop opens and resizes a window in units of its own.
static void update_size(Screen *screen, const View *view, CommandQueue *queue) {
    const uint32_t *wanted = view->window->size;
    int width = (int)wanted[0], height = (int)wanted[1];
    bool chosen = screen->started ? width != screen->size[0] || height != screen->size[1]
                                  : screen->density != 1;
    if (chosen && !screen->fullscreen) {
        SDL_SetWindowSize(screen->window, MAX((int)((float)width / screen->density), 1),
                          MAX((int)((float)height / screen->density), 1));
    } else if ((chosen || screen->resized) && !has_size(screen, width, height)) {
        width = screen->width;
        height = screen->height;
        char *size = string_format("%dx%d", width, height);
        queue_command(queue, "set", SETTING(window.size), size);
        free(size);
    }
    screen->size[0] = width;
    screen->size[1] = height;
    screen->resized = false;
}

static void update_title(Screen *screen, const View *view) {
    Text title = {0};
    text_format(&title, "%s%smotes%s", view->name ? view->name : "", view->name ? " - " : "",
                view->paused ? " (paused)" : "");
    if (view->problem_count) {
        const Problem *problem = view->problems[0];
        text_format(&title, " - %s", path_name(problem->file));
        if (problem->line) text_format(&title, ":%d", problem->line);
        text_format(&title, "%serror: %s", problem->file[0] ? ": " : "", problem->message);
    }
    if (!string_is(title.data, screen->title)) {
        SDL_SetWindowTitle(screen->window, title.data);
        string_replace(&screen->title, title.data);
    }
    text_free(&title);
}

void screen_update(Screen *screen, const View *view, CommandQueue *queue) {
    update_size(screen, view, queue);
    update_title(screen, view);
    bool fullscreen = view->window->fullscreen, vsync = view->window->vsync,
         flying = view_is_flying(view);
    if (fullscreen != screen->fullscreen)
        SDL_SetWindowFullscreen(screen->window, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    if (vsync != screen->vsync || !screen->started) SDL_GL_SetSwapInterval(vsync);
    if (flying != screen->flying) SDL_SetRelativeMouseMode(flying ? SDL_TRUE : SDL_FALSE);
    if (flying && !screen->flying)
        queue_notice(queue, "fly with the mouse, W A S D, Space and Shift; Esc frees the mouse");
    screen->fullscreen = fullscreen;
    screen->vsync = vsync;
    screen->flying = flying;
    screen->started = true;
}

bool screen_is_visible(const Screen *screen) {
    return !(SDL_GetWindowFlags(screen->window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN));
}

double screen_period(const Screen *screen) {
    if (!screen->vsync) return 0.002;
    SDL_DisplayMode mode = {0};
    SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(screen->window), &mode);
    // A little short, so that where the wait does work it is what sets the pace.
    return 0.9 / MAX(mode.refresh_rate, 60);
}

void screen_free(Screen *screen) {
    free(screen->title);
}
