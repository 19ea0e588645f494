#include "meshes/words.h"

#include "common/values.h"
#include "lib/file.h"

#include <math.h>
#include <strings.h>

bool words_start(Words *words, const char *path, Text *text, Error *error) {
    // Files come padded with zeros, or ended by the mark that DOS used.
    while (text->length && (unsigned char)text->data[text->length - 1] < ' ') text->length--;
    if (!file_clean_text(path, text, error)) return false;
    *words = (Words){path, text->data + text->length, text->data};
    return true;
}

bool words_next_line(Words *words) {
    if (!words->after) return false;
    words->rest = words->after;
    words->line++;
    char *end = strchr(words->rest, '\n');
    // A comment may well end in a backslash, after the name of a folder.
    while (words->is_obj && end && end > words->rest && end[-1] == '\\' &&
           !memchr(words->rest, '#', (size_t)(end - words->rest))) {
        end[-1] = end[0] = ' ';
        end = strchr(end, '\n');
        words->line++;
    }
    if (end) *end = '\0';
    words->after = end ? end + 1 : NULL;
    return true;
}

char *words_next(Words *words) {
    char *word = strtok_r(NULL, " \t", &words->rest);
    if (!word || !words->is_obj || *word != '#') return word;
    words->rest += strlen(words->rest);
    return NULL;
}

bool word_is(const char *word, const char *keyword) {
    return word && strcasecmp(word, keyword) == 0;
}

bool word_number(char *word, bool takes_comma, double *value) {
    if (value_parse(word, value)) return true;
    *value = NAN;
    if (strstr(word, "1.#")) return true;
    char *comma = strchr(word, ',');
    if (!takes_comma || !comma) return false;
    *comma = '.';
    bool ok = value_parse(word, value);
    *comma = ',';
    return ok;
}
