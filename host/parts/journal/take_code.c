#include "parts/journal/take_code.h"

#include "behaviour/code.h"
#include "lib/path.h"

#include <cJSON.h>

// The caller frees the text with cJSON_free.
static char *spell_code(const Behaviour *behaviour, const char *name) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "behaviour", name);
    cJSON *files = cJSON_AddObjectToObject(json, "files");
    Pairs code = code_of(behaviour, NULL);
    array_each (file, &code) cJSON_AddStringToObject(files, file->name, file->value);
    pairs_free(&code);
    char *text = cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    return text;
}

static bool is_namesake(const Layer *layer, const char *path, const char *name) {
    char *its_name = path_stem(layer->world->behaviour->path);
    bool is = string_is(its_name, name) && !path_is_same(layer->world->behaviour->path, path);
    free(its_name);
    return is;
}

static bool is_ambiguous(TakeCode *take, const Layer *main, const char *path, const char *name) {
    if (strings_have(&take->ambiguous, name)) return true;
    bool found = is_namesake(main, path, name);
    array_each (other, &main->setup.layers) found |= is_namesake(*other, path, name);
    if (found) strings_add(&take->ambiguous, name);
    return found;
}

bool take_code_follow(TakeCode *take, const Layer *layer, Text *lines) {
    const Behaviour *behaviour = layer->world->behaviour;
    char *name = path_stem(behaviour->path), *code = spell_code(behaviour, name);
    bool has_namesake = is_ambiguous(take, layer->shared->main, behaviour->path, name);
    char *key = has_namesake ? path_real(behaviour->path) : string_copy(name);
    const char *before = pairs_get(&take->latest, key);
    bool has_changed = before && !string_is(before, code),
         was_edited = strings_have(&take->edited, name);
    bool ok = !has_namesake || !(has_changed || (was_edited && !before));
    if (has_changed && !has_namesake) {
        if (!was_edited) {
            text_format(lines, NOTE_BEGAN "%s\n", before);
            strings_add(&take->edited, name);
        }
        text_format(lines, NOTE_EDIT "%s\n", code);
    }
    pairs_set(&take->latest, key, code);
    cJSON_free(code);
    free(key);
    free(name);
    return ok;
}

void take_code_free(TakeCode *take) {
    pairs_free(&take->latest);
    strings_free(&take->edited);
    strings_free(&take->ambiguous);
}

bool take_code_replay(Shared *shared, const char *json, Error *error) {
    cJSON *note = cJSON_Parse(json), *file = NULL;
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(note, "behaviour"));
    Pairs code = {0};
    cJSON_ArrayForEach(file, cJSON_GetObjectItem(note, "files")) {
        if (cJSON_IsString(file) && file->string) pairs_set(&code, file->string, file->valuestring);
    }
    bool ok = name && code.count;
    if (ok)
        shared_replay_code(shared, name, code);
    else
        pairs_free(&code);
    cJSON_Delete(note);
    return ok || fail(error, "the code in this line is damaged");
}
