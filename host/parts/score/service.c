// The commands for bindings, and the moments at which controllers' values take effect.
#include "control/commands.h"
#include "parts/score/controllers.h"
#include "parts/score/score.h"
#include "run/change.h"

// With no source, it is `unbind`.
static bool command_bind(const Call *call) {
    char *name = string_format(KEY_CONTROLS "%s", call->words[0]);
    Text text = {0};
    for (size_t i = 1; i < call->count; i++) text_format(&text, "%s ", call->words[i]);
    bool ok = layer_set(call->layer, name, text.data ? string_trim(text.data) : NULL, call->error);
    text_free(&text);
    free(name);
    return ok;
}

// A line of the script comes after the values that were sent before it.
static bool before_line(Session *session, const char *line, Strings *words, Error *error) {
    (void)line, (void)words, (void)error;
    controllers_flush(session);
    return true;
}

// Setting a value waits for the steps under way, and so may find that one has failed.
static bool before_step(Session *session, NextStep *next, Error *error) {
    (void)next;
    const Layer *layer = session->layer;
    uint32_t failed_steps = layer->failed_steps;
    controllers_flush(session);
    if (layer->failed_steps == failed_steps) return true;
    *error = layer->fault;
    return false;
}

static const Command commands[] = {
    {"bind", "NAME SOURCE [MIN MAX]", 2, 4, command_bind,
     "Make a value follow a controller or the sound", COMMAND_CHANGES | COMMAND_NAMES,
     .after = "get"},
    {"unbind", "NAME", 1, 1, command_bind, "Stop a value from following a controller or the sound",
     COMMAND_CHANGES | COMMAND_NAMES, .after = "get"},
    {0},
};

const Service score_service = {
    .commands = commands,
    .size = sizeof(Controllers),
    .before_line = before_line,
    .poll = controllers_flush_if_idle,
    .before_step = before_step,
    .destroy = controllers_free,
};
