// Keeps every save of a behaviour's GLSL that has compiled, and brings one back.
#include "base/new_file.h"
#include "behaviour/code.h"
#include "control/commands.h"
#include "lib/path.h"
#include "parts/versions/store.h"

extern const Service versions_service;

// What is known of one behaviour that has run.
typedef struct {
    char *behaviour; // Its path.
    uint64_t serial; // Of its latest shader.
    Pairs running;   // The text of that one's files.
    bool is_kept;    // That text is among the versions. Until an edit, it need not be.
    bool has_complained;
} Keeper;

typedef ARRAY(Keeper) Keepers;

// The text of each file, by its real path.
static Pairs running_files(const Behaviour *behaviour) {
    Pairs paths = {0}, files = code_of(behaviour, &paths);
    array_each (file, &files) string_replace(&file->name, pairs_get(&paths, file->name));
    pairs_free(&paths);
    return files;
}

static Keeper *keeper_of(Session *session, const Layer *layer) {
    Keepers *keepers = session_state(session, &versions_service);
    const Behaviour *behaviour = layer->world->behaviour;
    array_each (keeper, keepers)
        if (string_is(keeper->behaviour, behaviour->path)) return keeper;
    array_push(keepers, (Keeper){string_copy(behaviour->path), behaviour->shader->serial,
                                 running_files(behaviour)});
    return &keepers->items[keepers->count - 1];
}

// The caller frees it.
static char *find_folder(const Layer *layer, Error *error) {
    char *folder = versions_folder(layer->world->behaviour->path);
    if (!folder) fail(error, "there is nowhere to keep versions; set HOME or XDG_STATE_HOME");
    return folder;
}

static bool keep(const Layer *layer, const Pairs *files, const char *remark, Error *error) {
    char *folder = find_folder(layer, error);
    bool ok = folder && versions_add(folder, files, layer->world->clock->step, remark, error);
    free(folder);
    return ok;
}

// A snapshot may be anybody's, so it can name only the behaviour's own files, and new ones below
// its folder.
static Pairs files_of_snapshot(const Behaviour *behaviour, const Pairs *code) {
    Pairs paths = {0}, running = code_of(behaviour, &paths), files = {0};
    array_each (file, code) {
        const char *known = pairs_get(&paths, file->name);
        char *path = code_path(behaviour->shader->source.files.items[0].real_path, file->name);
        bool is_new =
            !strchr("./", *file->name) && !strstr(file->name, "/.") && !path_is_file(path);
        if (known || is_new) pairs_set(&files, known ? known : path, file->value);
        free(path);
    }
    pairs_free(&running);
    pairs_free(&paths);
    return files;
}

static void keep_snapshot_code(Keeper *keeper, Layer *layer) {
    Pairs files = files_of_snapshot(layer->world->behaviour, &layer->sources.snapshot_code);
    pairs_free(&layer->sources.snapshot_code);
    Error error = {0};
    if (keep(layer, &files, "from a snapshot: ", &error))
        keeper->is_kept = keep(layer, &keeper->running, NULL, &error);
    if (error.count)
        messages_notice(layer->messages,
                        "the snapshot's code is not kept among the versions: %s %s",
                        error.problems[0].file, error.problems[0].message);
    pairs_free(&files);
}

static void keep_save(Keeper *keeper, const Layer *layer) {
    Pairs files = running_files(layer->world->behaviour);
    Error error = {0};
    // The frame that shows an edit does not wait for the disk.
    file_skip_sync_of_new_names(true);
    if (!code_is_same(&files, &keeper->running) &&
        (keeper->is_kept || keep(layer, &keeper->running, NULL, &error)))
        keeper->is_kept = keep(layer, &files, NULL, &error);
    file_skip_sync_of_new_names(false);
    if (error.count && !keeper->has_complained)
        messages_notice(layer->messages, "this save is not kept among the versions: %s %s",
                        error.problems[0].file, error.problems[0].message);
    keeper->has_complained = error.count;
    pairs_free(&keeper->running);
    keeper->running = files;
}

