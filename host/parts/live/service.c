// Live pictures: keeps an input plugin open for each that a parameter names, and shows its frames.
//
// A camera sees, so only the user may open one: with a flag or a command. Any file may name a pipe.
#include "control/commands.h"
#include "parts/inputs/input.h"
#include "parts/samplers/parameter_files.h"

#include <strings.h>

// An input that some parameter names.
typedef struct {
    Session *session;
    char *text;      // NAME or NAME:ARGUMENT.
    Input *input;    // Null if it may not be opened, or failed to.
    bool has_failed; // The last frame could not be shown, and the user has been told.
} Feeder;

typedef struct {
    ARRAY(Feeder *) feeders;
    Strings asked; // What the user has asked for since the parameters were last looked at.
} Live;

extern const Service live_service;

static Live *live_of(const Session *session) {
    return session_state(session, &live_service);
}

// A parameter that takes live pictures.
typedef struct {
    World *world;
    const Param *param;
    const char *text; // As a Feeder's.
} Viewer;

typedef ARRAY(Viewer) Viewers;

// Adds those of the layer, of the layers beside it, and of any run that is fading out.
static void list_viewers(const Layer *layer, Viewers *viewers) {
    if (!layer || !layer->world) return;
    array_each (param, &layer->world->behaviour->params.list) {
        Viewer viewer = {layer->world, param, parameter_files_live_input(param)};
        if (viewer.text) array_push(viewers, viewer);
    }
    list_viewers(layer->switching.leaving, viewers);
    array_each (other, &layer->setup.layers) list_viewers(*other, viewers);
}

static void show_frame(void *context, const uint8_t *pixels, uint32_t width, uint32_t height) {
    Feeder *feeder = context;
    Session *session = feeder->session;
    Error error = {0};
    Viewers viewers = {0};
    list_viewers(session->layer, &viewers);
    array_each (viewer, &viewers) {
        if (!string_is(viewer->text, feeder->text)) continue;
        parameter_files_show(viewer->param, pixels, width, height, &error);
        // A window that is playing draws again anyway.
        if (session->shared.paused) viewer->world->changes++;
    }
    array_free(&viewers);
    if (!feeder->has_failed) messages_error(&session->messages, &error);
    feeder->has_failed = error.count > 0;
}

// Whether one of the keys gives that input to a parameter of that name, in any layer or section.
static bool names_input(const Pairs *keys, const Viewer *viewer) {
    array_each (key, keys) {
        const char *name = key->name + strlen(key->name);
        while (name > key->name && name[-1] != '.' && name[-1] != '/') name--;
        if (!strcasecmp(name, viewer->param->name) &&
            string_is(parameter_files_named_input(key->value), viewer->text))
            return true;
    }
    return false;
}

// The input `pipe` opens nothing but a named pipe.
static bool is_allowed(const Session *session, const Viewer *viewer) {
    return string_starts(viewer->text, "pipe:") ||
           strings_have(&live_of(session)->asked, viewer->text);
}

static void open_input(Feeder *feeder) {
    Error error = {0};
    motes_input_info info;
    char *path = input_locate(feeder->text, &error);
    if (path && input_read_info(path, &info, &error)) {
        if (info.traits & MOTES_INPUT_GIVES_PICTURES)
            feeder->input = input_open(path, feeder->text,
                                       (InputAnswers){feeder, .picture = show_frame}, &error);
        else
            fail(&error, "the input %.100s gives no pictures", feeder->text);
    }
    free(path);
    messages_error(&feeder->session->messages, &error);
}

static void feeder_destroy(Feeder *feeder) {
    Error error = {0};
    if (feeder->input) feeder->input->answers.picture = NULL;
    input_close(feeder->input, &error);
    messages_error(&feeder->session->messages, &error);
    free(feeder->text);
    free(feeder);
}

static Feeder *find_feeder(const Live *live, const char *text) {
    array_each (feeder, &live->feeders)
        if (string_is((*feeder)->text, text)) return *feeder;
    return NULL;
}

