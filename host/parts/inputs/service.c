// Opens the inputs that the options name, and turns what they hand over into commands.
#include "behaviour/locate.h"
#include "control/commands.h"
#include "lib/srgb.h"
#include "parts/inputs/inputs.h"
#include "parts/inputs/remote.h"
#include "parts/score/controllers.h"
#include "parts/score/score.h"
#include "run/layer_keys.h"
#include "run/layers.h"
#include "run/presets.h"
#include "run/switching.h"

#include <string.h>

// How many times an input is polled in a row, so that a flood leaves time for steps.
enum { MOST_POLLS = 4096 };

typedef ARRAY(Input *) OpenInputs;

extern const Service inputs_service;

static OpenInputs *inputs_of(const Session *session) {
    return session_state(session, &inputs_service);
}

// Controls

static bool read_move(const InputEvent *event, Move *move, Error *error) {
    *move = (Move){.name = event->words.items[0],
                   .positions = event->positions,
                   .count = event->count,
                   .is_pad = event->flags & MOTES_CONTROL_IS_PAD,
                   .can_be_learnt = !(event->flags & MOTES_CONTROL_NO_LEARN)};
    return signal_parse(&move->signal, move->name, error);
}

static bool is_followed(void *context, const InputEvent *control) {
    Session *session = context;
    Move move;
    return session->layer && session->layer->world && read_move(control, &move, &(Error){0}) &&
           controllers_would_take(session, &move);
}

static const char *list_name(void *context, uint32_t list, uint32_t index) {
    const Layer *layer = ((Session *)context)->layer;
    if (!layer || !layer->world) return NULL;
    if (list == MOTES_LIST_BOUND_CONTROLS) {
        const Bindings *bindings = &score_of(&layer->setup.settings)->bindings;
        return index < bindings->count ? bindings->items[index].source : NULL;
    }
    if (list != MOTES_LIST_PARAMETERS && list != MOTES_LIST_SETTINGS) return NULL;
    const Params *params = list == MOTES_LIST_SETTINGS ? &layer->setup.settings.named
                                                       : &layer->world->behaviour->params;
    return index < params->list.count ? params->list.items[index].name : NULL;
}

// Commands

// Turns #rrggbbaa into numbers. A colour parameter is linear light, and may have no alpha. Any
// other value is copied.
static char *spell_value(Slice slice, const char *value) {
    if (strlen(value) != 9 || *value != '#' || strspn(value + 1, "0123456789abcdefABCDEF") != 8)
        return string_copy(value);
    unsigned long rgba = strtoul(value + 1, NULL, 16);
    Text text = {0};
    for (uint32_t c = 0; c < (slice.count > 4 ? 4 : CLAMP(slice.param->type.width, 3, 4)); c++) {
        double number = (double)(rgba >> (24 - 8 * c) & 255) / 255;
        if (slice.param->form == FORM_COLOR && c < 3) number = srgb_to_linear(number);
        text_format(&text, "%s%.6g", c ? "," : "", number);
    }
    return text.data;
}

// The value is checked now, so that a bad one does not take the place of a good one.
static bool hold_value(Session *session, Slice slice, const char *name, const char *text,
                       Error *error) {
    char *value = spell_value(slice, text);
    double *numbers = memory_new(slice.count * sizeof *numbers);
    bool ok = slice_parse(slice, value, false, numbers, &(uint32_t){0}, error);
    bool is_release = slice.param->form == FORM_BUTTON && numbers[0] == 0;
    if (ok && !is_release) controllers_hold(session, name, value, false);
    free(numbers);
    free(value);
    return ok;
}

// Only what is installed: a bare name could also mean a folder here that holds a library.
static bool resolve_installed(char **name, Error *error) {
    Pairs installed = locate_behaviours();
    Strings presets = presets_installed();
    const char *target =
        pairs_get(&installed, *name) ? *name : presets_choose(&presets, NULL, *name);
    if (target)
        string_replace(name, target);
    else
        fail(error, "no behaviour or preset named '%.100s' is installed", *name);
    strings_free(&presets);
    pairs_free(&installed);
    return target;
}

// The number that a name stands for, in the layer that it may start with.
static bool find_slice(Session *session, const char *name, Slice *slice, bool *is_entry,
                       Error *error) {
    char *rest = NULL, *layer_name = layer_keys_split(name, &rest);
    Layer *layer = layer_name ? layers_find(&session->shared, layer_name, error) : session->layer;
    *is_entry = settings_is_entry(rest);
    bool ok = layer && !*is_entry && movable_slice(layer_values(layer), rest, slice, error);
    free(layer_name);
    free(rest);
    return ok;
}

static bool take_command(Session *session, const Input *input, Strings *words, Error *error) {
    bool is_remote = input->info.traits & MOTES_INPUT_IS_REMOTE;
    if (is_remote && !remote_check(words, error)) return false;
    char **word = words->items;
    bool sets = words->count == 3 && string_is(word[0], "set");
    bool unsets = words->count == 2 && string_is(word[0], "unset");
    if (sets || unsets) {
        Slice slice;
        Error cause = {0};
        bool is_entry = false;
        bool is_number = find_slice(session, word[1], &slice, &is_entry, &cause);
        if (is_number && sets) return hold_value(session, slice, word[1], word[2], error);
        // Whoever can reach a port must have no say in which of the user's files are read.
        if (!is_number && !is_entry && is_remote) {
            error_merge(error, &cause);
            return false;
        }
    }
    bool is_search = string_is(word[0], "use") ||
                     (string_is(word[0], "switch") && !switching_has_run(session->layer, word[1]));
    if (is_remote && is_search && !resolve_installed(&word[1], error)) return false;
    controllers_flush(session);
    return command_run(session, words, NULL, error);
}

