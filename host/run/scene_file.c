// inih splits long lines, joins indented ones and knows no quotes. So it is fed only the short,
// trimmed start of each line, `[section]` or `key=`, and the value is kept aside for the handler.
#include "run/scene_file.h"

#include "base/new_file.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>
#include <strings.h>

// The limits on sections and keys keep within inih's buffers.
enum { SECTION_LIMIT = 48, KEY_LIMIT = 160, KEY_COUNT_LIMIT = 8192 };

typedef struct {
    char *rest; // The lines to come, or null.
    int line;
    const char *value; // Of the line last fed.
    Pairs keys;
    Error *error;
    bool failed;
} Parser;

static bool is_comment_mark(char c) {
    return c == ';' || c == '#';
}

static bool is_blank_or_comment(const char *text) {
    text += strspn(text, " \t");
    return !*text || is_comment_mark(*text);
}

// Inside quotes, a doubled quote stands for one.
static char *parse_quoted(char *text, Error *error) {
    char quote = *text, *out = text;
    for (const char *in = text + 1; *in; in++) {
        if (*in == quote && *++in != quote) {
            *out = '\0';
            if (is_blank_or_comment(in)) return text;
            fail(error, "there is text after the closing quote");
            return NULL;
        }
        *out++ = *in;
    }
    fail(error, "the quote is never closed");
    return NULL;
}

// A comment needs a blank beside its mark, so that `run#2.csv` and `#ff8800` are values.
static char *parse_value(char *text, Error *error) {
    text = string_trim(text);
    if (*text == '"' || *text == '\'') return parse_quoted(text, error);
    for (char *c = text; *c; c++) {
        bool blank_before = c == text ? *c == ';' : isblank((unsigned char)c[-1]);
        if (!is_comment_mark(*c) || !(blank_before || !c[1] || isblank((unsigned char)c[1])))
            continue;
        *c = '\0';
        break;
    }
    return string_trim(text);
}

static bool shorten_section(char *line, char *out, size_t size, Error *error) {
    char *end = strchr(line, ']');
    if (!end || !is_blank_or_comment(end + 1))
        return fail(error, "expected '[section]' alone on this line");
    *end = '\0';
    const char *name = string_trim(line + 1);
    if (!*name || strlen(name) > SECTION_LIMIT || strpbrk(name, ".;"))
        return fail(error, "'%.60s' cannot be the name of a section", name);
    snprintf(out, size, "[%s]", name);
    return true;
}

static bool shorten_key(Parser *parser, char *line, char *out, size_t size, Error *error) {
    char *end = line + strcspn(line, "=:;#");
    if (end == line || !*end || is_comment_mark(*end))
        return fail(error, "expected 'key = value' or '[section]', not '%.60s'", line);
    *end = '\0';
    if (strlen(string_trim(line)) > KEY_LIMIT)
        return fail(error, "this key is longer than the limit of %d characters", KEY_LIMIT);
    snprintf(out, size, "%s=", line);
    parser->value = parse_value(end + 1, error);
    return parser->value != NULL;
}

static char *feed_line(char *out, int size, void *context) {
    Parser *parser = context;
    if (!parser->rest || parser->failed) return NULL;
    char *line = string_trim(strsep(&parser->rest, "\n"));
    parser->line++;
    *out = '\0';
    if (is_blank_or_comment(line)) return out;
    parser->failed = *line == '[' ? !shorten_section(line, out, (size_t)size, parser->error)
                                  : !shorten_key(parser, line, out, (size_t)size, parser->error);
    return parser->failed ? NULL : out;
}

static bool add_key(Parser *parser, const char *name) {
    array_each (pair, &parser->keys) {
        if (!string_is(pair->name, name)) continue;
        if (string_is(pair->value, parser->value)) return true;
        return fail(parser->error, "'%s' already has another value, on line %d; remove one", name,
                    pair->line);
    }
    if (parser->keys.count == KEY_COUNT_LIMIT)
        return fail(parser->error, "there are more than the limit of %d keys", KEY_COUNT_LIMIT);
    array_push(&parser->keys, (Pair){string_copy(name), string_copy(parser->value), parser->line});
    return true;
}

