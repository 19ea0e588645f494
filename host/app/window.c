#include "app/loops.h"

#include <SDL.h>

bool window_run(Session *session, Remote *remote, const Options *options, Error *error) {
    Request request = request_of(options);
    if (!session_open(session, &request, error) || !outputs_open(session, &options->outputs, error))
        return false;
    session->paused = options->paused;
    Pacer pacer = {0};
    while (!session->quit && !session_interrupted) {
        for (SDL_Event event; SDL_PollEvent(&event);) session->quit |= event.type == SDL_QUIT;
        remote_serve(remote, session, 0, false);
        session_poll(session, false);
        int width = 0, height = 0;
        SDL_GL_GetDrawableSize(session->gpu->window, &width, &height);
        Error fault = {0};
        session_advance(session, pacer_steps(&pacer, session), false, &fault);
        session_draw(session, (uint32_t)width, (uint32_t)height, DRAW_FOR_WINDOW, &fault);
        session_report(&fault);
        renderer_present(&session->renderers[0], width, height);
        SDL_GL_SwapWindow(session->gpu->window);
    }
    return true;
}
