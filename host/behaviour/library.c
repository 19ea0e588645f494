#include "behaviour/library.h"

#include "behaviour/guarded_call.h"
#include "behaviour/locate.h"
#include "lib/clock.h"
#include "lib/file.h"
#include "lib/path.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

static const double TRIAL_SECONDS = 3;

// A linker writes the section table last, and the loader does not notice that it is missing.
static bool is_cut_short(const Text *bytes) {
    Elf64_Ehdr header;
    if (bytes->length < sizeof header) return true;
    memcpy(&header, bytes->data, sizeof header);
    return !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_ident[EI_CLASS] == ELFCLASS64 &&
           header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize > bytes->length;
}

static bool check_symbol(const PluginKind *kind, const uint32_t *symbol, Error *error) {
    enum { VERSION, SIZE };
    if (!symbol)
        return fail(error, "it is not a motes %s: it has no symbol %s", kind->noun, kind->symbol);
    if (symbol[VERSION] > kind->version)
        return fail(error,
                    "it is for %s ABI version %u, which is newer than this motes (version %u); "
                    "rebuild it or upgrade motes",
                    kind->noun, symbol[VERSION], kind->version);
    if (symbol[VERSION] && symbol[SIZE]) return true;
    return fail(error, "its %s has no ABI version or size; write it with %s(...)", kind->symbol,
                kind->macro);
}

static const void *open_name(void **handle, const PluginKind *kind, const char *name,
                             Error *error) {
    plugin_threads_adopt(true);
    *handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    plugin_threads_adopt(false);
    if (!*handle) {
        const char *reason = dlerror();
        if (string_starts(reason, name))
            fail(error, "it is not a plugin that can be loaded: %s", reason + strlen(name) + 2);
        else
            fail(error, "a library that the plugin needs is missing or broken: %s", reason);
        return NULL;
    }
    const void *symbol = dlsym(*handle, kind->symbol);
    return check_symbol(kind, symbol, error) ? symbol : NULL;
}

void library_touch_strings(const char *const *strings, size_t count) {
    volatile size_t total = 0;
    for (size_t i = 0; i < count; i++) total += strings[i] ? strlen(strings[i]) : 0;
    (void)total;
}

// Ahead of the exit handlers that a child inherits, such as the driver's, which would take down
// what it shares with its parent.
static void leave_at_once(void) {
    _exit(EXIT_FAILURE);
}

