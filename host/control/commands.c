#include "control/commands.h"

#include "control/core_commands.h"
#include "lib/number.h"
#include "run/layer_keys.h"
#include "run/layers.h"

#include <strings.h>

static const Command core_commands[] = {
    {"step", "[N]", 0, 1, command_step, "Take N steps", COMMAND_STEPS},
    {"pause", "", 0, 0, command_pause, "Stop the window's clock", COMMAND_ANY_TIME},
    {"resume", "", 0, 0, command_resume, "Start the window's clock again", COMMAND_ANY_TIME},
    {"reset", "", 0, 0, command_reset, "Respawn at step 0, keeping parameters, seed and camera",
     COMMAND_CHANGES},
    {"rewind", "[N]", 0, 1, command_rewind,
     "Go back to before the last reload, or by at least N steps", COMMAND_CHANGES},
    {"undo", "", 0, 0, command_undo, "Take back the last reset, load, use, switch, layer or count",
     COMMAND_CHANGES},
    {"redo", "", 0, 0, command_redo, "Return to the run that undo left", COMMAND_CHANGES},
    {"quit", "", 0, 0, command_quit, "End the run", COMMAND_ANY_TIME},
    {"set", "NAME VALUE", 2, 2, command_set, "Choose a parameter, or a setting as SECTION.KEY",
     COMMAND_ANY_TIME | COMMAND_CHANGES | COMMAND_ASSIGNS | COMMAND_NAMES},
    {"unset", "NAME", 1, 1, command_set, "Give a parameter or a setting its default again",
     COMMAND_ANY_TIME | COMMAND_CHANGES | COMMAND_NAMES},
    {"get", "NAME", 1, 1, command_get, "Reply with the value of a parameter or a setting",
     COMMAND_NAMES},
    {"preset", "NAME", 1, 1, command_preset, "Take a preset, keeping the particles", 0},
    {"use", "TARGET [keep] [preset]", 1, 3, command_use,
     "Start another behaviour; `keep` carries the particles over",
     COMMAND_ANY_TIME | COMMAND_CHANGES},
    {"switch", "TARGET|- [SECONDS]", 1, 2, command_switch,
     "Fade to another behaviour, from where it was left", COMMAND_ANY_TIME},
    {"layer", "NAME TARGET|off", 2, 2, command_layer, "Run another behaviour beside the main one",
     COMMAND_CHANGES},
    {"in", "LAYER COMMAND...", 2, 64, command_in, "Give a command to that layer", COMMAND_ANY_TIME},
    {"count", "N", 1, 1, command_count, "Keep the ids below N, and spawn the rest",
     COMMAND_CHANGES},
    {"reload", "", 0, 0, command_reload, "Read the behaviour's files again", 0},
    {"copy", "", 0, 0, command_copy, "Go on in a copy of the behaviour that is yours to edit",
     COMMAND_WRITES},
    {"pointer", "X Y Z [down] [shift] [alt]", 3, 6, command_pointer,
     "Move the pointer, in the world", COMMAND_CHANGES},
    {"key", "NAME", 1, 1, command_key, "Send a key to the plugin, or press its button",
     COMMAND_CHANGES},
    {"stats", "FIELD", 1, 1, command_stats, "A field's min, max, mean and mean square",
     COMMAND_NAMES},
    {"save", "FILE [GRID]", 1, 2, command_save, "As --save, or --save-grid", COMMAND_WRITES},
    {"load", "FILE [keep|GRID] [columns=A,B]", 1, 3, command_load,
     "As --load or --load-grid; keep changes only the fields in the file",
     COMMAND_ANY_TIME | COMMAND_CHANGES},
    {"inspect", "ID|GRID [I J K]", 1, 4, command_inspect, "The fields of one particle or cell", 0},
    {"watch", "ID|off", 1, 1, command_watch, "Choose the particle that prints", 0},
    {"pick", "X Y [WIDTH HEIGHT]", 2, 4, command_pick, "Watch the particle at a pixel", 0},
    {"frame", "", 0, 0, command_frame, "Move the camera to show every particle", COMMAND_CHANGES},
    {"status", "", 0, 0, command_status, "What is running, and what is wrong", COMMAND_ANY_TIME},
    {"time", "WORK N [split]", 2, 3, command_time,
     "Time a step, draw, frame, transfer or live frame", COMMAND_STEPS},
    {"resources", "", 0, 0, command_resources, "The GPU, and what motes holds on it",
     COMMAND_ANY_TIME},
};