static void take_event(Session *session, const Input *input, InputEvent *event) {
    const char *text = event->words.items[0];
    Error error;
    error.count = 0;
    Move move;
    switch (event->kind) {
    case EVENT_NOTICE: messages_notice(&session->messages, "%s", text); break;
    case EVENT_ERROR: fail(&error, "%s", text); break;
    case EVENT_COMMAND: take_command(session, input, &event->words, &error); break;
    case EVENT_CONTROL:
        if (read_move(event, &move, &error)) controllers_take_move(session, &move, &error);
        break;
    }
    controllers_report(session, &error);
}

static bool receive(Session *session) {
    bool received = false;
    array_each (input, inputs_of(session)) {
        bool has_more = true;
        for (int i = 0; has_more && i < MOST_POLLS; i++) {
            has_more = input_poll(*input);
            if (has_more) received = true;
            array_each (event, &(*input)->events) take_event(session, *input, event);
            input_clear_events(*input);
        }
    }
    return received;
}

// Options

// As NAME:ARGUMENT, or null if the option opens no input. The caller frees it.
static char *input_of_option(const char *option, const char *value) {
    if (string_is(option, "--input")) return string_copy(value);
    if (string_is(option, "--midi") || string_is(option, "--osc"))
        return string_format("%s:%s", option + strlen("--"), value);
    return NULL;
}

static bool read_info(const char *text, motes_input_info *info, Error *error) {
    char *path = input_locate(text, error);
    bool ok = path && input_read_info(path, info, error);
    free(path);
    return ok;
}

static bool take_input(Options *options, const Option *option, const char *value, Error *error) {
    options->is_live = true;
    char *text = input_of_option(option->name, value);
    motes_input_info info;
    bool ok = read_info(text, &info, error);
    if (ok && info.traits & MOTES_INPUT_GIVES_PICTURES)
        ok = fail(error,
                  "that input gives pictures, so name it as a picture's value: --set NAME=%.100s",
                  text);
    free(text);
    return ok;
}

bool inputs_will_give_sound(const Options *options) {
    motes_input_info info;
    array_each (option, &options->given)
        if (string_is(option->name, "--input") && read_info(option->value, &info, &(Error){0}) &&
            info.traits & MOTES_INPUT_GIVES_SOUND)
            return true;
    return false;
}

Input *inputs_find_sound(const Session *session) {
    array_each (input, inputs_of(session))
        if ((*input)->info.traits & MOTES_INPUT_GIVES_SOUND) return *input;
    return NULL;
}

// What an input says as it opens is shown at once, since that may be how to reach it.
static void show_notices(Session *session, Input *input) {
    for (size_t i = 0; i < input->events.count;) {
        InputEvent *event = &input->events.items[i];
        if (event->kind != EVENT_NOTICE) {
            i++;
            continue;
        }
        take_event(session, input, event);
        strings_free(&event->words);
        array_remove(&input->events, event);
    }
}

static bool open_inputs(Session *session, Error *error) {
    array_each (option, &session->options->given) {
        char *text = input_of_option(option->name, option->value);
        if (!text) continue;
        char *path = input_locate(text, error);
        Input *input =
            path ? input_open(path, text, (InputAnswers){session, is_followed, list_name}, error)
                 : NULL;
        free(path);
        free(text);
        if (!input) return false;
        array_push(inputs_of(session), input);
        show_notices(session, input);
    }
    return true;
}

static bool check_inputs(Session *session, Error *error) {
    array_each (input, inputs_of(session))
        if ((*input)->has_crashed)
            return fail(error, "the run went on without the input %s", (*input)->name);
    return true;
}

static void destroy(Session *session) {
    Error error = {0};
    array_each (input, inputs_of(session)) input_close(*input, &error);
    array_free(inputs_of(session));
    messages_error(&session->messages, &error);
}

static void list_inputs(Text *out) {
    Pairs plugins = locate_plugins("inputs", NULL);
    array_each (plugin, &plugins) {
        if (pairs_get(&plugins, plugin->name) != plugin->value)
            continue; // An earlier one hides it.
        motes_input_info info;
        Error error = {0};
        bool ok = input_read_info(plugin->value, &info, &error);
        char *form = string_format("%s%s%s", plugin->name, info.argument ? ":" : "",
                                   info.argument ? info.argument : "");
        const char *about = info.description ? info.description : plugin->value;
        text_format(out, "  %-21s  %s\n", form, ok ? about : error.problems[0].message);
        free(form);
    }
    pairs_free(&plugins);
}

static const Option option_table[] = {
    {"--input", "NAME[:ARGUMENT]", "Open an input plugin; repeatable", take_input,
     .after = "--commands"},
    {"--osc", "[HOST:]PORT", "Take OSC messages, on loopback unless a host is given", take_input,
     .after = "--commands"},
    {"--midi", "PORT", "Take MIDI from the ports with that in their name, or all", take_input,
     .after = "--commands"},
    {0},
};

const Service inputs_service = {
    .options = option_table,
    .size = sizeof(OpenInputs),
    .list_heading = "Inputs",
    .list = list_inputs,
    .connect = open_inputs,
    .receive = receive,
    .close = check_inputs,
    .destroy = destroy,
};
