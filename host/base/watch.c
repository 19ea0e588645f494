#include "base/watch.h"

#include "lib/clock.h"
#include "lib/file.h"
#include "lib/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static const double SETTLE_SECONDS = 0.002, UNFINISHED_SECONDS = 0.4;
enum { LARGEST_FILE = 256 << 20, LARGE_FILE = 1 << 20 };

static uint64_t hash(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size) | 1;
}

static WatchedFile *find(const Watch *watch, const char *path) {
    array_each (file, watch)
        if (string_is(file->path, path) || (file->is_held && path_is_same(file->path, path)))
            return file;
    return NULL;
}

static uint64_t look(const char *path, bool *empty) {
    Text text = {0};
    Error ignored = {0};
    uint64_t content =
        file_read(path, LARGEST_FILE, &text, &ignored) ? hash(text.data, text.length) : 0;
    *empty = !text.length;
    text_free(&text);
    return content;
}

// Linux refuses a read lease while any process has the file open for writing. A writer that came in
// the instant that one is held would raise a signal here, so that is made one which is ignored.
static bool is_open_to_write(const char *path) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return false;
    bool refused = fcntl(descriptor, F_SETSIG, SIGURG) == 0 &&
                   fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
    close(descriptor);
    return refused;
}

bool watch_read(Watch *watch, const char *path, size_t limit, Text *out, Error *error) {
    const WatchedFile *known = find(watch, path);
    if (known && known->bytes) {
        text_add_bytes(out, known->bytes->bytes, known->bytes->size);
        return true;
    }
    bool ok = file_read(path, limit, out, error), empty = false;
    uint64_t content = ok ? hash(out->data, out->length) : look(path, &empty);
    if (!known)
        array_push(watch, (WatchedFile){.path = string_copy(path),
                                        .bytes = ok ? block_create(out->data, out->length) : NULL,
                                        .content = content,
                                        .seen = content,
                                        .was_open = is_open_to_write(path)});
    return ok;
}

void watch_hold(Watch *watch, const char *path, const char *text) {
    if (find(watch, path)) return;
    uint64_t content = look(path, &(bool){0});
    array_push(watch, (WatchedFile){string_copy(path), block_create(text, strlen(text)), content,
                                    .seen = content, .is_held = true});
}

bool watch_is_held(const Watch *watch, const char *path) {
    const WatchedFile *file = find(watch, path);
    return file && file->is_held;
}

void watch_keep_held(Watch *watch, const Watch *earlier) {
    array_each (file, earlier)
        if (file->is_held && look(file->path, &(bool){0}) == file->content)
            watch_include(watch, &(Watch){file, 1});
}

static uint64_t hash_status(const struct stat *status) {
    int64_t facts[] = {(int64_t)status->st_ino, status->st_size,        status->st_mtim.tv_sec,
                       status->st_mtim.tv_nsec, status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return hash(facts, sizeof facts);
}

// As `look`, but a large file is not read: it might be a video of many gigabytes.
static uint64_t look_at(const WatchedFile *file, bool *empty) {
    struct stat status;
    if (!file->goes_by_status || stat(file->path, &status) != 0 || status.st_size <= LARGE_FILE)
        return look(file->path, empty);
    *empty = false;
    return hash_status(&status);
}

void watch_add(Watch *watch, const char *path) {
    if (find(watch, path)) return;
    WatchedFile file = {.path = string_copy(path), .goes_by_status = true};
    bool empty = false;
    file.content = file.seen = look_at(&file, &empty);
    array_push(watch, file);
}

void watch_include(Watch *watch, const Watch *other) {
    array_each (file, other) {
        if (find(watch, file->path)) continue;
        WatchedFile copy = *file;
        copy.path = string_copy(file->path);
        block_share(copy.bytes);
        array_push(watch, copy);
    }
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
    return hash_status(&status);
}

static WatchState file_state(WatchedFile *file) {
    uint64_t now = stamp(file->path);
    if (now && now == file->stamp) return WATCH_SAME;
    bool empty = false;
    uint64_t seen = look_at(file, &empty);
    if (seen != file->seen) file->seen_since = clock_seconds();
    file->seen = seen;
    file->stamp = seen == file->content ? now : 0;
    if (seen == file->content) return WATCH_SAME;
    return empty || (!file->was_open && is_open_to_write(file->path)) ? WATCH_UNFINISHED
                                                                      : WATCH_NEW;
}

WatchState watch_state(Watch *watch) {
    WatchState highest = WATCH_SAME;
    array_each (file, watch) {
        WatchState state = file_state(file);
        highest = MAX(highest, state);
    }
    return highest;
}

bool watch_holds(Watch *watch) {
    clock_sleep(SETTLE_SECONDS);
    return watch_state(watch) == WATCH_SAME;
}

bool watch_changed(Watch *watch, bool wait) {
    for (int round = 0; round < 500; round++) {
        double now = clock_seconds(), latest = 0;
        WatchState state = watch_state(watch);
        if (state == WATCH_SAME) break;
        array_each (file, watch) latest = MAX(latest, file->seen_since);
        if (now - latest >= (state == WATCH_NEW ? SETTLE_SECONDS : UNFINISHED_SECONDS)) {
            array_each (file, watch) file->content = file->seen;
            return true;
        }
        if (!wait && (state == WATCH_UNFINISHED || round > 2)) break;
        clock_sleep(SETTLE_SECONDS);
    }
    return false;
}

void watch_free(Watch *watch) {
    array_each (file, watch) {
        free(file->path);
        block_release(file->bytes);
    }
    array_free(watch);
}
