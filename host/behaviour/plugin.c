#include "behaviour/plugin.h"

#include "base/clock.h"
#include "base/path.h"
#include "behaviour/guarded_call.h"
#include "behaviour/locate.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

enum { LARGEST_LIBRARY = 256 << 20, LARGEST_DATA = 64 << 20, MOST_PARAMS = 1024 };
static const double TRIAL_SECONDS = 3;

// A linker writes the section table last, and the loader does not notice that it is missing.
static bool is_cut_short(const Text *bytes) {
    Elf64_Ehdr header;
    if (bytes->length < sizeof header) return true;
    memcpy(&header, bytes->data, sizeof header);
    return !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_ident[EI_CLASS] == ELFCLASS64 &&
           header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize > bytes->length;
}

static bool read_info(Plugin *plugin, const motes_plugin_info *given, Error *error) {
    if (!given) return fail(error, "it is not a motes plugin: it has no symbol motes_plugin");
    if (given->abi_version > MOTES_ABI_VERSION)
        return fail(error,
                    "it is for plugin ABI version %u, which is newer than this motes (version %d); "
                    "rebuild it or upgrade motes",
                    given->abi_version, MOTES_ABI_VERSION);
    if (!given->abi_version || given->size < offsetof(motes_plugin_info, count))
        return fail(error,
                    "its motes_plugin has no ABI version or size; write it with MOTES_PLUGIN(...)");
    motes_plugin_info *info = memcpy(&plugin->info, given, MIN(given->size, sizeof *given));
    if (!info->shader_file == !info->shader_source)
        return fail(error, "a plugin gives either .shader_file or .shader_source");
    if (info->data_size > LARGEST_DATA || info->param_count > MOST_PARAMS)
        return fail(error, "the limits are a data block of %d MiB and %d parameters",
                    LARGEST_DATA >> 20, MOST_PARAMS);
    for (size_t i = 0; info->params && i < info->param_count; i++) {
        motes_param param = {0};
        memcpy(&param, (const char *)info->params + i * info->param_size,
               MIN(info->param_size, sizeof param));
        if (param.name) array_push(&plugin->params, param);
    }
    return true;
}

static bool open_copy(Plugin *plugin, const char *copy, Error *error) {
    plugin_threads_adopt(true);
    plugin->handle = dlopen(copy, RTLD_NOW | RTLD_LOCAL);
    plugin_threads_adopt(false);
    if (plugin->handle) return read_info(plugin, dlsym(plugin->handle, "motes_plugin"), error);
    const char *reason = dlerror();
    return fail(error, "it is not a plugin that can be loaded: %s",
                string_starts(reason, copy) ? reason + strlen(copy) + 2 : reason);
}

// Threads such as OpenMP's outlive the hook that started them, and need their code to stay.
static void unload(const Plugin *plugin) {
    if (plugin->handle && !plugin_threads_remain()) dlclose(plugin->handle);
}

// Follows every pointer that the host will, so that a wild one faults in the trial.
static void touch_strings(const Plugin *plugin) {
    const motes_plugin_info *info = &plugin->info;
    const char *strings[] = {info->name,        info->description,   info->help,
                             info->shader_file, info->shader_source, info->settings};
    volatile size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(strings); i++) total += strings[i] ? strlen(strings[i]) : 0;
    array_each (param, &plugin->params) {
        const char *cells[] = {param->name, param->value, param->range, param->help, param->group};
        for (size_t i = 0; i < COUNT_OF(cells); i++) total += cells[i] ? strlen(cells[i]) : 0;
    }
    (void)total;
}

// Ahead of the exit handlers that a child inherits, such as the driver's, which would take down
// what it shares with its parent.
static void leave_at_once(void) {
    _exit(EXIT_FAILURE);
}

// Loads and unloads it in a child process, where it can do no harm.
static bool survives_trial(const char *copy, Error *error) {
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
        Plugin trial = {0};
        if (open_copy(&trial, copy, error)) touch_strings(&trial);
        unload(&trial);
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
static bool is_safe_to_load(const Plugin *plugin, const char *path, const char *copy,
                            Error *error) {
    if (!locate_is_bundled_plugin(path)) return survives_trial(copy, error);
    static uint64_t passed[64];
    uint64_t *place = &passed[plugin->content % COUNT_OF(passed)];
    if (*place != plugin->content && !survives_trial(copy, error)) return false;
    *place = plugin->content;
    return true;
}

// The loader keeps a file mapped and knows it by name, so each load gets a copy and a name of its
// own.
static bool load_bytes(Plugin *plugin, const char *path, const Text *bytes, Error *error) {
    if (is_cut_short(bytes)) return fail(error, "it is not a plugin, or is only half written");
    const char *folder = getenv("TMPDIR");
    char *copy = string_format("%s/motes-plugin-XXXXXX", folder && *folder ? folder : "/tmp");
    int descriptor = mkostemp(copy, O_CLOEXEC);
    bool ok =
        descriptor >= 0 && write(descriptor, bytes->data, bytes->length) == (ssize_t)bytes->length;
    if (!ok)
        fail(error, "cannot copy it to %s: %s; set TMPDIR to another folder", copy,
             strerror(errno));
    if (descriptor >= 0) close(descriptor);
    ok = ok && is_safe_to_load(plugin, path, copy, error) && open_copy(plugin, copy, error);
    if (descriptor >= 0) unlink(copy);
    free(copy);
    return ok;
}

Plugin *plugin_load(const char *path, Plugin *loaded, Watch *watch, Error *error) {
    Text bytes = {0};
    Plugin *plugin = NULL;
    if (watch_read(watch, path, LARGEST_LIBRARY, &bytes, error)) {
        uint64_t content = XXH3_64bits(bytes.data, bytes.length);
        if (loaded && loaded->content == content) {
            plugin = plugin_share(loaded);
        } else {
            plugin = memory_copy(&(Plugin){.references = 1, .content = content}, sizeof *plugin);
            if (!load_bytes(plugin, path, &bytes, error)) {
                error_locate(error, path, 0);
                plugin_release(plugin);
                plugin = NULL;
            }
        }
    }
    text_free(&bytes);
    return plugin;
}

Plugin *plugin_share(Plugin *plugin) {
    if (plugin) plugin->references++;
    return plugin;
}

void plugin_release(Plugin *plugin) {
    if (!plugin || --plugin->references) return;
    unload(plugin);
    array_free(&plugin->params);
    free(plugin);
}

// A build tree holds a link to the source, and it is the source that people edit.
char *plugin_shader_path(const Plugin *plugin, const char *path) {
    if (!plugin->info.shader_file) return NULL;
    char *library = path_real(path), *link = path_beside(library, plugin->info.shader_file);
    char *file = path_real(link);
    free(link);
    free(library);
    return file;
}
