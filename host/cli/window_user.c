#include "cli/window_user.h"

#include "base/parts.h"
#include "control/commands.h"
#include "control/service.h"
#include "lib/clock.h"
#include "run/layers.h"

#include <math.h>

static const Overlay *find_overlay(void) {
    for (const Service *const *service = service_list; *service; service++)
        if ((*service)->overlay) return (*service)->overlay;
    return NULL;
}

void user_init(User *user, Session *session, const char *output) {
    SDL_Window *window = session->layer->device->gpu->window;
    *user = (User){.session = session, .screen.window = window, .overlay = find_overlay()};
    if (user->overlay) user->overlay_state = user->overlay->create(session, window);
    screen_measure(&user->screen);
    if (output) output_open(&user->output, window, output, session->layer->messages);
}

void user_free(User *user) {
    output_close(&user->output);
    if (user->overlay) user->overlay->destroy(user->overlay_state);
    input_free(&user->input);
    screen_free(&user->screen);
    free(user->problems);
}

static void add_problems(View *view, const Error *error) {
    for (int i = 0; i < error->count && view->problem_count < VIEW_MAX_PROBLEMS; i++)
        view->problems[view->problem_count++] = &error->problems[i];
}

// The picture is drawn wider than the window, and its right end is cut off, so that its middle is
// that of the space which the overlay leaves. A video is drawn once for both, and so stays as it
// is.
static int picture_width(const User *user) {
    int side = user->overlay ? user->overlay->side(user->overlay_state) : 0;
    bool shifts =
        !user->output.window && !user->session->makes_video && 2 * side < user->screen.width;
    return user->screen.width + (shifts ? side : 0);
}

static void add_layers(View *view, const Layers *all, const Layer *chosen) {
    array_each (layer, all) add_problems(view, &(*layer)->fault);
    view->fault_count = view->problem_count;
    array_each (each, all) {
        const Layer *layer = *each;
        for (int which = 0; which < FILES_KINDS; which++)
            add_problems(view, &layer->sources.errors[which]);
        view->restarts += layer->restarts;
        if (layer == chosen) view->chosen = view->layer_count;
        if (layer->world)
            view->layers[view->layer_count++] =
                (LayerRow){layer->name, layer->world->behaviour->name, &layer->setup.settings,
                           layer->fault.count};
    }
}

static View view_of(const User *user) {
    const Layer *layer = session_chosen(user->session);
    View view = {.settings = &layer->setup.settings,
                 .scene = layer->setup.scene.path,
                 .width = user->screen.width,
                 .height = user->screen.height,
                 .picture_width = picture_width(user),
                 .density = user->screen.density,
                 .opened = layer->sources.opened,
                 .can_undo = layer->undo.past.count,
                 .can_redo = layer->undo.future.count,
                 .camera = &layer->shared->camera,
                 .window = &layer->shared->window,
                 .feed = layer->shared->feed.values,
                 .paused = layer->shared->paused,
                 .makes_video = user->session->makes_video};
    Layers all = layers_all(user->session->layer);
    add_layers(&view, &all, layer);
    layers_free(&all);
    const World *world = layer->world;
    if (!world) return view;
    const motes_plugin_info *info = behaviour_info(world->behaviour);
    view.behaviour = world->behaviour;
    view.name = world->behaviour->name;
    view.path = world->behaviour->path;
    view.shader = world->behaviour->shader->source.files.items[0].path;
    view.description = info->description;
    view.help = info->help;
    view.takes_pointer = info->pointer;
    view.params = &world->behaviour->params;
    view.layout = &world->particles->layout;
    view.tables = &world->tables;
    view.count = world->particles->count;
    view.non_finite = layer->drawing->non_finite_count;
    view.step = world->clock->step;
    view.time = world->clock->time;
    array_each (moment, &layer->history.moments)
        if (view.rewind_point_count < VIEW_MAX_REWIND_POINTS)
            view.rewind_points[view.rewind_point_count++] =
                (RewindPoint){moment->step, moment->before_edit};
    return view;
}

void user_report_fault(User *user, const Error *fault) {
    if (!fault->count || problem_is_same(&user->reported, fault->problems)) return;
    messages_error(user->session->layer->messages, fault);
    user->reported = fault->problems[0];
    user->present_by = 0;
}

static void toast(User *user, const char *text, Tone tone) {
    if (user->overlay) user->overlay->toast(user->overlay_state, &(Notice){(char *)text}, tone);
    user->present_by = 0;
}

static void pass_on_notice(User *user) {
    const Messages *messages = user->session->layer->messages;
    Tone tone = session_chosen(user->session)->reloader.compiling ? TONE_BUSY : TONE_PLAIN;
    uint32_t unseen = MIN(messages->notice_count - user->notices, MESSAGES_RECENT);
    if (unseen) user->present_by = 0;
    for (; unseen && user->overlay; unseen--)
        user->overlay->toast(user->overlay_state, messages_recent(messages, unseen - 1), tone);
    user->notices = messages->notice_count;
}