// Loads and unloads it in a child process, where it can do no harm.
static bool survives_trial(const PluginKind *kind, const char *name, Error *error) {
    enum { SURVIVED = 42 };
    fflush(stdout);
    // fork takes every lock of the heap, and a thread that was stopped may hold one.
    pid_t child = plugin_code_was_stopped() ? _Fork() : fork();
    if (child < 0) return fail(error, "cannot start a process to try it in: %s", strerror(errno));
    if (child == 0) {
        int quiet = open("/dev/null", O_RDWR);
        for (int stream = 0; stream < 3; stream++) dup2(quiet, stream);
        for (int number = 1; number < SIGRTMIN; number++) signal(number, SIG_DFL);
        atexit(leave_at_once);
        void *handle = NULL;
        const void *symbol = open_name(&handle, kind, name, error);
        if (symbol) kind->touch(symbol);
        if (handle && !plugin_threads_remain()) dlclose(handle);
        _exit(SURVIVED);
    }
    int status = 0;
    for (double start = clock_seconds(); waitpid(child, &status, WNOHANG) == 0;
         clock_sleep(0.0002)) {
        if (clock_seconds() - start < TRIAL_SECONDS) continue;
        kill(child, SIGKILL);
        waitpid(child, &status, 0);
        return fail(error, "it did not finish loading within %g seconds", TRIAL_SECONDS);
    }
    if (WIFSIGNALED(status))
        return fail(error, "it crashed as it loaded (%s)", strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == SURVIVED || fail(error, "it exited as it loaded");
}

// A trial takes as long as a frame, so a bundled plugin that has passed is not tried again. Any
// other may link a library, or read a file, that has changed since.
static bool is_safe_to_load(const PluginKind *kind, const char *path, const Text *bytes,
                            const char *name, Error *error) {
    if (!locate_is_bundled_plugin(path)) return survives_trial(kind, name, error);
    static uint64_t passed[64];
    uint64_t content = XXH3_64bits(bytes->data, bytes->length);
    uint64_t *place = &passed[content % COUNT_OF(passed)];
    if (*place != content && !survives_trial(kind, name, error)) return false;
    *place = content;
    return true;
}

// A name that a debugger can open too, for as long as the descriptor is open.
static char *name_of_copy(int copy) {
    char *self = path_real("/proc/self"), *name = string_format("%s/fd/%d", self, copy);
    free(self);
    return name;
}

// The loader takes $ORIGIN from the name that it is given, and gives back any library that it knows
// by that name. So this makes a link with a new name beside the plugin. Where none can be made, the
// file cannot be rebuilt in place either, and a new spelling of its own name does as well.
static char *name_beside(const char *path, const char *copy_name, bool *is_link) {
    static int count;
    char *real = path_real(path), *folder = path_folder(real);
    char *name = string_format("%s/.motes-%d-%d.so", folder, getpid(), ++count);
    *is_link = symlink(copy_name, name) == 0;
    if (!*is_link) {
        Text spelling = {0};
        text_add(&spelling, folder);
        for (int i = 0; i < count; i++) text_add(&spelling, "/");
        text_add(&spelling, path_name(real));
        free(name);
        name = text_take(&spelling);
    }
    free(folder);
    free(real);
    return name;
}

static bool is_being_debugged(void) {
    char status[1024] = "";
    FILE *file = fopen("/proc/self/status", "re");
    bool is_read = file && fread(status, 1, sizeof status - 1, file);
    if (file) fclose(file);
    return is_read && !strstr(status, "TracerPid:\t0\n");
}

// A debugger that attaches later opens the files that the loader's list names. One that is here has
// read the library already, and would take a new name to mean that it had been unloaded.
static void rename_loaded(void *handle, const char *name) {
    struct link_map *entry = NULL;
    if (is_being_debugged()) return;
    if (dlinfo(handle, RTLD_DI_LINKMAP, &entry) == 0) string_replace(&entry->l_name, name);
}

// The loader keeps a file mapped, and a build may write over the original, so a copy is loaded.
const void *library_open(Library *library, const PluginKind *kind, const char *path,
                         const Text *bytes, Error *error) {
    *library = (Library){0};
    if (is_cut_short(bytes)) {
        fail(error, "it is not a plugin, or is only half written");
        return NULL;
    }
    int copy = memfd_create(kind->symbol, MFD_CLOEXEC);
    if (copy < 0 || write(copy, bytes->data, bytes->length) != (ssize_t)bytes->length) {
        fail(error, "cannot copy it into memory: %s", strerror(errno));
        if (copy >= 0) close(copy);
        return NULL;
    }
    char *copy_name = name_of_copy(copy);
    bool uses_origin = memmem(bytes->data, bytes->length, "ORIGIN", strlen("ORIGIN"));
    bool is_link = false;
    char *name = uses_origin ? name_beside(path, copy_name, &is_link) : string_copy(copy_name);
    const void *symbol = NULL;
    if (is_safe_to_load(kind, path, bytes, name, error))
        symbol = open_name(&library->handle, kind, name, error);
    if (is_link && library->handle) rename_loaded(library->handle, copy_name);
    if (is_link) unlink(name);
    library->copy = copy;
    if (!library->handle) close(copy);
    free(name);
    free(copy_name);
    return symbol;
}

void library_close(Library *library) {
    // Threads such as OpenMP's outlive the hook that started them, and need their code to stay.
    if (!library->handle || plugin_threads_remain()) return;
    dlclose(library->handle);
    // Some libraries cannot be unloaded. Their names, and so their descriptors, stay taken.
    char *name = name_of_copy(library->copy);
    if (!dlopen(name, RTLD_LAZY | RTLD_NOLOAD)) close(library->copy);
    free(name);
    *library = (Library){0};
}

// One version of a file that library_keep has tried.
typedef struct {
    const PluginKind *kind;
    struct stat status;
    const void *symbol;
    char *failure; // If there is no symbol.
} Kept;

static bool is_same_version(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

// A bundled one is loaded as it is, which saves a run that only converts a file some milliseconds.
static const void *open_for_good(const PluginKind *kind, const char *path, Error *error) {
    Library library = {0};
    if (locate_is_bundled_plugin(path)) return open_name(&library.handle, kind, path, error);
    Text bytes = {0};
    const void *symbol = NULL;
    if (file_read(path, LIBRARY_MOST_BYTES, &bytes, error))
        symbol = library_open(&library, kind, path, &bytes, error);
    if (!symbol) library_close(&library);
    text_free(&bytes);
    return symbol;
}

const void *library_keep(const PluginKind *kind, const char *path, Error *error) {
    static ARRAY(Kept) all;
    Kept wanted = {kind}, *kept = NULL;
    stat(path, &wanted.status);
    array_each (old, &all)
        if (old->kind == kind && is_same_version(&old->status, &wanted.status)) kept = old;
    if (!kept) {
        Error cause = {0};
        wanted.symbol = open_for_good(kind, path, &cause);
        if (!wanted.symbol) wanted.failure = string_copy(cause.problems[0].message);
        array_push(&all, wanted);
        kept = &all.items[all.count - 1];
    }
    if (!kept->symbol) fail_at(error, path, 0, "%s", kept->failure);
    return kept->symbol;
}

bool library_mentions(const char *path, const char *symbol) {
    Text bytes = {0};
    bool found = file_read(path, LIBRARY_MOST_BYTES, &bytes, &(Error){0}) &&
                 memmem(bytes.data, bytes.length, symbol, strlen(symbol) + 1);
    text_free(&bytes);
    return found;
}