static void describe_command(const Command *command, Text *out) {
    text_format(out, "  %s %-*s  %s\n", command->name, 33 - (int)strlen(command->name),
                command->usage, command->help);
}

void commands_describe(Text *out) {
    for (size_t i = 0; i < COUNT_OF(core_commands); i++) {
        describe_command(&core_commands[i], out);
        services_with (service, commands)
            for (const Command *command = service->commands; command->name; command++)
                if (string_is(command->after ? command->after : "resources", core_commands[i].name))
                    describe_command(command, out);
    }
}

const Command *command_find(const char *name, Error *error) {
    for (size_t i = 0; i < COUNT_OF(core_commands); i++)
        if (!strcasecmp(core_commands[i].name, name)) return &core_commands[i];
    Nearest nearest = {.wrong = name};
    services_with (service, commands)
        for (const Command *command = service->commands; command->name; command++) {
            if (!strcasecmp(command->name, name)) return command;
            nearest_offer(&nearest, command->name);
        }
    if (parts_explain(name, error)) return NULL;
    for (size_t i = 0; i < COUNT_OF(core_commands); i++)
        nearest_offer(&nearest, core_commands[i].name);
    fail(error, "unknown command '%.100s'%s", name, nearest.hint);
    return NULL;
}

// The name, and the value if there is one. An equals sign may come between them, as in --set.
static Strings read_assignment(const Strings *words) {
    Strings arguments = {0};
    if (words->count < 2) return arguments;
    const char *first = words->items[1];
    int name_length = (int)strcspn(first, " =");
    array_push(&arguments, string_format("%.*s", name_length, first));
    // A value in one word stays as it is, since a text may be empty or start with a space.
    if (words->count == 3 && !first[name_length] && *words->items[2] != '=') {
        strings_add(&arguments, words->items[2]);
        return arguments;
    }
    Text rest = {0};
    text_add(&rest, first + name_length);
    for (size_t i = 2; i < words->count; i++) text_format(&rest, " %s", words->items[i]);
    char *value = string_trim(rest.data);
    if (*value == '=') value = string_trim(value + 1);
    if (*value) strings_add(&arguments, value);
    text_free(&rest);
    return arguments;
}

static Strings read_arguments(const Command *command, const Strings *words) {
    if (command->traits & COMMAND_ASSIGNS) return read_assignment(words);
    Strings arguments = {0};
    for (size_t i = 1; i < words->count; i++) strings_add(&arguments, words->items[i]);
    return arguments;
}

static bool check_count(const Command *command, size_t count, Error *error) {
    if (count >= command->least && count <= command->most) return true;
    bool may_be_split_name = count && string_starts(command->usage, "FILE");
    return fail(error, "usage: %s%s%s%s", command->name, command->most ? " " : "", command->usage,
                may_be_split_name ? "; put a name with spaces in double quotes" : "");
}

static bool starts_with_in(const Strings *words) {
    return words->count > 2 && !strcasecmp(words->items[0], "in");
}

const char *command_name(const Strings *words) {
    if (starts_with_in(words)) return command_name(&(Strings){words->items + 2, words->count - 2});
    return words->items[0];
}

bool command_check_usage(const Strings *words, Error *error) {
    if (starts_with_in(words))
        return command_check_usage(&(Strings){words->items + 2, words->count - 2}, error);
    const Command *command = command_find(words->items[0], error);
    if (!command) return false;
    Strings arguments = read_arguments(command, words);
    bool ok = check_count(command, arguments.count, error);
    strings_free(&arguments);
    return ok;
}

static bool check_call(const Command *command, const Call *call) {
    if (!check_count(command, call->count, call->error)) return false;
    if (!(command->traits & COMMAND_ANY_TIME) && !call->layer->world)
        return fail(call->error, "nothing is running yet");
    services_with (service, before_command)
        if (!service->before_command(call)) return false;
    return true;
}