static void report_failure(User *user, const Error *error) {
    const Layer *layer = user->session->layer;
    const Error *fault = &layer->fault;
    if (fault->count && problem_is_same(error->problems, fault->problems)) {
        user_report_fault(user, error);
        return;
    }
    Text text = {0};
    error_describe(error, &text);
    toast(user, text.data, TONE_BAD);
    text_free(&text);
    messages_error(layer->messages, error);
}

static bool run_command(User *user, const Strings *words, Error *error) {
    Layer *layer = session_chosen(user->session);
    if (layer_is_main(layer)) return command_run(user->session, words, NULL, error);
    return command_run_in(user->session, layer, words, NULL, error);
}

// Runs the commands, and frees the queue.
static void run_queue(User *user, CommandQueue *queue) {
    array_each (words, &queue->commands) {
        user->present_by = 0;
        if (!run_command(user, words, &queue->error)) break;
    }
    if (queue->error.count) {
        run_command(user, &queue->on_failure, &(Error){0});
        report_failure(user, &queue->error);
    } else if (queue->notice) {
        messages_notice(user->session->layer->messages, "%s", queue->notice);
    }
    if (queue->chooses && !queue->error.count) {
        string_replace(&user->session->chosen, queue->chooses);
        user->present_by = 0;
    }
    pass_on_notice(user);
    queue_free(queue);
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
    CommandQueue queue = {0};
    bool taken = output_event(&user->output, event);
    if (!taken && user->overlay)
        taken = user->overlay->event(user->overlay_state, event, &view, &queue);
    if (!taken) input_event(&user->input, event, &view, &queue);
    if (user->input.lists_keys && !user->overlay) {
        print_keys(&view);
        user->input.lists_keys = false;
    }
    run_queue(user, &queue);
    if (event->type == SDL_DROPFILE || event->type == SDL_DROPTEXT) SDL_free(event->drop.file);
    user->present_by = 0;
}

void user_poll(User *user) {
    for (SDL_Event event; SDL_PollEvent(&event);) handle(user, &event);
    screen_measure(&user->screen);
    View view = view_of(user);
    CommandQueue queue = {0};
    screen_update(&user->screen, &view, &queue);
    input_update(&user->input, &view, &queue);
    run_queue(user, &queue);
}

static void pass_on_problems(User *user) {
    Text text = {0};
    Layers all = layers_all(user->session->layer);
    array_each (layer, &all) {
        error_describe(&(*layer)->fault, &text);
        for (int which = 0; which < FILES_KINDS; which++)
            error_describe(&(*layer)->sources.errors[which], &text);
    }
    layers_free(&all);
    if (!string_is(text.data, user->problems)) user->present_by = 0;
    free(user->problems);
    user->problems = text.data;
}

// False unless the GPU has finished another frame that was timed.
static bool collect_frame_time(User *user) {
    double spent[WORK_NONE];
    if (!profile_collect(&user->session->layer->device->profile, spent)) return false;
    double drawing = spent[WORK_DRAW] + spent[WORK_POST];
    if (drawing <= 0) return false;
    user->timed = (FrameTime){(float)spent[WORK_SEARCH], (float)spent[WORK_STEP], (float)drawing,
                              clock_seconds(), user->frames_drawn};
    return true;
}

void user_inform(User *user) {
    const Layer *layer = user->session->layer;
    pass_on_problems(user);
    if (user->reloads != user->session->shared.reloads) toast(user, "Reloaded", TONE_GOOD);
    user->reloads = user->session->shared.reloads;
    pass_on_notice(user);
    if (!layer->world) return;
    const FrameTime *timed = collect_frame_time(user) ? &user->timed : NULL;
    if (user->overlay && user->overlay->update(user->overlay_state, timed)) user->present_by = 0;
}

double user_drawing_seconds(const User *user) {
    return 1e-3 * user->timed.draw;
}

void user_note_drawn(User *user) {
    user->frames_drawn++;
    user->present_by = 0;
}

SDL_Point user_picture_size(const User *user) {
    const Output *output = &user->output;
    return output->window ? (SDL_Point){output->width, output->height}
                          : (SDL_Point){picture_width(user), user->screen.height};
}

void user_present(User *user) {
    const DrawnPicture *picture = pictures_shown(&user->session->pictures);
    View view = view_of(user);
    CommandQueue queue = {0};
    if (user->output.window) {
        output_present(&user->output, picture, user->screen.vsync);
        if (!screen_is_visible(&user->screen)) return;
        output_copy_picture(&user->output, picture, view.width, view.height);
    } else {
        drawn_picture_present(picture, view.picture_width, view.height);
    }
    if (!picture->texture) glClearBufferfv(GL_COLOR, 0, (float[]){0, 0, 0, 1});
    user->present_by = INFINITY;
    if (user->overlay)
        user->present_by =
            user->overlay->draw(user->overlay_state, &view, user->input.lists_keys, &queue);
    SDL_GL_SwapWindow(user->screen.window);
    run_queue(user, &queue);
}
