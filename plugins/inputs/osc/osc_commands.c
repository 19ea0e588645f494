#include "osc/osc_commands.h"

#include "lib/number.h"

#include <fnmatch.h>
#include <string.h>

// A pattern with more of these could take very long to match, so it matches nothing.
enum { MOST_WILDCARDS = 6, LONGEST_PATTERN = 256 };

const char *osc_method(const char *address) {
    return address + (string_starts(address, "/motes/") ? strlen("/motes") : 0);
}

// The length of the command that the address starts with, or 0.
static size_t command_length(const char *address) {
    static const char *const commands[] = {"set",    "unset", "use",    "switch",
                                           "preset", "pause", "resume", "reset"};
    const char *method = osc_method(address) + 1;
    size_t length = strcspn(method, "/");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strlen(commands[i]) == length && string_starts(method, commands[i])) return length;
    return 0;
}

bool osc_is_command(const char *address) {
    return command_length(address);
}

// A button adds 1 or true when it is pressed, and 0 or false when it is let go. This takes that
// off the end of the parts, of which `least` must stay, and says whether it was a release.
static bool take_release(Strings *parts, size_t least) {
    if (parts->count <= least) return false;
    char *last = parts->items[parts->count - 1];
    double number = string_is(last, "true");
    if (!string_is(last, "true") && !string_is(last, "false") && !number_parse(last, &number))
        return false;
    free(parts->items[--parts->count]);
    return number == 0;
}

static bool translate_set(const Strings *parts, bool has_nil, Strings *words, Error *error) {
    if (parts->count < (has_nil ? 2 : 3)) return fail(error, "/motes/set needs a name and a value");
    strings_add(words, parts->count > 2 ? "set" : "unset");
    strings_add(words, parts->items[1]);
    Text value = {0};
    for (size_t i = 2; i < parts->count; i++)
        text_format(&value, "%s%s", i > 2 ? "," : "", parts->items[i]);
    if (parts->count > 2) array_push(words, text_take(&value));
    return true;
}

static bool translate_button(Strings *parts, Strings *words) {
    const char *command = parts->items[0];
    bool is_bare =
        string_is(command, "pause") || string_is(command, "resume") || string_is(command, "reset");
    if (take_release(parts, is_bare ? 1 : 2)) return true;
    size_t count = is_bare ? 1 : parts->count;
    for (size_t i = 0; i < count; i++) strings_add(words, parts->items[i]);
    return true;
}

bool osc_command(const OscMessage *message, Strings *words, Error *error) {
    const char *method = osc_method(message->address) + 1;
    size_t length = command_length(message->address);
    if (!length)
        return fail(error,
                    "'%.80s' is not an OSC command, and nothing is bound to it; use set, unset, "
                    "use, switch, preset, pause, resume or reset",
                    message->address);
    Strings parts = {0};
    array_push(&parts, string_format("%.*s", (int)length, method));
    // The rest of the address is the first argument, as in /set/radius.
    if (method[length]) strings_add(&parts, method + length + 1);
    array_each (argument, &message->arguments) strings_add(&parts, *argument);
    bool ok = string_is(parts.items[0], "set")
                  ? translate_set(&parts, message->has_nil, words, error)
                  : translate_button(&parts, words);
    strings_free(&parts);
    return ok;
}

bool osc_is_pattern(const char *address) {
    return strpbrk(address, "?*[{");
}

// OSC's patterns are the shell's, but for {one,other}, which the shell spells @(one|other).
bool osc_pattern_matches(const char *pattern, const char *address) {
    if (strlen(pattern) > LONGEST_PATTERN) return false;
    Text shell = {0};
    int wildcards = 0;
    bool in_braces = false;
    for (const char *c = pattern; *c; c++) {
        wildcards += *c == '*' || *c == '{';
        if (*c == '{' || *c == '}')
            text_add(&shell, (in_braces = *c == '{') ? "@(" : ")");
        else if (*c == ',' && in_braces)
            text_add(&shell, "|");
        else
            text_format(&shell, "%s%c", strchr("()|\\^", *c) ? "\\" : "", *c);
    }
    bool matches = wildcards <= MOST_WILDCARDS &&
                   fnmatch(text_string(&shell), address, FNM_PATHNAME | FNM_EXTMATCH) == 0;
    text_free(&shell);
    return matches;
}
