#include "parts/autosave/autosave_folder.h"

#include "base/new_file.h"
#include "lib/path.h"
#include "run/snapshot.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    char *path;
    size_t size;
    double time;
} SavedFile;

typedef ARRAY(SavedFile) SavedFiles;

// Null if there is no home.
static char *folder_path(void) {
    return path_of_user("XDG_STATE_HOME", ".local/state", "");
}

static int newest_first(const void *a, const void *b) {
    double first = ((const SavedFile *)a)->time, second = ((const SavedFile *)b)->time;
    return (first < second) - (first > second);
}

static SavedFiles list_files(const char *pattern) {
    SavedFiles files = {0};
    char *folder = folder_path();
    DIR *entries = folder ? opendir(folder) : NULL;
    for (struct dirent *entry; entries && (entry = readdir(entries));) {
        struct stat status;
        if (fnmatch(pattern, entry->d_name, 0) != 0 ||
            fstatat(dirfd(entries), entry->d_name, &status, 0) != 0)
            continue;
        double time = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
        array_push(&files,
                   (SavedFile){path_join(folder, entry->d_name), (size_t)status.st_size, time});
    }
    if (entries) closedir(entries);
    free(folder);
    if (files.count) qsort(files.items, files.count, sizeof *files.items, newest_first);
    return files;
}

static void free_files(SavedFiles *files) {
    array_each (file, files) free(file->path);
    array_free(files);
}

// In both kinds of name, the process id follows the first hyphen.
static const char SNAPSHOTS[] = "run_*-[0-9]*.motes", HALF_WRITTEN[] = ".motes-[0-9]*";

static bool is_of_open_window(const SavedFile *file) {
    pid_t id = (pid_t)strtol(strchr(path_name(file->path), '-') + 1, NULL, 10);
    return id > 0 && kill(id, 0) == 0;
}

char *autosave_folder_new_path(Error *error) {
    char *folder = folder_path(), date[32], *path = NULL;
    strftime(date, sizeof date, "%Y%m%d_%H%M%S", localtime(&(time_t){time(NULL)}));
    if (folder)
        path = string_format("%s/run_%s-%d.motes", folder, date, getpid());
    else
        fail(error, "neither XDG_STATE_HOME nor HOME is set");
    if (path && !file_make_folders(path, error)) string_replace(&path, NULL);
    free(folder);
    return path;
}

int autosave_folder_lock(const char *path) {
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file >= 0) flock(file, LOCK_EX);
    return file;
}

// The process id in a name cannot tell, since another process may have been given it since.
static bool is_locked(const char *path) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return false;
    bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(file);
    return locked;
}

// The snapshots of closed windows from the newest to the oldest, and then those of open ones.
static Strings list_to_resume(Error *error) {
    SavedFiles files = list_files(SNAPSHOTS);
    Strings paths = {0};
    array_each (file, &files)
        if (!is_locked(file->path)) strings_add(&paths, file->path);
    array_each (file, &files)
        if (!strings_have(&paths, file->path)) strings_add(&paths, file->path);
    free_files(&files);
    char *folder = folder_path();
    if (!paths.count)
        fail(error, "there is no run to resume: no window has saved one in %s",
             folder ? folder : "$XDG_STATE_HOME/motes");
    free(folder);
    return paths;
}

char *autosave_folder_latest(Error *error) {
    Strings paths = list_to_resume(error);
    char *latest = paths.count ? string_copy(paths.items[0]) : NULL;
    strings_free(&paths);
    return latest;
}

char *autosave_folder_resume(Messages *messages, Error *error) {
    Strings paths = list_to_resume(error);
    char *found = NULL;
    for (size_t i = 0; i < paths.count && !found; i++) {
        const char *path = paths.items[i];
        Error damage = {0};
        if (snapshot_verify(path, &damage))
            found = string_copy(path);
        else if (i + 1 < paths.count)
            messages_notice(messages, "%s: %s; trying an older run", path,
                            damage.problems[0].message);
        else
            error_merge(error, &damage);
    }
    strings_free(&paths);
    return found;
}

void autosave_folder_prune(void) {
    SavedFiles files = list_files(HALF_WRITTEN);
    array_each (file, &files)
        if (!is_of_open_window(file)) unlink(file->path);
    free_files(&files);
    files = list_files(SNAPSHOTS);
    size_t total = 0;
    array_each (file, &files) {
        total += file->size;
        bool beyond = total > AUTOSAVE_TOTAL || file - files.items >= AUTOSAVE_MOST_FILES;
        if (beyond && !is_of_open_window(file)) unlink(file->path);
    }
    free_files(&files);
}
