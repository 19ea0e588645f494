#include "parts/journal/replay.h"

#include "control/commands.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/path.h"
#include "parts/journal/journal.h"

#include <strings.h>

#define TO_GO_ON "; to play on regardless, delete this line"
#define BY_NAME "; give --commands the journal by its name"

// The words after JOURNAL_NOTE. There are none if the line is no note.
static Strings split_note(const char *line) {
    Strings words = {0};
    if (string_starts(line, JOURNAL_NOTE " "))
        command_parse_line(line + strlen(JOURNAL_NOTE), &words, &(Error){0});
    return words;
}

static bool is_note(const Strings *words, const char *name, size_t arguments) {
    return words->count == arguments + 1 && string_is(words->items[0], name);
}

// Whether it is a note with any number of names and values.
static bool is_list(const Strings *words, const char *name) {
    return words->count % 2 == 1 && string_is(words->items[0], name);
}

// Adds the names and values of such a note.
static void add_listed(Pairs *values, const Strings *words) {
    for (size_t i = 1; i + 1 < words->count; i += 2)
        pairs_set(values, words->items[i], words->items[i + 1]);
}

// 0 unless the word is a ratio that a picture can have.
static float read_aspect(const char *word) {
    double aspect = 0;
    return number_parse(word, &aspect) && aspect > 1e-6 && aspect < 1e6 ? (float)aspect : 0;
}

// The replay's own flags come after the take's, and so win.
static void take_flags(Replay *replay, Options *options, const Strings *words) {
    pairs_free(&options->flags);
    add_listed(&options->flags, words);
    if (!options->columns) {
        string_replace(&replay->columns, pairs_get(&options->flags, KEY_COLUMNS));
        options->columns = replay->columns;
    }
    pairs_remove(&options->flags, KEY_COLUMNS);
    array_each (flag, &replay->own_flags) pairs_set(&options->flags, flag->name, flag->value);
}

static void read_head_note(Replay *replay, Session *session, Strings *words) {
    Options *options = session->options;
    if (is_note(words, "start", 1) && !replay->start) {
        replay->start = path_beside(options->commands, words->items[1]);
        options->load = replay->start;
        options->target = options->columns = NULL;
        session->is_resumed = true;
    } else if (is_list(words, "flags") && !replay->columns) {
        take_flags(replay, options, words);
    } else if (is_list(words, "config")) {
        SWAP(replay->config, *words);
    } else if (is_note(words, "plain", 0)) {
        options->gpu.plain = true;
    } else if (is_note(words, "aspect", 1)) {
        replay->aspect = read_aspect(words->items[1]);
    }
}

void replay_read_head(Replay *replay, Session *session) {
    const char *path = session->options->commands;
    replay->own_flags = pairs_copy(&session->options->flags);
    if (!path || string_is(path, "-") || !path_is_file(path)) return;
    FILE *stream = file_open(path, &(uint64_t){0}, &(Error){0});
    if (!stream) return;
    char heading[sizeof JOURNAL_HEADING + 2];
    if (fgets(heading, sizeof heading, stream) && string_is(string_trim(heading), JOURNAL_HEADING))
        session->script.is_replay = true;
    char *line = NULL;
    size_t size = 0;
    for (bool in_head = true; session->script.is_replay && getline(&line, &size, stream) > 0;) {
        if (string_starts(line, NOTE_BEGAN)) strings_add(&replay->began, line + strlen(NOTE_BEGAN));
        if (*line != '#') in_head = false;
        if (!in_head) continue;
        Strings words = split_note(line);
        read_head_note(replay, session, &words);
        strings_free(&words);
    }
    free(line);
    fclose(stream);
}

// The replay's own config files still give the look and the window.
void replay_set_up(const Replay *replay, Session *session) {
    session->shared.is_replaying = session->script.is_replay;
    array_each (code, &replay->began) take_code_replay(&session->shared, *code, &(Error){0});
    if (replay->aspect > 0) layer_fix_aspect(session->layer, replay->aspect);
    if (!replay->config.count) return;
    Pairs *config = &session->shared.config;
    for (size_t i = config->count; i-- > 0;)
        if (journal_keeps(config->items[i].name)) pairs_remove(config, config->items[i].name);
    add_listed(config, &replay->config);
}

// The head of a journal that comes through a pipe cannot be read before the run starts. So the next
// three check that the run began as the take did.

static bool check_flags(const Session *session, const Strings *words, Error *error) {
    for (size_t i = 1; i < words->count; i += 2) {
        const char *name = words->items[i];
        if (string_is(name, KEY_COLUMNS) && session->options->columns) continue;
        if (!pairs_get(&session->shared.flags, name))
            return fail(error, "the take began with %s=%s" BY_NAME, name, words->items[i + 1]);
    }
    return true;
}

static bool check_config(const Session *session, const Strings *words, Error *error) {
    Pairs taken = {0};
    add_listed(&taken, words);
    const Pairs *now = &session->shared.config, *both[] = {&taken, now};
    const char *differs = NULL;
    for (size_t i = 0; i < COUNT_OF(both); i++)
        array_each (key, both[i])
            if (journal_keeps(key->name) &&
                !string_is(pairs_get(&taken, key->name), pairs_get(now, key->name)))
                differs = key->name;
    bool ok = !differs;
    if (!ok) fail(error, "default.ini gave %s another value in the take" BY_NAME, differs);
    pairs_free(&taken);
    return ok;
}

