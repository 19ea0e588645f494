#include "control/commands.h"

#include "control/call.h"

#include <strings.h>

enum {
    ANY_TIME = 1,  // It works before anything is running.
    JOURNALED = 2, // It goes in the journal.
    ASSIGNS = 4,   // Its arguments are a name and a value, which may be several words.
};

typedef struct {
    const char *name, *usage;
    size_t least, most; // Arguments.
    bool (*run)(const Call *call);
    const char *help;
    unsigned traits;
} Command;

static const Command commands[] = {
    {"step", "[N]", 0, 1, command_step, "Take N steps", 0},
    {"pause", "", 0, 0, command_pause, "Stop the window's clock", ANY_TIME},
    {"resume", "", 0, 0, command_resume, "Start it again", ANY_TIME},
    {"reset", "", 0, 0, command_reset, "Respawn at step 0, keeping parameters, seed and camera",
     JOURNALED},
    {"rewind", "[N]", 0, 1, command_rewind,
     "Go back to before the last reload, or by at least N steps", JOURNALED},
    {"undo", "", 0, 0, command_undo, "Go back to the run before the last reset, load, use or count",
     JOURNALED},
    {"redo", "", 0, 0, command_redo, "Return to the run that undo left", JOURNALED},
    {"quit", "", 0, 0, command_quit, "End the run", ANY_TIME},
    {"set", "NAME VALUE", 2, 2, command_set, "Choose a parameter, or a setting as SECTION.KEY",
     ANY_TIME | JOURNALED | ASSIGNS},
    {"unset", "NAME", 1, 1, command_set, "Go back to its default", ANY_TIME | JOURNALED},
    {"get", "NAME", 1, 1, command_get, "Its value", 0},
    {"bind", "NAME SOURCE [MIN MAX]", 2, 4, command_bind,
     "Make it follow a controller or the sound", JOURNALED},
    {"unbind", "NAME", 1, 1, command_bind, "End that", JOURNALED},
    {"preset", "NAME", 1, 1, command_preset, "Take a preset, keeping the particles", 0},
    {"hear", "[SAMPLES]", 0, 1, command_hear, "Take in live sound, as a journal holds it",
     JOURNALED},
    {"use", "TARGET [keep] [preset]", 1, 3, command_use,
     "Switch; `keep` carries the particles over", ANY_TIME | JOURNALED},
    {"count", "N", 1, 1, command_count, "Keep the ids below N, and spawn the rest", JOURNALED},
    {"reload", "", 0, 0, command_reload, "Read the behaviour's files again", 0},
    {"pointer", "X Y Z [down] [shift] [alt]", 3, 6, command_pointer,
     "Move the pointer, in the world", JOURNALED},
    {"key", "NAME", 1, 1, command_key, "Send a key to the plugin", JOURNALED},
    {"stats", "FIELD", 1, 1, command_stats, "A field's min, max, mean and mean square", 0},
    {"save", "FILE [GRID]", 1, 2, command_save, "As --save, or --save-grid", 0},
    {"load", "FILE [keep|GRID] [columns=A,B]", 1, 3, command_load,
     "As --load, or into the particles or cells as they are", ANY_TIME | JOURNALED},
    {"record", "FILE|stop", 1, 1, command_record, "As --record", 0},
    {"inspect", "ID|GRID [I J K]", 1, 4, command_inspect, "The fields of one particle or cell", 0},
    {"watch", "ID|off", 1, 1, command_watch, "Choose the particle that prints", 0},
    {"pick", "X Y [WIDTH HEIGHT]", 2, 4, command_pick, "Watch the particle at a pixel", 0},
    {"frame", "", 0, 0, command_frame, "Move the camera to show every particle", JOURNALED},
    {"status", "", 0, 0, command_status, "What is running, and what is wrong", ANY_TIME},
    {"time", "WORK N [split]", 2, 3, command_time,
     "Time a step, draw, frame, transfer or live frame", 0},
    {"resources", "", 0, 0, command_resources, "The GPU, and what motes holds on it", ANY_TIME},
};

void commands_describe(Text *out) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        text_format(out, "  %s %-*s %s\n", commands[i].name, 34 - (int)strlen(commands[i].name),
                    commands[i].usage, commands[i].help);
}

static const Command *find_command(const char *name, Error *error) {
    Nearest nearest = {.wrong = name};
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++) {
        if (!strcasecmp(command->name, name)) return command;
        nearest_offer(&nearest, command->name);
    }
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
    Text rest = {0};
    text_add(&rest, first + name_length);
    for (size_t i = 2; i < words->count; i++) text_format(&rest, " %s", words->items[i]);
    char *value = string_trim(rest.data);
    value = string_trim(value + (*value == '='));
    if (*value) strings_add(&arguments, value);
    text_free(&rest);
    return arguments;
}

static Strings read_arguments(const Command *command, const Strings *words) {
    if (command->traits & ASSIGNS) return read_assignment(words);
    Strings arguments = {0};
    for (size_t i = 1; i < words->count; i++) strings_add(&arguments, words->items[i]);
    return arguments;
}

static bool can_run(const Command *command, const Call *call) {
    if (call->count < command->least || call->count > command->most)
        return fail(call->error, "usage: %s%s%s%s", command->name, command->most ? " " : "",
                    command->usage,
                    call->count && string_starts(command->usage, "FILE")
                        ? "; put a name with spaces in double quotes"
                        : "");
    return command->traits & ANY_TIME || call->run->world ||
           fail(call->error, "nothing is running yet");
}

bool command_run(Controls *controls, const Strings *words, cJSON *reply, Error *error) {
    if (!words->count) return true;
    const Command *command = find_command(words->items[0], error);
    if (!command) return false;
    controls_check(controls);
    Strings arguments = read_arguments(command, words);
    Call call = {controls,
                 controls->run,
                 arguments.items,
                 arguments.count,
                 reply ? reply : cJSON_CreateObject(),
                 error};
    bool ok = can_run(command, &call) && command->run(&call);
    // Reading the line again would take the value's own equals sign for the one that may precede
    // it.
    if (ok && command->traits & ASSIGNS && arguments.count == 2 && *arguments.items[1] == '=') {
        char *value = string_format("=%s", arguments.items[1]);
        string_replace(&arguments.items[1], value);
        free(value);
    }
    if (ok && command->traits & JOURNALED)
        journal_add(&controls->journal, command->name, &arguments);
    listener_follow(&controls->listener);
    controls->reloader.tried = false;
    if (!reply) cJSON_Delete(call.reply);
    strings_free(&arguments);
    return ok;
}
