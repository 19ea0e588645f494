#include "parts/versions/store.h"

#include "base/new_file.h"
#include "lib/path.h"

#include <cJSON.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { MOST_BYTES = 64 << 20, MOST_QUOTED = 80 };

char *versions_folder(const char *behaviour) {
    char *real = path_real(behaviour), *stem = path_stem(real);
    char *name =
        string_format("versions/%.100s-%016jx", stem, (uintmax_t)XXH3_64bits(real, strlen(real)));
    char *folder = path_of_user("XDG_STATE_HOME", ".local/state", name);
    free(name);
    free(stem);
    free(real);
    return folder;
}

// The zeros make the names sort as the numbers do.
static char *path_of(const char *folder, uint32_t number) {
    return string_format("%s/%08u.json", folder, number);
}

VersionNumbers versions_list(const char *folder) {
    VersionNumbers numbers = {0};
    Strings paths = path_list(folder);
    array_each (path, &paths) {
        char *rest = NULL;
        unsigned long number = strtoul(path_name(*path), &rest, 10);
        if (number && number < UINT32_MAX && string_is(rest, ".json"))
            array_push(&numbers, (uint32_t)number);
    }
    strings_free(&paths);
    return numbers;
}

bool version_read(Version *version, const char *folder, uint32_t number, Error *error) {
    char *path = path_of(folder, number);
    Text text = {0};
    bool ok = file_read(path, MOST_BYTES, &text, error);
    cJSON *json = cJSON_Parse(text_string(&text)), *file = NULL;
    *version = (Version){number, cJSON_GetNumberValue(cJSON_GetObjectItem(json, "time")),
                         cJSON_GetNumberValue(cJSON_GetObjectItem(json, "step")),
                         string_copy(cJSON_GetStringValue(cJSON_GetObjectItem(json, "summary")))};
    cJSON_ArrayForEach(file,
                       cJSON_GetObjectItem(json, "files")) if (cJSON_IsString(file) && file->string)
        pairs_set(&version->files, file->string, file->valuestring);
    if (ok && !(version->summary && version->files.count))
        ok = fail_at(error, path, 0, "it is damaged");
    cJSON_Delete(json);
    text_free(&text);
    free(path);
    return ok;
}

void version_free(Version *version) {
    free(version->summary);
    pairs_free(&version->files);
}

static bool write_version(const char *folder, const Version *version, Error *error) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "time", version->time);
    cJSON_AddNumberToObject(json, "step", version->step);
    cJSON_AddStringToObject(json, "summary", version->summary);
    cJSON *files = cJSON_AddObjectToObject(json, "files");
    array_each (file, &version->files) cJSON_AddStringToObject(files, file->name, file->value);
    char *text = cJSON_Print(json), *path = path_of(folder, version->number);
    bool ok = file_make_folders(path, error) && file_write(path, text, strlen(text), error);
    free(path);
    cJSON_free(text);
    cJSON_Delete(json);
    return ok;
}

static size_t count_lines(const char *text, size_t length) {
    size_t lines = 0;
    for (size_t i = 0; i < length; i++) lines += text[i] == '\n';
    return lines;
}

// Quotes the first line that differs.
static void describe_change(const char *name, const char *old, const char *text, Text *out) {
    size_t start = 0;
    for (size_t i = 0; old[i] && old[i] == text[i]; i++)
        if (old[i] == '\n') start = i + 1;
    size_t old_length = strlen(old + start), length = strlen(text + start);
    bool is_cut = length < old_length &&
                  string_is(old + start + old_length - length, text + start) &&
                  old[start + old_length - length - 1] == '\n';
    const char *line = (is_cut ? old : text) + start;
    line += strspn(line, " \t");
    text_format(out, "%s:%zu: %s%.*s", name, count_lines(text, start) + 1, is_cut ? "removed " : "",
                (int)MIN(strcspn(line, "\r\n"), MOST_QUOTED), line);
}

// Appends nothing if no file differs.
static void summarise(const Pairs *old, const Pairs *files, Text *out) {
    array_each (file, files) {
        const char *before = pairs_get(old, file->name);
        if (string_is(before, file->value)) continue;
        if (out->length) text_add(out, "; ");
        if (before)
            describe_change(path_name(file->name), before, file->value, out);
        else
            text_format(out, "%s as it was found", path_name(file->name));
    }
}

bool versions_add(const char *folder, const Pairs *files, uint64_t step, const char *remark,
                  Error *error) {
    VersionNumbers numbers = versions_list(folder);
    Version latest = {0};
    if (numbers.count) version_read(&latest, folder, numbers.items[numbers.count - 1], &(Error){0});
    Text changes = {0};
    summarise(&latest.files, files, &changes);
    bool ok = true;
    if (changes.length) {
        Version next = {latest.number + 1, (double)time(NULL), (double)step,
                        string_format("%s%s", remark ? remark : "", changes.data), *files};
        ok = write_version(folder, &next, error);
        free(next.summary);
        for (size_t i = 1; ok && i + VERSIONS_MOST <= numbers.count + 1; i++) {
            char *path = path_of(folder, numbers.items[i]);
            unlink(path);
            free(path);
        }
    }
    text_free(&changes);
    version_free(&latest);
    array_free(&numbers);
    return ok;
}
