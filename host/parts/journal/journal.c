#include "parts/journal/journal.h"

#include "base/new_file.h"
#include "control/command_words.h"
#include "control/session.h"
#include "lib/clock.h"
#include "lib/number.h"
#include "lib/path.h"
#include "run/layer_keys.h"
#include "run/saved_run.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const double FLUSH_SECONDS = 0.25;

static void give_up(Journal *journal) {
    messages_error(journal->layer->messages, &journal->failure);
    fclose(journal->stream);
    journal->stream = NULL;
}

// Writes `step N` over the line that the last flush wrote, or leaves that line as it was. A fault
// that is found late makes N go down.
static bool write_steps(Journal *journal, uint64_t steps) {
    int file = fileno(journal->stream);
    off_t end = lseek(file, 0, SEEK_END), start = end - (off_t)journal->steps_length;
    char line[32];
    size_t length = steps ? (size_t)snprintf(line, sizeof line, "step %ju\n", (uintmax_t)steps) : 0;
    errno = ENOSPC; // A write that is cut short sets none.
    if (pwrite(file, line, length, start) == (ssize_t)length &&
        ftruncate(file, start + (off_t)length) == 0) {
        journal->steps_written = steps;
        journal->steps_length = length;
        return true;
    }
    fail_at(&journal->failure, journal->path, 0, "cannot write it: %s", strerror(errno));
    snprintf(line, sizeof line, "step %ju\n", (uintmax_t)journal->steps_written);
    if (ftruncate(file, end) != 0 || pwrite(file, line, journal->steps_length, start) < 0)
        fail_at(&journal->failure, journal->path, 0, "its last line is cut short");
    return false;
}

static void flush_steps(Journal *journal) {
    uint64_t steps = journal->layer->steps - journal->steps_before;
    if (journal->stream && steps != journal->steps_written && !write_steps(journal, steps))
        give_up(journal);
}

// Frees the text, which is whole lines.
static void add_text(Journal *journal, Text *text) {
    flush_steps(journal);
    if (journal->stream && text->length) {
        journal->steps_before = journal->layer->steps;
        journal->steps_written = journal->steps_length = 0;
        if (!file_append(journal->stream, journal->path, text, &journal->failure)) give_up(journal);
    }
    text_free(text);
}

static void add_line(Journal *journal, const char *first, const char *const *words, size_t count) {
    Text text = {0};
    text_add(&text, first);
    for (size_t i = 0; i < count; i++) command_add_word(&text, words[i]);
    text_add(&text, "\n");
    add_text(journal, &text);
}

static void add_loss(Journal *journal, const char *reason) {
    add_line(journal, JOURNAL_NOTE " lost", &reason, 1);
}

static void add_edits(Journal *journal, const Layer *layer, bool with_others) {
    Text lines = {0};
    bool ok = take_code_follow(&journal->code, layer, &lines);
    array_each (other, &layer->setup.layers)
        if (with_others && !take_code_follow(&journal->code, *other, &lines)) ok = false;
    add_text(journal, &lines);
    if (!ok) add_loss(journal, "two layers ran different files of one name, and one was edited");
}

static bool has_new_failure(const Journal *journal) {
    const Layer *layer = journal->layer;
    return journal->failed_steps != layer->failed_steps || journal->losses != layer->losses;
}

void journal_flush(Journal *journal) {
    const Layer *layer = journal->layer;
    flush_steps(journal);
    if (journal->failed_steps != layer->failed_steps)
        add_line(journal, JOURNAL_NOTE " fault", NULL, 0);
    if (journal->losses != layer->losses)
        add_loss(journal, "a failure here changed the state in a way that cannot be repeated");
    journal->failed_steps = layer->failed_steps;
    journal->losses = layer->losses;
}

void journal_tick(Journal *journal) {
    if (!journal->stream) return;
    if (has_new_failure(journal) || clock_is_due(&journal->next_flush, FLUSH_SECONDS))
        journal_flush(journal);
}

// Edits to the user's GLSL are in the journal, but not those to a plugin.
static void list_code(Journal *journal, const Behaviour *behaviour) {
    char *hash = take_files_hash_plugin(behaviour), *path = path_real(behaviour->path);
    const char *listed = pairs_get(&journal->listed, path);
    if (!listed) {
        char *whole = take_files_hash_code(behaviour);
        add_line(journal, JOURNAL_NOTE " code", (const char *[]){behaviour->name, whole}, 2);
        free(whole);
    } else if (!string_is(listed, hash)) {
        char *reason = string_format(
            "%s was rebuilt during the take, and a journal holds no native code", behaviour->name);
        add_loss(journal, reason);
        free(reason);
    }
    pairs_set(&journal->listed, path, hash);
    free(path);
    free(hash);
}