void call_announce(const Call *call, const Strings *arguments) {
    if (call->session->is_obeying_hook) return;
    Strings words = {0};
    // Only `reset`, `rewind` and `pointer` mean less when they are given for the main layer alone.
    bool reaches_others = string_is(call->name, "reset") || string_is(call->name, "rewind") ||
                          string_is(call->name, "pointer");
    bool says_layer = call->is_for_one && (reaches_others || !layer_is_main(call->layer));
    if (says_layer) {
        strings_add(&words, call->layer->name);
        strings_add(&words, call->name);
    }
    array_each (argument, arguments) strings_add(&words, *argument);
    session_announce(call->session, says_layer ? "in" : call->name, &words);
    strings_free(&words);
}

// Announces the command in words that mean the same when they are read again.
static void announce(const Call *call, const Command *command, Strings *arguments) {
    // A value's own equals sign would be taken for the one that may precede it.
    if (command->traits & COMMAND_ASSIGNS && arguments->count == 2 && *arguments->items[1] == '=') {
        char *value = string_format("=%s", arguments->items[1]);
        string_replace(&arguments->items[1], value);
        free(value);
    }
    call_announce(call, arguments);
}

// Takes a layer's name off the first argument, and makes the call that layer's.
static bool follow_layer_name(Call *call) {
    if (!call->count) return true;
    char *rest = NULL, *name = layer_keys_split(call->words[0], &rest);
    free(call->words[0]);
    call->words[0] = rest;
    if (!name) return true;
    Layer *layer = layers_find(&call->session->shared, name, call->error);
    free(name);
    if (layer) call->layer = layer;
    call->is_for_one = true;
    return layer;
}

static bool run(Call call, const Strings *words) {
    if (!words->count) return true;
    const Command *command = command_find(words->items[0], call.error);
    if (!command) return false;
    Session *session = call.session;
    session_check(session);
    Strings arguments = read_arguments(command, words);
    cJSON *unread = call.reply ? NULL : cJSON_CreateObject();
    call.name = command->name;
    call.words = arguments.items;
    call.count = arguments.count;
    call.is_awaited = call.reply;
    if (unread) call.reply = unread;
    bool ok = !(command->traits & COMMAND_NAMES) || follow_layer_name(&call);
    layer_share(call.layer); // The command may close it.
    ok = ok && check_call(command, &call) && command->execute(&call);
    if (ok && command->traits & COMMAND_CHANGES) announce(&call, command, &arguments);
    session_follow(session);
    session_obey_hooks(session);
    call.layer->reloader.tried = false;
    layer_release(call.layer);
    cJSON_Delete(unread);
    strings_free(&arguments);
    return ok;
}

bool command_run(Session *session, const Strings *words, cJSON *reply, Error *error) {
    return run((Call){session, session->layer, .reply = reply, .error = error}, words);
}

bool command_run_in(Session *session, Layer *layer, const Strings *words, cJSON *reply,
                    Error *error) {
    return run((Call){session, layer, .is_for_one = true, .reply = reply, .error = error}, words);
}

bool command_give(Session *session, const char *const *words, Error *error) {
    size_t count = 0;
    while (words[count]) count++;
    return command_run(session, &(Strings){(char **)words, count}, NULL, error);
}

bool call_number(const Call *call, size_t index, double most, double *value) {
    const char *word = call->words[index];
    if (number_parse_count(word, value) && *value <= most) return true;
    return fail(call->error, "'%.100s' is not a whole number from 0 to %.0f", word, most);
}

bool call_floats(const Call *call, size_t count, float *out) {
    for (size_t i = 0; i < count; i++) {
        double value = 0;
        const char *word = call->words[i];
        bool is_number = number_parse(word, &value);
        const char *misfit = is_number ? number_float_misfit(value) : number_double_misfit(word);
        if (!is_number || misfit)
            return fail(call->error, "'%.100s' is %s", word,
                        misfit ? misfit : "not a finite number");
        out[i] = (float)value;
    }
    return true;
}
