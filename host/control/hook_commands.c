#include "control/hook_commands.h"

#include "control/command_words.h"
#include "control/commands.h"
#include "run/change.h"

#include <string.h>
#include <strings.h>

// A command can call a hook that queues another, as `reset` calls `start`.
enum { MOST_ROUNDS = 16 };

static const Command *parse(const char *line, Strings *words, Error *error) {
    if (!command_parse_line(line, words, error)) return NULL;
    if (words->count) return command_find(command_name(words), error);
    fail(error, "its command is empty");
    return NULL;
}

bool hook_commands_check(const char *line, Error *error) {
    Strings words = {0};
    const Command *command = parse(line, &words, error);
    bool ok = command && command_check_usage(&words, error);
    if (ok && command->traits & COMMAND_STEPS)
        ok = fail(error, "`%s` takes steps, which a hook cannot ask for", command->name);
    strings_free(&words);
    return ok;
}

static void tell(Session *session, const Layer *layer, const char *line, const Error *error) {
    char *notice = string_format(HOOKS_REFUSAL "%s: `%.200s` failed: %s",
                                 layer->world->behaviour->name, line, error->problems[0].message);
    if (!string_is(notice, messages_recent(&session->messages, 0)->text))
        messages_notice(&session->messages, "%s", notice);
    free(notice);
}

static bool sets_plain_value(const Layer *layer, const char *line) {
    Strings words = {0};
    const Command *command = parse(line, &words, &(Error){0});
    bool is_plain = string_is(command->name, "set") && command_name(&words) == words.items[0];
    if (is_plain) {
        char *name = words.items[1];
        name[strcspn(name, " =")] = '\0';
        is_plain = layer_sets_in_place(layer, name);
    }
    strings_free(&words);
    return is_plain;
}

static void run_line(Session *session, Layer *layer, const char *line) {
    Strings words = {0};
    Error error = {0};
    const Command *command = parse(line, &words, &error);
    bool writes = command->traits & COMMAND_WRITES;
    // A run that is fading out has no say in the session.
    bool is_left_out = !layer->name && !sets_plain_value(layer, line);
    if (session->is_trial && (writes || string_is(command->name, "quit"))) is_left_out = true;
    // A replay takes as many steps as its take did, however often that was paused.
    if (string_is(command->name, "pause") && !is_left_out && !session->script.is_replay)
        session->hook_has_paused = true;
    session->is_obeying_hook = true;
    if (!is_left_out && !command_run_in(session, layer, &words, NULL, &error)) {
        tell(session, layer, line, &error);
        if (writes) error_merge(&session->outputs.failure, &error);
    }
    session->is_obeying_hook = false;
    strings_free(&words);
}

bool hook_commands_set_values(Session *session, Layer *layer, Error *error) {
    Strings *queue = &layer->world->behaviour->commands;
    if (!queue->count) return true;
    // A fault that is found late takes hooks back, and could not take back their commands.
    if (!layer_check(layer, true, error)) return false;
    for (size_t i = 0; i < queue->count;) {
        char **line = &queue->items[i];
        if (!sets_plain_value(layer, *line)) {
            i++;
            continue;
        }
        run_line(session, layer, *line);
        free(*line);
        array_remove(queue, line);
    }
    return true;
}

void hook_commands_run(Session *session, Layer *layer) {
    if (session->is_obeying_hook || !layer->world) return;
    for (int round = 0; layer->world->behaviour->commands.count; round++) {
        Strings lines = {0};
        SWAP(lines, layer->world->behaviour->commands);
        if (round < MOST_ROUNDS) {
            array_each (line, &lines) run_line(session, layer, *line);
        } else {
            Error error = {0};
            fail(&error, "commands have led to more commands %d times in a row", MOST_ROUNDS);
            tell(session, layer, lines.items[0], &error);
        }
        strings_free(&lines);
    }
}
