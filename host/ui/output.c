#include "ui/output.h"

#include "lib/number.h"

#include <string.h>

// -1 if there is no such display.
static int find_display(const char *wanted, Messages *messages) {
    Text all = {0};
    int found = -1;
    double number = -1;
    bool by_number = number_parse(wanted, &number);
    for (int i = 0; i < SDL_GetNumVideoDisplays() && found < 0; i++) {
        const char *name = SDL_GetDisplayName(i) ? SDL_GetDisplayName(i) : "";
        if (by_number ? number == i : strcasestr(name, wanted) != NULL) found = i;
        text_format(&all, "%s%d (%s)", i ? ", " : "", i, name);
    }
    if (found < 0)
        messages_notice(messages, "there is no display '%s', only %s; the output is a plain window",
                        wanted, text_string(&all));
    text_free(&all);
    return found;
}

static void measure(Output *output) {
    SDL_GL_GetDrawableSize(output->window, &output->width, &output->height);
    output->width = CLAMP(output->width, 2, 16384);
    output->height = CLAMP(output->height, 2, 16384);
}

void output_open(Output *output, SDL_Window *main_window, const char *display, Messages *messages) {
    int index = *display ? find_display(display, messages) : -1;
    SDL_Rect place = {SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED};
    SDL_GetWindowSize(main_window, &place.w, &place.h);
    if (index >= 0) SDL_GetDisplayBounds(index, &place);
    Uint32 flags = index >= 0 ? SDL_WINDOW_FULLSCREEN_DESKTOP : SDL_WINDOW_RESIZABLE;
    *output = (Output){SDL_CreateWindow("motes output", place.x, place.y, place.w, place.h,
                                        flags | SDL_WINDOW_OPENGL | SDL_WINDOW_ALLOW_HIGHDPI),
                       main_window};
    if (!output->window) {
        messages_notice(messages, "cannot open the output window: %s", SDL_GetError());
        return;
    }
    glGenFramebuffers(1, &output->framebuffer);
    measure(output);
    SDL_RaiseWindow(main_window);
}

void output_close(Output *output) {
    if (!output->window) return;
    glDeleteFramebuffers(1, &output->framebuffer);
    SDL_DestroyWindow(output->window);
    SDL_ShowCursor(SDL_ENABLE);
    SDL_GL_SetSwapInterval(output->vsync);
    *output = (Output){0};
}

bool output_event(Output *output, const SDL_Event *event) {
    if (!output->window) return false;
    SDL_ShowCursor(SDL_GetMouseFocus() != output->window);
    Uint32 id = SDL_GetWindowID(output->window);
    switch (event->type) {
    case SDL_MOUSEMOTION: return event->motion.windowID == id;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: return event->button.windowID == id;
    case SDL_MOUSEWHEEL: return event->wheel.windowID == id;
    case SDL_WINDOWEVENT: break;
    default: return false;
    }
    bool is_ours = event->window.windowID == id;
    measure(output);
    if (event->window.event != SDL_WINDOWEVENT_CLOSE) return is_ours;
    // SDL asks to quit only when the last window is closed.
    if (!is_ours) SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    output_close(output);
    return true;
}

void output_copy_picture(const Output *output, const DrawnPicture *picture, int width, int height) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    int shown = (int)((int64_t)height * output->width / output->height), left = (width - shown) / 2;
    if (!picture->texture || shown < width) glClearBufferfv(GL_COLOR, 0, (float[]){0, 0, 0, 1});
    if (!picture->texture) return;
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, output->framebuffer);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, picture->texture, 0);
    glBlitFramebuffer(0, 0, (GLint)picture->width, (GLint)picture->height, left, height,
                      left + shown, 0, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

void output_present(Output *output, const DrawnPicture *picture, bool vsync) {
    SDL_GLContext context = SDL_GL_GetCurrentContext();
    if (SDL_GL_MakeCurrent(output->window, context) == 0) {
        SDL_GL_SetSwapInterval(vsync);
        output_copy_picture(output, picture, output->width, output->height);
        SDL_GL_SwapWindow(output->window);
    }
    SDL_GL_MakeCurrent(output->main_window, context);
    // On Wayland a window that is covered gets few refreshes, and to wait for one would slow the
    // output.
    SDL_GL_SetSwapInterval(0);
    output->vsync = vsync;
}
