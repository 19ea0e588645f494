#include "lib/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static char *text_extend(Text *text, size_t length) {
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 64;
        text->data = memory_resize(text->data, text->capacity);
    }
    char *start = text->data + text->length;
    text->length += length;
    start[length] = '\0';
    return start;
}

void text_add_bytes(Text *text, const char *bytes, size_t length) {
    memcpy(text_extend(text, length), bytes, length);
}

void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_vformat(Text *text, const char *format, va_list arguments) {
    char *formatted = string_vformat(format, arguments);
    text_add(text, formatted);
    free(formatted);
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text) {
    return text->data ? text->data : "";
}

char *text_take(Text *text) {
    text_extend(text, 0);
    char *string = text->data;
    *text = (Text){0};
    return string;
}

void text_free(Text *text) {
    free(text->data);
    *text = (Text){0};
}

char *string_copy(const char *string) {
    return string ? memory_copy(string, strlen(string) + 1) : NULL;
}

char *string_before(const char *string, const char *stops) {
    size_t length = strcspn(string, stops);
    return memcpy(memory_new(length + 1), string, length);
}

char *string_vformat(const char *format, va_list arguments) {
    char *string = NULL;
    if (vasprintf(&string, format, arguments) < 0) abort();
    return string;
}

char *string_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = string_vformat(format, arguments);
    va_end(arguments);
    return string;
}

void string_replace(char **slot, const char *string) {
    char *copy = string_copy(string);
    free(*slot);
    *slot = copy;
}

void string_put(char *out, size_t size, const char *string) {
    size_t length = strnlen(string, size - 1);
    memmove(out, string, length);
    out[length] = '\0';
}

bool string_is(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool string_starts(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool is_word_letter(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

char *string_trim(char *string) {
    while (isspace((unsigned char)*string)) string++;
    size_t length = strlen(string);
    while (length && isspace((unsigned char)string[length - 1])) string[--length] = '\0';
    return string;
}

void strings_add(Strings *strings, const char *string) {
    array_push(strings, string_copy(string));
}

bool strings_have(const Strings *strings, const char *string) {
    array_each (item, strings)
        if (string_is(*item, string)) return true;
    return false;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(Strings *strings) {
    if (strings->count) qsort(strings->items, strings->count, sizeof(char *), compare_strings);
}

void strings_truncate(Strings *strings, size_t count) {
    while (strings->count > count) free(strings->items[--strings->count]);
}

void strings_free(Strings *strings) {
    array_each (item, strings) free(*item);
    array_free(strings);
}

Pair *pairs_set(Pairs *pairs, const char *name, const char *value) {
    Pair pair = {.name = string_copy(name), .value = string_copy(value)};
    pairs_remove(pairs, pair.name);
    array_push(pairs, pair);
    return &pairs->items[pairs->count - 1];
}

const char *pairs_get(const Pairs *pairs, const char *name) {
    array_each (pair, pairs)
        if (string_is(pair->name, name)) return pair->value;
    return NULL;
}

void pairs_remove(Pairs *pairs, const char *name) {
    array_each (pair, pairs) {
        if (!string_is(pair->name, name)) continue;
        free(pair->name);
        free(pair->value);
        array_remove(pairs, pair);
        return;
    }
}

Pairs pairs_copy(const Pairs *pairs) {
    Pairs copy = {0};
    array_each (pair, pairs)
        array_push(&copy, (Pair){string_copy(pair->name), string_copy(pair->value), pair->line});
    return copy;
}

void pairs_free(Pairs *pairs) {
    array_each (pair, pairs) {
        free(pair->name);
        free(pair->value);
    }
    array_free(pairs);
}

static bool is_same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// How many letters must be added, dropped, changed or swapped with the next, to make one name the
// other, in units of EDIT. A swap costs a little less, so that it wins a tie. It reads the first
// few dozen, and is blind to case.
enum { EDIT = 64 };
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
    size_t table[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best = (i + j) * EDIT;
            if (i && j)
                best = MIN(MIN(table[i - 1][j], table[i][j - 1]) + EDIT,
                           table[i - 1][j - 1] + (is_same_letter(a[i - 1], b[j - 1]) ? 0u : EDIT));
            if (i > 1 && j > 1 && is_same_letter(a[i - 1], b[j - 2]) &&
                is_same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, table[i - 2][j - 2] + EDIT - 1);
            table[i][j] = best;
        }
    return table[rows][columns];
}

void nearest_offer(Nearest *nearest, const char *name) {
    const char *wrong = nearest->wrong;
    size_t distance = edit_distance(wrong, name);
    // A start that both share, such as `--` or `render.`, makes them no more alike.
    size_t shared = 0;
    for (size_t i = 0; wrong[i] && wrong[i] == name[i]; i++)
        if (strchr("-.", wrong[i])) shared = i + 1;
    bool is_close = 3 * DIVIDE_UP(distance, EDIT) <= MAX(strlen(wrong), strlen(name)) - shared;
    // A name that holds the wrong one whole, as `render.look` holds `look`, is as good as a typo.
    if (strlen(wrong) > 2 && strcasestr(name, wrong)) {
        distance = MIN(distance, 2 * EDIT);
        is_close = true;
    }
    bool has_hint = nearest->hint[0];
    bool is_nearer = !nearest->offers++ || distance < nearest->distance;
    if (is_close == has_hint ? !is_nearer : has_hint) return;
    nearest->distance = distance;
    if (is_close) snprintf(nearest->hint, sizeof nearest->hint, "; did you mean '%.100s'?", name);
}