// Opens the parameter's input, unless that has been tried.
static void feed(Session *session, const Viewer *viewer) {
    Live *live = live_of(session);
    const Param *param = viewer->param;
    const char *text = viewer->text;
    Feeder *feeder = find_feeder(live, text);
    bool is_new = !feeder;
    if (is_new) {
        feeder = memory_copy(&(Feeder){session, string_copy(text)}, sizeof *feeder);
        array_push(&live->feeders, feeder);
    }
    bool is_asked_again = !feeder->input && strings_have(&live->asked, text);
    if (!is_new && !is_asked_again) return;
    if (session->shared.is_replaying)
        messages_notice(&session->messages, "a take holds no live pictures, so %s stays white",
                        param->name);
    else if (is_allowed(session, viewer))
        open_input(feeder);
    else
        messages_notice(&session->messages,
                        "only you can open %s for %s: give --set %s=%s, or set it as a command",
                        text, param->name, param->name, text);
}

static bool is_named(const Viewers *viewers, const Feeder *feeder) {
    array_each (viewer, viewers)
        if (string_is(viewer->text, feeder->text)) return true;
    return false;
}

static void take_frame(Feeder *feeder) {
    Messages *messages = &feeder->session->messages;
    input_poll(feeder->input);
    array_each (event, &feeder->input->events)
        if (event->kind == EVENT_NOTICE || event->kind == EVENT_ERROR)
            messages_notice(messages, "%s", event->words.items[0]);
    input_clear_events(feeder->input);
}

// Closes and opens inputs to match the parameters, and shows what has arrived. It never waits.
static void update(Session *session) {
    Live *live = live_of(session);
    Viewers viewers = {0};
    list_viewers(session->layer, &viewers);
    for (size_t i = live->feeders.count; i-- > 0;) {
        if (is_named(&viewers, live->feeders.items[i])) continue;
        feeder_destroy(live->feeders.items[i]);
        array_remove(&live->feeders, &live->feeders.items[i]);
    }
    array_each (viewer, &viewers) feed(session, viewer);
    array_free(&viewers);
    strings_truncate(&live->asked, 0);
    array_each (feeder, &live->feeders)
        if ((*feeder)->input) take_frame(*feeder);
}

static void note_asked(Session *session, const char *value) {
    const char *text = parameter_files_named_input(value);
    if (text) strings_add(&live_of(session)->asked, text);
}

static bool prepare(Session *session, Error *error) {
    (void)error;
    Viewers viewers = {0};
    list_viewers(session->layer, &viewers);
    array_each (viewer, &viewers)
        if (names_input(&session->shared.flags, viewer))
            strings_add(&live_of(session)->asked, viewer->text);
    array_free(&viewers);
    update(session);
    array_each (feeder, &live_of(session)->feeders)
        if ((*feeder)->input) session->is_live = true;
    return true;
}

static bool before_command(const Call *call) {
    Session *session = call->session;
    if (!session->outputs.is_open || session->is_obeying_hook) return true;
    update(session);
    if (string_is(call->name, "set") && call->count == 2 && call->layer->world &&
        params_takes_file(&call->layer->world->behaviour->params, call->words[0]))
        note_asked(session, call->words[1]);
    return true;
}

static void poll_inputs(Session *session) {
    if (session->outputs.is_open) update(session);
}

static bool before_step(Session *session, NextStep *next, Error *error) {
    (void)error;
    if (!next->follows_at_once) update(session);
    return true;
}

static void destroy(Session *session) {
    Live *live = live_of(session);
    array_each (feeder, &live->feeders) feeder_destroy(*feeder);
    array_free(&live->feeders);
    strings_free(&live->asked);
}

const Service live_service = {
    .size = sizeof(Live),
    .prepare = prepare,
    .before_command = before_command,
    .poll = poll_inputs,
    .before_step = before_step,
    .destroy = destroy,
};