void journal_list_files(Journal *journal) {
    if (!journal->stream) return;
    journal_flush(journal);
    list_code(journal, journal->layer->world->behaviour);
    array_each (other, &journal->layer->setup.layers)
        list_code(journal, (*other)->world->behaviour);
    Pairs files = take_files_list(&journal->files, journal->layer);
    array_each (file, &files) {
        if (string_is(pairs_get(&journal->listed, file->name), file->value)) continue;
        pairs_set(&journal->listed, file->name, file->value);
        add_line(journal, JOURNAL_NOTE " read", (const char *[]){file->name, file->value}, 2);
    }
    pairs_free(&files);
}

// A later change to a file that is read only once is no change to the run.
static void list_named_files(Journal *journal) {
    if (!journal->stream) return;
    journal_list_files(journal);
    strings_free(&journal->files.named);
}

Pairs journal_facts(const Layer *layer) {
    const World *world = layer->world;
    Pairs facts = {0};
    pairs_set(&facts, "step", number_double((double)world->clock->step).text);
    pairs_set(&facts, SETTING(simulation.count), number_double(world->particles->count).text);
    pairs_set(&facts, SETTING(simulation.seed), number_double(world->inputs.seed).text);
    pairs_set(&facts, SETTING(simulation.dt), number_double(world->inputs.dt).text);
    array_each (other, &layer->setup.layers) {
        Pairs own = journal_facts(*other);
        array_each (fact, &own)
            array_push(&facts, (Pair){string_format("%s/%s", (*other)->name, fact->name),
                                      string_copy(fact->value)});
        pairs_free(&own);
    }
    return facts;
}

// Where a run starts depends on the config files and the GPU, and where it goes back to depends on
// the room for copies.
static void list_facts(Journal *journal) {
    Pairs facts = journal_facts(journal->layer);
    array_each (fact, &facts)
        add_line(journal, JOURNAL_NOTE " has", (const char *[]){fact->name, fact->value}, 2);
    pairs_free(&facts);
}

// The name is one that no file has, since an older journal may still need its own start.
static bool save_start(const Layer *layer, const char *journal_path, Text *heading, Error *error) {
    char *path = string_format("%s.start.motes", journal_path);
    for (int copy = 2; path_is_file(path); copy++) {
        free(path);
        path = string_format("%s.start-%d.motes", journal_path, copy);
    }
    bool ok = saved_run_write(layer, path, error);
    text_add(heading, JOURNAL_NOTE " start");
    command_add_word(heading, path_name(path));
    text_add(heading, "\n");
    free(path);
    return ok;
}

// The look and the window may be chosen anew for each replay. All that passes see of those is the
// aspect, which has notes of its own.
bool journal_keeps(const char *name) {
    static const char *const of_viewing[] = {"render.", "window.", "layer.",
                                             SETTING(simulation.speed), SETTING(simulation.watch)};
    if (layer_keys_has(name)) name = path_name(name);
    for (size_t i = 0; i < COUNT_OF(of_viewing); i++)
        if (!strncasecmp(name, of_viewing[i], strlen(of_viewing[i]))) return false;
    return true;
}

static void list_values(Journal *journal, const char *note, const Pairs *values) {
    Strings words = {0};
    array_each (value, values) {
        if (!journal_keeps(value->name)) continue;
        strings_add(&words, value->name);
        strings_add(&words, value->value);
    }
    add_line(journal, note, (const char *const *)words.items, words.count);
    strings_free(&words);
}

static void add_aspect(Journal *journal, const char *note) {
    journal->aspect = layer_aspect(journal->layer);
    NumberText ratio = number_float(journal->aspect);
    add_line(journal, note, (const char *[]){ratio.text}, 1);
}

void journal_follow_aspect(Journal *journal) {
    if (!journal->stream || journal->aspect == layer_aspect(journal->layer)) return;
    journal_flush(journal);
    add_aspect(journal, JOURNAL_NOTE " reshape");
}