static bool check_aspect(Layer *layer, const char *word, Error *error) {
    if (read_aspect(word) != layer_aspect(layer))
        return fail(error, "the take's pictures had another shape, which passes can see" BY_NAME);
    layer_fix_aspect(layer, layer_aspect(layer));
    return true;
}

// Only the contents count, so a take and its files can move to another folder.
static bool check_file(TakeFiles *read, const Layer *layer, const char *name, const char *hash,
                       Error *error) {
    Pairs files = take_files_list(read, layer);
    bool found = false, has_name = false;
    array_each (file, &files) {
        found |= string_is(file->value, hash);
        has_name |= string_is(path_name(file->name), path_name(name));
    }
    pairs_free(&files);
    if (found) return true;
    if (has_name) return fail(error, "%s is not as it was in the take" TO_GO_ON, name);
    return fail(error, "the take read %s, and this run has not" TO_GO_ON, name);
}

// What the replay's own command line asks for is meant to differ.
static bool check_fact(const Replay *replay, const Layer *layer, const char *name,
                       const char *value, Error *error) {
    if (!layer->world || pairs_get(&replay->own_flags, name)) return true;
    Pairs facts = journal_facts(layer);
    const char *now = pairs_get(&facts, name);
    bool ok = !now || string_is(now, value);
    if (!ok) fail(error, "%s is %s here, but was %s in the take" TO_GO_ON, name, now, value);
    pairs_free(&facts);
    return ok;
}

static bool has_code(const Layer *layer, const char *name, const char *hash) {
    const Behaviour *behaviour = layer->world->behaviour;
    char *running = take_files_hash_code(behaviour);
    bool is_replayed =
        string_is(behaviour->name, name) && shared_replayed_code(layer->shared, behaviour->path);
    bool has = is_replayed || string_is(running, hash);
    free(running);
    array_each (other, &layer->setup.layers) has |= has_code(*other, name, hash);
    return has;
}

// The code may be changed on purpose, as to give a take a new look.
static void check_code(const Layer *layer, const char *name, const char *hash) {
    if (layer->world && has_code(layer, name, hash)) return;
    messages_notice(layer->messages,
                    "the code is not that which %s had in the take, so the particles may differ",
                    name);
}

static bool follow_note(const Replay *replay, Session *session, TakeFiles *files,
                        const Strings *words, Error *error) {
    Layer *layer = session->layer;
    char **word = words->items;
    if (is_note(words, "start", 1) && !replay->start)
        return fail(error, "the take began from %s" BY_NAME, word[1]);
    if (is_note(words, "plain", 0) && !session->options->gpu.plain)
        return fail(error, "the take began with --no-fast-paths" BY_NAME);
    if (is_list(words, "flags")) return check_flags(session, words, error);
    if (is_list(words, "config")) return check_config(session, words, error);
    if (is_note(words, "aspect", 1)) return check_aspect(layer, word[1], error);
    if (is_note(words, "read", 2)) return check_file(files, layer, word[1], word[2], error);
    if (is_note(words, "has", 2)) return check_fact(replay, layer, word[1], word[2], error);
    if (is_note(words, "lost", 1)) return fail(error, "%s" TO_GO_ON, word[1]);
    if (is_note(words, "reshape", 1)) layer_fix_aspect(layer, read_aspect(word[1]));
    if (is_note(words, "code", 2)) check_code(layer, word[1], word[2]);
    if (is_note(words, "fault", 0) && layer->world) layer_skip_failed_step(layer);
    return true;
}

// Whether the command would undo a size that the command line has asked for.
static bool undoes_size(const Replay *replay, const Strings *words) {
    if (words->count < 2 || !pairs_get(&replay->own_flags, SETTING(window.size))) return false;
    const char *command = words->items[0], *name = words->items[1];
    if (!string_is(command, "set") && !string_is(command, "unset")) return false;
    return !strcasecmp(name, SETTING(window.size)) || !strcasecmp(name, SETTING(window.fullscreen));
}

bool replay_line(const Replay *replay, Session *session, TakeFiles *files, const char *line,
                 Strings *words, Error *error) {
    Script *script = &session->script;
    if (string_is(line, JOURNAL_HEADING)) script->is_replay = true;
    if (!script->is_replay) return true;
    session->shared.is_replaying = true;
    if (string_starts(line, NOTE_BEGAN) && !replay->began.count)
        return fail(error, "the take had edits, so it needs the code that it began from" BY_NAME);
    if (string_starts(line, NOTE_EDIT))
        return take_code_replay(&session->shared, line + strlen(NOTE_EDIT), error);
    if (!words->count) {
        Strings note = split_note(line);
        bool ok = follow_note(replay, session, files, &note, error);
        strings_free(&note);
        return ok;
    }
    for (size_t i = 1; i < words->count; i++)
        if (number_zero_tiny_items(words->items[i]))
            messages_notice(&session->messages,
                            "%s:%d: a number is too small for a float, and is taken as 0",
                            script->name, script->line);
    if (undoes_size(replay, words)) strings_free(words);
    return true;
}

void replay_free(Replay *replay) {
    pairs_free(&replay->own_flags);
    free(replay->start);
    free(replay->columns);
    strings_free(&replay->config);
    strings_free(&replay->began);
}
