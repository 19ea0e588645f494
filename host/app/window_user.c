#include "app/window_user.h"

#include "app/commands.h"

void user_init(User *user, Session *session) {
    *user = (User){.session = session, .screen.window = session->gpu->window};
    user->gauges.readings.watched = -1;
    user->panel = panel_create(session->gpu->window, &user->gauges.readings);
    screen_measure(&user->screen);
}

void user_free(User *user) {
    panel_destroy(user->panel);
    gauges_free(&user->gauges);
    input_free(&user->input);
    screen_free(&user->screen);
    free(user->problems);
}

static void add_problems(View *view, const Error *error) {
    for (int i = 0; i < error->count && view->problem_count < VIEW_MAX_PROBLEMS; i++)
        view->problems[view->problem_count++] = &error->problems[i];
}

static View view_of(const User *user) {
    const Session *session = user->session;
    View view = {.settings = &session->settings,
                 .scene = session->scene.path,
                 .list_presets = scene_presets,
                 .camera = settings_look(&session->settings, 0, 0).camera,
                 .width = user->screen.width,
                 .height = user->screen.height,
                 .density = user->screen.density,
                 .paused = session->paused,
                 .recording = session->outputs.video};
    add_problems(&view, &session->fault);
    view.fault_count = view.problem_count;
    for (int which = 0; which < STALE_COUNT; which++) add_problems(&view, &session->stale[which]);
    const World *world = &session->sim.world;
    if (!world->behaviour) return view;
    const motes_plugin_info *info = behaviour_info(world->behaviour);
    view.name = world->behaviour->name;
    view.path = world->behaviour->path;
    view.shader = world->behaviour->shader->source.files.items[0].path;
    view.description = info->description;
    view.help = info->help;
    view.takes_pointer = info->pointer;
    view.params = &world->behaviour->params;
    view.layout = &world->store->layout;
    view.count = world->store->count;
    view.non_finite = session->non_finite;
    view.step = world->step;
    view.time = world->time;
    array_each (moment, &session->history.moments)
        if (view.milestone_count < VIEW_MAX_MILESTONES)
            view.milestones[view.milestone_count++] =
                (Milestone){moment->step, moment->before_reload};
    return view;
}

void user_report_fault(User *user, const Error *fault) {
    if (!fault->count || problem_is_same(&user->reported, fault->problems)) return;
    session_report(fault);
    user->reported = fault->problems[0];
    user->present_by = 0;
}

static void toast(User *user, const char *text, Tone tone) {
    panel_toast(user->panel, text, tone);
    user->present_by = 0;
}

static void pass_on_notice(User *user) {
    const Session *session = user->session;
    if (user->notices != session->notice_total) toast(user, session->notice, TONE_PLAIN);
    user->notices = session->notice_total;
}

static void report_failure(User *user, const Error *error) {
    const Error *fault = &user->session->fault;
    if (fault->count && problem_is_same(error->problems, fault->problems)) {
        user_report_fault(user, error);
        return;
    }
    Text text = {0};
    error_describe(error, &text);
    toast(user, text.data, TONE_BAD);
    text_free(&text);
    session_report(error);
}

// Frees what was asked.
static void obey(User *user, Asks *asks) {
    Text unused = {0};
    array_each (line, &asks->commands) {
        user->present_by = 0;
        if (!commands_run_line(user->session, *line, &unused, &asks->error)) break;
    }
    if (asks->error.count) {
        if (asks->undo) commands_run_line(user->session, asks->undo, &unused, &(Error){0});
        report_failure(user, &asks->error);
    } else if (asks->notice) {
        session_notice(user->session, "%s", asks->notice);
    }
    pass_on_notice(user);
    text_free(&unused);
    asks_free(asks);
}

static void print_keys(const View *view) {
    Pairs rows = keys_list(view);
    array_each (row, &rows)
        if (*row->value)
            fprintf(stderr, "  %-16s %s\n", row->name, row->value);
        else
            fprintf(stderr, "%s\n", row->name);
    pairs_free(&rows);
}

static void handle(User *user, const SDL_Event *event) {
    View view = view_of(user);
    Asks asks = {0};
    if (!panel_event(user->panel, event, &view, &asks))
        input_event(&user->input, event, &view, &asks);
    if (user->input.lists_keys && !user->panel) {
        print_keys(&view);
        user->input.lists_keys = false;
    }
    obey(user, &asks);
    if (event->type == SDL_DROPFILE || event->type == SDL_DROPTEXT) SDL_free(event->drop.file);
    user->present_by = 0;
}

void user_poll(User *user) {
    for (SDL_Event event; SDL_PollEvent(&event);) handle(user, &event);
    screen_measure(&user->screen);
    View view = view_of(user);
    Asks asks = {0};
    screen_update(&user->screen, &view, &asks);
    input_update(&user->input, &view, &asks);
    obey(user, &asks);
}

static void pass_on_problems(User *user) {
    Text text = {0};
    error_describe(&user->session->fault, &text);
    for (int which = 0; which < STALE_COUNT; which++)
        error_describe(&user->session->stale[which], &text);
    if (!string_is(text.data, user->problems)) user->present_by = 0;
    free(user->problems);
    user->problems = text.data;
}

void user_inform(User *user) {
    Session *session = user->session;
    pass_on_problems(user);
    pass_on_notice(user);
    if (user->reloads != session->reloads) toast(user, "Reloaded", TONE_GOOD);
    user->reloads = session->reloads;
    if (!session_behaviour(session)) return;
    gauges_time(&user->gauges, &session->sim.profile);
    if (user->panel && settings_number(&session->settings, "window.panel") != 0 &&
        gauges_update(&user->gauges, &session->sim, &session->prints, panel_plotted(user->panel)))
        user->present_by = 0;
}

void user_present(User *user) {
    const Renderer *renderer = &user->session->renderers[0];
    View view = view_of(user);
    Asks asks = {0};
    renderer_present(renderer, view.width, view.height);
    if (!renderer->picture) glClearBufferfv(GL_COLOR, 0, (float[]){0, 0, 0, 1});
    user->present_by = panel_draw(user->panel, &view, user->input.lists_keys, &asks);
    SDL_GL_SwapWindow(user->screen.window);
    obey(user, &asks);
}
