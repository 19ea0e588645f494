#include "parts/journal/replay.h"
#include "parts/sound/source.h"

#include "base/file.h"
#include "base/path.h"
#include "control/command_words.h"

#include <strings.h>

#define TO_GO_ON "; to play on regardless, delete this line"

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

char *replay_find_start(const char *path) {
    if (!path || string_is(path, "-") || !path_is_file(path)) return NULL;
    uint64_t size = 0;
    FILE *stream = file_open(path, &size, &(Error){0});
    if (!stream) return NULL;
    char line[1024];
    Strings words = {0};
    bool is_journal = fgets(line, sizeof line, stream) && string_starts(line, JOURNAL_HEADING);
    if (is_journal && fgets(line, sizeof line, stream)) words = split_note(line);
    fclose(stream);
    char *start = is_note(&words, "start", 1) ? path_beside(path, words.items[1]) : NULL;
    strings_free(&words);
    return start;
}

// Only the contents count, so a take and its files can move to another folder.
static bool check_file(Controls *controls, const char *name, const char *hash, Error *error) {
    Pairs files = take_files_list(&controls->journal.files, controls->run);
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
static bool check_fact(const Run *run, const char *name, const char *value, Error *error) {
    if (!run->world || pairs_get(&run->shared->flags, name)) return true;
    Pairs facts = journal_facts(run);
    const char *now = pairs_get(&facts, name);
    bool ok = !now || string_is(now, value);
    if (!ok) fail(error, "%s is %s here, but was %s in the take" TO_GO_ON, name, now, value);
    pairs_free(&facts);
    return ok;
}

// The code may be changed on purpose, as to give a take a new look.
static void check_code(const Run *run, const char *name, const char *hash) {
    char *running = run->world ? take_files_hash_code(run) : NULL;
    if (!string_is(running, hash))
        messages_notice(
            run->messages,
            "the code is not that which %s had in the take, so the particles may differ", name);
    free(running);
}

void replay_begin(Controls *controls) {
    Listener *listener = &controls->listener;
    listener->is_replaying = true;
    if (source_is_live(listener->source)) listener->failure.count = 0;
}

bool replay_note(Controls *controls, const char *line, const char *start, Error *error) {
    Strings words = split_note(line);
    char **word = words.items;
    bool ok = true;
    if (is_note(&words, "start", 1) && !start)
        ok =
            fail(error, "the take began from %s; give --commands the journal by its name", word[1]);
    else if (is_note(&words, "read", 2))
        ok = check_file(controls, word[1], word[2], error);
    else if (is_note(&words, "has", 2))
        ok = check_fact(controls->run, word[1], word[2], error);
    else if (is_note(&words, "code", 2))
        check_code(controls->run, word[1], word[2]);
    else if (is_note(&words, "fault", 0) && controls->run->world)
        run_skip_failed_step(controls->run);
    else if (is_note(&words, "lost", 1))
        ok = fail(error, "%s" TO_GO_ON, word[1]);
    strings_free(&words);
    return ok;
}

bool replay_skips(const Run *run, const Strings *words) {
    if (words->count < 2 || !pairs_get(&run->shared->flags, SETTING(window.size))) return false;
    const char *command = words->items[0], *name = words->items[1];
    if (!string_is(command, "set") && !string_is(command, "unset")) return false;
    return !strcasecmp(name, SETTING(window.size)) || !strcasecmp(name, SETTING(window.fullscreen));
}
