#include "base/new_file.h"

#include "base/write_behind.h"
#include "lib/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_make_folders(const char *path, Error *error) {
    char *folder = string_copy(path);
    bool ok = true;
    for (char *slash = folder; ok && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            ok = fail_at(error, folder, 0, "cannot make this folder: %s", strerror(errno));
        *slash = '/';
    }
    free(folder);
    return ok;
}

static bool fail_writing(const char *path, Error *error) {
    return fail_at(error, path, 0, "cannot write it: %s", strerror(errno));
}

// Makes an empty file under the first name of PREFIX1, PREFIX2... that is free. Returns its
// descriptor, or -1. The caller frees `*name`. Unlike mkstemp, it gives the usual permissions.
static int create_numbered(const char *prefix, mode_t mode, char **name) {
    for (uint64_t number = 1;; number++) {
        *name = string_format("%s%ju", prefix, (uintmax_t)number);
        int descriptor = open(*name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST) return descriptor;
        free(*name);
    }
}

// The temporary names of open NewFiles. No run has nearly this many at once.
static char *_Atomic unfinished[32];

static void replace_unfinished(char *old, char *name) {
    for (size_t i = 0; i < COUNT_OF(unfinished); i++)
        if (atomic_compare_exchange_strong(&unfinished[i], &(char *){old}, name)) return;
}

void file_remove_unfinished(void) {
    for (size_t i = 0; i < COUNT_OF(unfinished); i++) {
        const char *name = unfinished[i];
        if (name) unlink(name);
    }
}

static void free_new_file(NewFile *file) {
    replace_unfinished(file->temporary, NULL);
    if (file->folder >= 0) close(file->folder);
    free(file->path);
    free(file->temporary);
    *file = (NewFile){0};
}

// As has one that memfd_create made, and that a link into /proc leads to.
static bool has_no_name(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0;
}

// Whatever lies beyond what is written stays, since new pages take longer than the writing does.
static bool open_in_place(NewFile *file, const char *path, Error *error) {
    *file = (NewFile){.stream = fopen(path, "r+be"), .folder = -1};
    if (!file->stream) return fail_writing(path, error);
    file->path = string_copy(path);
    return true;
}

bool new_file_open(NewFile *file, const char *path, Error *error) {
    // No name is used twice, so that one thread never renames another's file.
    static atomic_uint opened;
    *file = (NewFile){.path = path_real(path)};
    char *folder = path_folder(file->path),
         *prefix = string_format("%s/.motes-%d-%u-", folder, getpid(), opened++);
    file->folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct stat old = {.st_mode = S_IFREG | 0666};
    bool exists = stat(file->path, &old) == 0;
    int descriptor = -1;
    if (!S_ISREG(old.st_mode))
        fail_at(error, path, 0, "cannot write it: it is not a regular file");
    else if ((exists && access(file->path, W_OK) != 0) ||
             (descriptor = create_numbered(prefix, old.st_mode & 0777, &file->temporary)) < 0)
        fail_writing(path, error);
    free(folder);
    free(prefix);
    if (descriptor < 0) {
        free_new_file(file);
        return false;
    }
    replace_unfinished(NULL, file->temporary);
    if (exists) fchmod(descriptor, old.st_mode & 0777);
    file->stream = fdopen(descriptor, "w+b");
    return true;
}

bool new_file_open_or_reuse(NewFile *file, const char *path, Error *error) {
    return has_no_name(path) ? open_in_place(file, path, error) : new_file_open(file, path, error);
}

static _Thread_local bool skipping_sync_of_new_names;

void file_skip_sync_of_new_names(bool skip) {
    skipping_sync_of_new_names = skip;
}

static bool needs_sync(const NewFile *file) {
    return file->temporary && (!skipping_sync_of_new_names || path_is_file(file->path));
}

FILE *new_file_write_behind(NewFile *file) {
    write_behind_open(&file->behind, file->stream, needs_sync(file));
    return file->behind;
}

// EINVAL comes from a file system that cannot sync, which is no reason to lose the file.
static bool flush_stream(FILE *stream, bool sync) {
    return fflush(stream) == 0 && !ferror(stream) &&
           (!sync || fsync(fileno(stream)) == 0 || errno == EINVAL);
}

// The file has its name by now, so a folder that cannot be synced is not a failure.
static void sync_folder(int folder) {
    int readable = openat(folder, ".", O_RDONLY | O_CLOEXEC);
    if (readable < 0) return;
    fsync(readable);
    close(readable);
}

bool new_file_close(NewFile *file, bool keep, Error *error) {
    if (!file->stream) return false;
    bool sync = needs_sync(file), written = !file->behind || fclose(file->behind) == 0;
    keep =
        keep && ((written && flush_stream(file->stream, sync)) || fail_writing(file->path, error));
    bool closed = fclose(file->stream) == 0;
    if (keep && !(closed && (!file->temporary || rename(file->temporary, file->path) == 0)))
        keep = fail_writing(file->path, error);
    if (keep && sync) sync_folder(file->folder);
    if (!keep && file->temporary) unlinkat(file->folder, path_name(file->temporary), 0);
    free_new_file(file);
    return keep;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error) {
    NewFile file;
    if (!new_file_open(&file, path, error)) return false;
    fwrite(bytes, 1, size, file.stream);
    return new_file_close(&file, true, error);
}

bool file_check_writable(const char *path, Error *error) {
    NewFile trial;
    if (!new_file_open(&trial, path, error)) return false;
    new_file_close(&trial, false, error);
    return true;
}

// Renames a file that holds anything to PATH.1, PATH.2 or so on, and gives that name in `*moved`.
static bool move_aside(const char *path, char **moved, Error *error) {
    struct stat old;
    if (stat(path, &old) != 0 || !old.st_size) return true;
    char *prefix = string_format("%s.", path), *name = NULL;
    int placeholder = create_numbered(prefix, 0600, &name);
    if (placeholder >= 0) close(placeholder);
    bool ok = placeholder >= 0 && rename(path, name) == 0;
    if (ok) {
        *moved = name;
    } else {
        fail_at(error, path, 0, "cannot keep the old file as %s: %s", name, strerror(errno));
        if (placeholder >= 0) unlink(name);
        free(name);
    }
    free(prefix);
    return ok;
}

FILE *file_begin_keeping(const char *path, const Text *start, char **kept, Error *error) {
    *kept = NULL;
    NewFile file;
    if (!new_file_open(&file, path, error)) return NULL;
    fwrite(text_string(start), 1, start->length, file.stream);
    // Whatever is likely to fail comes before the old file moves.
    FILE *stream = flush_stream(file.stream, true) ? fopen(file.temporary, "ae") : NULL;
    bool ok = stream ? move_aside(file.path, kept, error) : fail_writing(path, error);
    char *real_path = string_copy(file.path);
    ok = new_file_close(&file, ok, error);
    if (!ok && *kept && rename(*kept, real_path) != 0)
        fail_at(error, path, 0, "the old file is now %s", *kept);
    free(real_path);
    if (ok) {
        setvbuf(stream, NULL, _IONBF, 0);
        return stream;
    }
    if (stream) fclose(stream);
    string_replace(kept, NULL);
    return NULL;
}

bool file_append(FILE *stream, const char *path, const Text *text, Error *error) {
    off_t end = lseek(fileno(stream), 0, SEEK_END);
    if (fwrite(text_string(text), 1, text->length, stream) == text->length) return true;
    fail_writing(path, error);
    // Take back what was written, since a line cut short could be read as other numbers.
    if (ftruncate(fileno(stream), end) != 0) fail_at(error, path, 0, "its last line is cut short");
    return false;
}