static void follow_layer(Session *session, Layer *layer) {
    Keeper *keeper = keeper_of(session, layer);
    uint64_t serial = layer->world->behaviour->shader->serial;
    // A replay's edits are no saves.
    if (serial > keeper->serial && !layer->shared->replayed_code.count) keep_save(keeper, layer);
    keeper->serial = MAX(keeper->serial, serial);
    if (layer->sources.snapshot_code.count) keep_snapshot_code(keeper, layer);
    array_each (other, &layer->setup.layers) follow_layer(session, *other);
}

static void follow(Session *session) {
    follow_layer(session, session->layer);
}

static bool keep_running(const Call *call) {
    Keeper *keeper = keeper_of(call->session, call->layer);
    if (!keeper->is_kept) keeper->is_kept = keep(call->layer, &keeper->running, NULL, call->error);
    return keeper->is_kept;
}

static bool list_versions(const Call *call) {
    if (!keep_running(call)) return false;
    if (!call->reply) return true;
    char *folder = find_folder(call->layer, call->error);
    VersionNumbers numbers = versions_list(folder);
    cJSON *list = cJSON_AddArrayToObject(call->reply, "versions");
    array_each (number, &numbers) {
        Version version;
        if (version_read(&version, folder, *number, &(Error){0})) {
            cJSON *item = cJSON_CreateObject();
            cJSON_AddItemToArray(list, item);
            reply_number(item, "version", version.number);
            reply_number(item, "time", version.time);
            reply_number(item, "step", version.step);
            reply_string(item, "summary", version.summary);
        }
        version_free(&version);
    }
    array_free(&numbers);
    free(folder);
    return true;
}

// Adds what is on the disk now under each of those names. A file that has gone has nothing to lose.
static bool read_disk(const Pairs *names, Pairs *files, Error *error) {
    bool ok = true;
    array_each (file, names) {
        Text text = {0};
        if (ok && path_is_file(file->name)) {
            ok = file_read(file->name, SOURCE_MAX_BYTES, &text, error) &&
                 file_check_text(file->name, &text, error);
            pairs_set(files, file->name, text_string(&text));
        }
        text_free(&text);
    }
    return ok;
}

static bool write_back(const Call *call, const Version *version) {
    const Keeper *keeper = keeper_of(call->session, call->layer);
    Error *error = call->error;
    Pairs on_disk = {0};
    bool ok = read_disk(&keeper->running, &on_disk, error) &&
              read_disk(&version->files, &on_disk, error) &&
              keep(call->layer, &on_disk, "not running: ", error);
    Pairs changed = {0};
    array_each (file, &version->files)
        if (!string_is(file->value, pairs_get(&on_disk, file->name)))
            pairs_set(&changed, file->name, file->value);
    // None is written unless all can be.
    array_each (file, &changed)
        ok = ok && file_make_folders(file->name, error) && file_check_writable(file->name, error);
    array_each (file, &changed)
        ok = ok && file_write(file->name, file->value, strlen(file->value), error);
    pairs_free(&changed);
    pairs_free(&on_disk);
    return ok;
}

static bool revert(const Call *call) {
    double number = 0;
    if (!call_number(call, 0, UINT32_MAX, &number) || !keep_running(call)) return false;
    char *folder = find_folder(call->layer, call->error);
    VersionNumbers numbers = versions_list(folder);
    bool exists = false;
    array_each (known, &numbers)
        if (*known == number) exists = true;
    Version version = {0};
    bool ok = exists ? version_read(&version, folder, (uint32_t)number, call->error)
                     : fail(call->error, "there is no version %.0f; `versions` lists them", number);
    ok =
        ok && write_back(call, &version) && session_reload(call->session, call->layer, call->error);
    version_free(&version);
    array_free(&numbers);
    free(folder);
    return ok;
}

static void destroy(Session *session) {
    Keepers *keepers = session_state(session, &versions_service);
    array_each (keeper, keepers) {
        free(keeper->behaviour);
        pairs_free(&keeper->running);
    }
    array_free(keepers);
}

static const Command commands[] = {
    {"versions", "", 0, 0, list_versions, "List the good saves of the behaviour's code",
     .after = "reload"},
    {"revert", "N", 1, 1, revert, "Write that version back to the behaviour's files",
     COMMAND_WRITES, "reload"},
    {0},
};

const Service versions_service = {
    .commands = commands,
    .size = sizeof(Keepers),
    .follow = follow,
    .destroy = destroy,
};