static int on_key(void *context, const char *section, const char *key, const char *value) {
    (void)value;
    Parser *parser = context;
    char *name = string_format("%s.%s", section, key);
    const char *kind =
        strchr(section, '/') ? strchr(section, '/') + 1 : section; // After a layer's name.
    bool names_glsl = !strcasecmp(kind, "parameters") || !strcasecmp(kind, "grids");
    size_t lower_case_length = names_glsl ? strlen(section) : strlen(name);
    for (size_t i = 0; i < lower_case_length; i++) name[i] = (char)tolower((unsigned char)name[i]);
    bool ok =
        *section
            ? add_key(parser, name)
            : fail(parser->error,
                   "'%s' is outside any section; put a line such as [simulation] above it", key);
    parser->failed = !ok;
    free(name);
    return !parser->failed;
}

bool scene_file_parse(const char *path, const Text *text, Pairs *keys, Error *error) {
    Text copy = {0};
    text_add_bytes(&copy, text_string(text), text->length);
    Parser parser = {.error = error};
    bool ok = file_clean_text(path, &copy, error);
    if (ok) {
        parser.rest = copy.data;
        int bad_line = ini_parse_stream(feed_line, &parser, on_key, &parser);
        if (parser.failed)
            ok = error_locate(error, path, parser.line);
        else if (bad_line)
            ok = fail_at(error, path, MAX(bad_line, 0), "expected 'key = value' or '[section]'");
    }
    array_each (pair, &parser.keys)
        if (ok) pairs_set(keys, pair->name, pair->value)->line = pair->line;
    pairs_free(&parser.keys);
    text_free(&copy);
    return ok;
}

static void add_value(Text *out, const char *value) {
    size_t length = strlen(value);
    if (length && !strpbrk(value, ";#\"'") && !isspace((unsigned char)value[0]) &&
        !isspace((unsigned char)value[length - 1])) {
        text_add(out, value);
        return;
    }
    text_add(out, "\"");
    for (; *value; value++) {
        if (*value == '"') text_add(out, "\"");
        text_add_bytes(out, value, 1);
    }
    text_add(out, "\"");
}

static void add_section(Text *out, const char *prefix, const Pairs *keys) {
    size_t length = strlen(prefix);
    text_format(out, "%s[%.*s]\n", out->length ? "\n" : "", (int)length - 1, prefix);
    array_each (pair, keys) {
        if (!string_starts(pair->name, prefix)) continue;
        text_format(out, "%s = ", pair->name + length);
        add_value(out, pair->value);
        text_add(out, "\n");
    }
}

// Some names and values cannot be written in INI, so the text is parsed again before it is saved.
static bool check_reads_back(const char *path, const Text *text, const Pairs *keys, Error *error) {
    if (text->length > SCENE_FILE_LIMIT)
        return fail_at(error, path, 0, "the scene is too large to load again");
    Pairs again = {0};
    bool ok = scene_file_parse(path, text, &again, error);
    array_each (pair, keys)
        if (ok && !string_is(pairs_get(&again, pair->name), pair->value))
            ok = fail_at(error, path, 0, "'%s' or its value cannot be written in a scene",
                         pair->name);
    pairs_free(&again);
    return ok;
}

bool scene_file_save(const char *path, const Pairs *keys, Error *error) {
    Text text = {0};
    Strings sections = {0};
    bool ok = true;
    array_each (pair, keys) {
        if (strpbrk(pair->value, "\r\n"))
            ok = fail_at(error, path, 0, "'%s' holds a line break, which a scene cannot",
                         pair->name);
        char *prefix = string_format("%.*s.", (int)strcspn(pair->name, "."), pair->name);
        if (!strings_have(&sections, prefix)) strings_add(&sections, prefix);
        free(prefix);
    }
    array_each (prefix, &sections) add_section(&text, *prefix, keys);
    ok = ok && check_reads_back(path, &text, keys, error) &&
         file_write(path, text_string(&text), text.length, error);
    strings_free(&sections);
    text_free(&text);
    return ok;
}
