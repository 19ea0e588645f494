#include "control/command_words.h"

#include <ctype.h>
#include <string.h>

// The bytes in the space at the start of the text, or 0. Pasted text brings no-break spaces, and
// editors put a byte-order mark first. Inside quotes, both are part of a name.
static size_t space_length(const char *text) {
    if (string_starts(text, "\xC2\xA0")) return 2;
    if (string_starts(text, "\xEF\xBB\xBF")) return 3;
    return isspace((unsigned char)*text) ? 1 : 0;
}

bool command_parse_line(const char *line, Strings *words, Error *error) {
    for (const char *at = line; *at && *at != '#' && *at != ';';) {
        if (space_length(at)) {
            at += space_length(at);
            continue;
        }
        Text word = {0};
        bool quoted = false;
        for (; *at && (quoted || !space_length(at)); at++) {
            if (*at == '"') {
                quoted = !quoted;
                continue;
            }
            if (quoted && at[0] == '\\' && (at[1] == '"' || at[1] == '\\')) at++;
            text_add_bytes(&word, at, 1);
        }
        array_push(words, text_take(&word));
        if (quoted) return fail(error, "a double quote is never closed");
    }
    return true;
}

static bool splits_to_itself(const char *word) {
    Strings words = {0};
    bool ok = command_parse_line(word, &words, &(Error){0});
    ok = ok && words.count == 1 && string_is(words.items[0], word);
    strings_free(&words);
    return ok;
}

void command_add_word(Text *line, const char *word) {
    bool quoted = !splits_to_itself(word);
    text_add(line, quoted ? " \"" : " ");
    for (const char *c = word; *c; c++) {
        if (quoted && (*c == '"' || *c == '\\')) text_add(line, "\\");
        text_add_bytes(line, *c == '\n' || *c == '\r' ? " " : c, 1);
    }
    if (quoted) text_add(line, "\"");
}

bool command_can_hold(const char *word) {
    return !strpbrk(word, "\n\r");
}