// Every chosen value comes from the flags, the config files, a scene or a command. The first two
// are written whole, and not as the values that they led to, because `unset` and `use` go back to
// them.
static void list_choices(Journal *journal, const Session *session) {
    const Options *options = session->options;
    Pairs flags = session->is_as_asked ? pairs_copy(&session->shared.flags) : (Pairs){0};
    if (session->is_as_asked && options->columns) pairs_set(&flags, KEY_COLUMNS, options->columns);
    list_values(journal, JOURNAL_NOTE " flags", &flags);
    pairs_free(&flags);
    list_values(journal, JOURNAL_NOTE " config", &session->shared.config);
    if (options->gpu.plain) add_line(journal, JOURNAL_NOTE " plain", NULL, 0);
    add_aspect(journal, JOURNAL_NOTE " aspect");
}

bool journal_open(Journal *journal, const Session *session, Error *error) {
    const Layer *layer = journal->layer;
    const Options *options = session->options;
    bool opens_again = session->is_as_asked && !session->is_resumed;
    if (opens_again) {
        take_files_name(&journal->files, layer, options->load);
        take_files_name(&journal->files, layer, options->target);
        array_each (flag, &options->flags)
            if (string_starts(flag->name, KEY_LAYERS) || string_is(path_name(flag->name), KEY_LOAD))
                take_files_name(&journal->files, layer, flag->value);
        array_each (table, &options->loaded_tables)
            take_files_name(&journal->files, layer, table->value);
    }
    const char *path = options_get(options, "--journal");
    if (!path) return true;
    Text heading = {0};
    text_add(&heading, JOURNAL_HEADING "\n");
    char *kept = NULL;
    if (opens_again || save_start(layer, path, &heading, error))
        journal->stream = file_begin_keeping(path, &heading, &kept, error);
    text_free(&heading);
    if (kept) messages_notice(layer->messages, "the old journal is now %s", kept);
    free(kept);
    if (!journal->stream) return false;
    // The last line is written over as the steps go up, which appending would not allow.
    fcntl(fileno(journal->stream), F_SETFL, 0);
    journal->path = path;
    journal->steps_before = layer->steps;
    journal->failed_steps = layer->failed_steps;
    journal->losses = layer->losses;
    list_choices(journal, session);
    add_edits(journal, layer, true);
    list_named_files(journal);
    list_facts(journal);
    return true;
}

// The file or the target that the command has opened, or null.
static const char *opened_by(const char *command, const Strings *arguments) {
    if (string_is(command, "in"))
        return opened_by(arguments->items[1],
                         &(Strings){arguments->items + 2, arguments->count - 2});
    if (string_is(command, "layer")) return arguments->items[1];
    if (string_is(command, "load") || string_is(command, "use") || string_is(command, "switch"))
        return arguments->items[0];
    if (!string_is(command, "set")) return NULL;
    const char *name = arguments->items[0];
    bool opens = !strcasecmp(name, KEY_LOAD) || !strcasecmp(name, KEY_BEHAVIOUR);
    return opens ? arguments->items[1] : NULL;
}

void journal_add(Journal *journal, const char *command, const Strings *arguments) {
    strings_free(&journal->files.named);
    take_files_name(&journal->files, journal->layer, opened_by(command, arguments));
    if (!journal->stream) return;
    journal_flush(journal);
    // Ahead of the command, since what the command spawns has seen the new shape.
    journal_follow_aspect(journal);
    array_each (word, arguments)
        if (!command_can_hold(*word)) add_loss(journal, "a name in the next line had a line break");
    // `hear` and `pointer` come in every step, and read no file.
    bool may_read = !string_is(command, "hear") && !string_is(command, "pointer");
    if (may_read) add_edits(journal, journal->layer, true);
    add_line(journal, command, (const char *const *)arguments->items, arguments->count);
    if (may_read) list_named_files(journal);
    const char *own = string_is(command, "in") ? arguments->items[1] : command;
    if (string_is(own, "rewind") || string_is(own, "undo") || string_is(own, "redo") ||
        string_is(own, "switch"))
        list_facts(journal);
}

void journal_add_reload(Journal *journal, const Layer *layer) {
    if (!journal->stream) return;
    journal_flush(journal);
    add_edits(journal, layer, false);
    if (layer_is_main(layer))
        add_line(journal, "reload", NULL, 0);
    else
        add_line(journal, "in", (const char *[]){layer->name, "reload"}, 2);
}

bool journal_close(Journal *journal, Error *error) {
    journal_flush(journal);
    if (journal->stream) fclose(journal->stream);
    bool ok = !journal->failure.count;
    error_merge(error, &journal->failure);
    take_files_free(&journal->files);
    take_code_free(&journal->code);
    pairs_free(&journal->listed);
    *journal = (Journal){.layer = journal->layer};
    return ok;
}
