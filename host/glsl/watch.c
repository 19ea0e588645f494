#include "glsl/watch.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"

#include <sys/stat.h>
#include <xxhash.h>

static const double SETTLE_SECONDS = 0.002, HOLLOW_SECONDS = 0.4;
enum { LARGEST_FILE = 256 << 20 };

static uint64_t hash(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size) | 1;
}

static WatchedFile *find(const Watch *watch, const char *path) {
    array_each (file, watch)
        if (string_is(file->path, path)) return file;
    return NULL;
}

static uint64_t look(const char *path, bool *hollow) {
    Text text = {0};
    Error ignored = {0};
    uint64_t content =
        file_read(path, LARGEST_FILE, &text, &ignored) ? hash(text.data, text.length) : 0;
    *hollow = !text.length;
    text_free(&text);
    return content;
}

bool watch_read(Watch *watch, const char *path, size_t limit, Text *out, Error *error) {
    bool ok = file_read(path, limit, out, error), hollow = false;
    uint64_t content = ok ? hash(out->data, out->length) : look(path, &hollow);
    if (!find(watch, path))
        array_push(watch, (WatchedFile){.path = string_copy(path), .content = content});
    return ok;
}

void watch_include(Watch *watch, const Watch *other) {
    array_each (file, other)
        if (!find(watch, file->path))
            array_push(watch, (WatchedFile){.path = string_copy(file->path),
                                            .content = file->content,
                                            .stamp = file->stamp});
}

bool watch_has(const Watch *watch, const char *path) {
    array_each (file, watch)
        if (path_is_same(file->path, path)) return true;
    return false;
}

// 0 while the status cannot be trusted: two saves within one tick of a coarse clock look alike.
static uint64_t stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || labs(time(NULL) - status.st_ctime) <= 2) return 0;
    int64_t facts[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return hash(facts, sizeof facts);
}

static WatchState file_state(WatchedFile *file, uint64_t *content) {
    uint64_t now = stamp(file->path);
    if (now && now == file->stamp) return WATCH_SAME;
    bool hollow = false;
    *content = look(file->path, &hollow);
    bool same = *content == file->content;
    if (!hollow || same) file->hollow_since = 0;
    file->stamp = same ? now : 0;
    return same ? WATCH_SAME : hollow ? WATCH_HOLLOW : WATCH_NEW;
}

WatchState watch_state(Watch *watch) {
    WatchState highest = WATCH_SAME;
    array_each (file, watch) {
        WatchState state = file_state(file, &(uint64_t){0});
        highest = MAX(highest, state);
    }
    return highest;
}

bool watch_holds(Watch *watch) {
    clock_sleep(SETTLE_SECONDS);
    return watch_state(watch) == WATCH_SAME;
}

static bool file_changed(WatchedFile *file, bool patient) {
    uint64_t last = file->content, content = 0;
    for (int round = 0; round < 500; round++) {
        WatchState state = file_state(file, &content);
        if (state == WATCH_SAME) return false;
        bool hollow = state == WATCH_HOLLOW;
        if (hollow && file->hollow_since == 0) file->hollow_since = clock_seconds();
        bool settled =
            hollow ? clock_seconds() - file->hollow_since > HOLLOW_SECONDS : content == last;
        if (settled) {
            file->content = content;
            return true;
        }
        if (!patient && (hollow || round > 2)) break;
        last = content;
        clock_sleep(SETTLE_SECONDS);
    }
    return false;
}

bool watch_changed(Watch *watch, bool patient) {
    bool changed = false;
    array_each (file, watch) changed |= file_changed(file, patient);
    return changed;
}

void watch_free(Watch *watch) {
    array_each (file, watch) free(file->path);
    array_free(watch);
}
