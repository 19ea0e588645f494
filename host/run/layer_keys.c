#include "run/layer_keys.h"

#include "run/layer.h"

#include <ctype.h>

// Where the layer's name starts, or null. A slash may also be that of a fraction.
static const char *find_name(const char *key) {
    const char *slash = strchr(key, '/'), *name = slash;
    while (name && name > key && (is_word_letter(name[-1]) || name[-1] == '-')) name--;
    bool is_name = name && isalpha((unsigned char)*name) && (name == key || name[-1] == '.');
    return is_name ? name : NULL;
}

bool layer_keys_has(const char *key) {
    return find_name(key) || string_starts(key, KEY_LAYERS);
}

char *layer_keys_split(const char *key, char **rest) {
    const char *start = find_name(key);
    if (!start) {
        *rest = string_copy(key);
        return NULL;
    }
    const char *after = strchr(start, '/') + 1;
    // A setting has a section of its own, wherever it is written.
    bool is_setting = string_starts(key, "parameters.") && after[strcspn(after, ".@[")] == '.';
    *rest = string_format("%.*s%s", is_setting ? 0 : (int)(start - key), key, after);
    char *name = string_format("%.*s", (int)(after - 1 - start), start);
    for (char *c = name; *c; c++) *c = (char)tolower((unsigned char)*c);
    return name;
}

char *layer_keys_tidy(const char *key) {
    char *rest = NULL, *name = layer_keys_split(key, &rest);
    if (!name) return rest;
    char *tidy =
        string_is(name, MAIN_LAYER) ? string_copy(rest) : string_format("%s/%s", name, rest);
    free(rest);
    free(name);
    return tidy;
}

Pairs layer_keys_of(const Pairs *keys, const char *layer) {
    Pairs own = {0};
    size_t length = strlen(layer);
    array_each (key, keys)
        if (string_starts(key->name, layer) && key->name[length] == '/')
            pairs_set(&own, key->name + length + 1, key->value)->line = key->line;
    return own;
}
