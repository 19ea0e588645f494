#include "app/journal.h"

#include "base/file.h"

#include <string.h>

bool journal_open(Journal *journal, const char *path, Error *error) {
    Text text = {0};
    text_add(&text,
             "# To play this again, start motes as before, with --commands and this file.\n");
    *journal = (Journal){.stream = file_begin(path, &text, error), .path = path};
    text_free(&text);
    return journal->stream;
}

// The reverse of commands_split.
static void add_word(Text *out, const char *word) {
    const char *quote = !*word || strpbrk(word, " \t\f\v\"#;") ? "\"" : "";
    text_add(out, quote);
    for (const char *c = word; *c; c++)
        text_format(out, "%s%c", *quote && strchr("\"\\", *c) ? "\\" : "", *c);
    text_add(out, quote);
}

bool journal_add(Journal *journal, const Strings *words, Error *error) {
    if (!journal->stream) return true;
    Text text = {0};
    if (journal->steps) text_format(&text, "step %ju\n", (uintmax_t)journal->steps);
    journal->steps = 0;
    for (size_t i = 0; i < words->count; i++) {
        add_word(&text, words->items[i]);
        text_add(&text, i + 1 < words->count ? " " : "\n");
    }
    bool ok = file_append(journal->stream, journal->path, &text, error);
    text_free(&text);
    if (ok) return true;
    fclose(journal->stream);
    journal->stream = NULL;
    return false;
}

bool journal_close(Journal *journal, Error *error) {
    bool ok = journal_add(journal, &(Strings){0}, error);
    if (journal->stream) fclose(journal->stream);
    journal->stream = NULL;
    return ok;
}
