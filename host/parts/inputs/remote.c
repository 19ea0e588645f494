#include "parts/inputs/remote.h"

#include "run/layer_keys.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Settings that name a file, or apply only at start-up.
static const char *const refused_settings[] = {"simulation.behaviour", "simulation.load", "audio.",
                                               "window.", KEY_LAYERS};

static bool is_name(const char *text, const char *punctuation) {
    for (const char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr(punctuation, *c)) return false;
    return *text != '\0';
}

static bool check_own_setting(const char *name, Error *error) {
    if (!is_name(name, "_.[]@")) return fail(error, "'%.80s' is not the name of a setting", name);
    for (size_t i = 0; i < COUNT_OF(refused_settings); i++)
        if (strncasecmp(name, refused_settings[i], strlen(refused_settings[i])) == 0)
            return fail(error, "'%.80s' cannot be changed over a network", name);
    return true;
}

// The name may start with a layer's.
static bool check_setting(const char *name, Error *error) {
    char *rest = NULL, *layer = layer_keys_split(name, &rest);
    bool ok = check_own_setting(rest, error);
    free(layer);
    free(rest);
    return ok;
}

bool remote_check(const Strings *words, Error *error) {
    char **word = words->items;
    size_t count = words->count;
    if (string_is(word[0], "set"))
        return count == 3 ? check_setting(word[1], error)
                          : fail(error, "set needs a name and a value");
    if (string_is(word[0], "unset"))
        return count == 2 ? check_setting(word[1], error) : fail(error, "unset needs one name");
    if (string_is(word[0], "use")) {
        bool has_form = count == 2 || (count == 3 && string_is(word[2], "keep"));
        if (has_form && is_name(word[1], "_-")) return true;
        return fail(error,
                    "use needs the bare name of a behaviour or a preset, and may add 'keep'");
    }
    if (string_is(word[0], "switch")) {
        if (count == 2 && is_name(word[1], "_-")) return true;
        return fail(error, "switch needs the bare name of a behaviour or a preset");
    }
    if (string_is(word[0], "preset")) {
        if (count == 2 && is_name(word[1], "_- ")) return true;
        return fail(error, "preset needs the bare name of a preset, or its number");
    }
    if (string_is(word[0], "pause") || string_is(word[0], "resume") || string_is(word[0], "reset"))
        return true;
    return fail(error, "'%.80s' cannot be sent over a network", word[0]);
}
