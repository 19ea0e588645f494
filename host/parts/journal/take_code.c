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

void take_code_follow(TakeCode *take, const Behaviour *behaviour, Text *lines) {
    char *name = path_stem(behaviour->path), *code = spell_code(behaviour, name);
    const char *before = pairs_get(&take->latest, name);
    if (before && !string_is(before, code)) {
        if (!strings_have(&take->edited, name)) {
            text_format(lines, NOTE_BEGAN "%s\n", before);
            strings_add(&take->edited, name);
        }
        text_format(lines, NOTE_EDIT "%s\n", code);
    }
    pairs_set(&take->latest, name, code);
    cJSON_free(code);
    free(name);
}

void take_code_free(TakeCode *take) {
    pairs_free(&take->latest);
    strings_free(&take->edited);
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
