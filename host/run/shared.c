#include "run/shared.h"

#include "behaviour/locate.h"
#include "lib/path.h"
#include "run/scene.h"

#include <SDL.h>

// The window is opened before anything can run in it, so its keys are read ahead of the rest.
// Mistakes are left for layer_open to report. Returns whether the scene or a flag gives its size.
static bool read_window_keys(const Shared *shared, const char *target, Settings *settings) {
    Error ignored = {0};
    Scene scene = {0};
    if (target && path_has_extension(target, ".ini")) scene_read_target(&scene, target, &ignored);
    const Pairs *lists[] = {&shared->config, &scene.keys, &shared->flags};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        array_each (key, lists[i])
            if (settings_traits(key->name) & SETTING_OF_WINDOW)
                settings_choose(settings, key->name, key->value, &ignored);
    bool has_size = pairs_get(&scene.keys, SETTING(window.size)) ||
                    pairs_get(&shared->flags, SETTING(window.size));
    scene_free(&scene);
    return has_size;
}

// A size that somebody has asked for is in pixels. The default grows with the desktop's scale.
static void adopt_window_size(const Gpu *gpu, Settings *settings) {
    int width = 0, height = 0;
    SDL_GL_GetDrawableSize(gpu->window, &width, &height);
    char *size = string_format("%dx%d", width, height);
    settings_choose(settings, SETTING(window.size), size, &(Error){0});
    free(size);
}

bool shared_open(Shared *shared, GpuOptions options, const char *target, const Pairs *flags,
                 Messages *messages, Error *error) {
    *shared = (Shared){.messages = messages};
    if (flags) shared->flags = pairs_copy(flags);
    if (!scene_read_config(&shared->config, error)) return false;

    Settings settings = settings_create();
    bool has_size = read_window_keys(shared, target, &settings);
    options.width = (int)settings.window.size[0];
    options.height = (int)settings.window.size[1];
    char *shaders = locate_data("shaders");
    shared->device = device_create(&options, shaders, error);
    free(shaders);
    if (shared->device && !options.headless && !has_size)
        adopt_window_size(shared->device->gpu, &settings);
    shared->window_keys = pairs_copy(&settings.named.ranks[RANK_CHOSEN]);
    shared_follow(shared, &settings);
    settings_free(&settings);
    return shared->device;
}

void shared_close(Shared *shared) {
    device_destroy(shared->device);
    pairs_free(&shared->config);
    pairs_free(&shared->flags);
    pairs_free(&shared->window_keys);
    shared_forget_code(shared);
    *shared = (Shared){0};
}

void shared_follow(Shared *shared, const Settings *settings) {
    shared->camera = settings->camera;
    shared->speed = settings->simulation.speed;
    shared->window = settings->window;
}

static ReplayedCode *find_code(const Shared *shared, const char *name) {
    array_each (item, &shared->replayed_code)
        if (string_is(item->name, name)) return item;
    return NULL;
}

void shared_replay_code(Shared *shared, const char *name, Pairs code) {
    ReplayedCode *item = find_code(shared, name);
    if (!item) {
        array_push(&shared->replayed_code, (ReplayedCode){string_copy(name), code});
        return;
    }
    pairs_free(&item->code);
    item->code = code;
}

const Pairs *shared_replayed_code(const Shared *shared, const char *path) {
    char *name = path_stem(path);
    const ReplayedCode *item = find_code(shared, name);
    free(name);
    return item ? &item->code : NULL;
}

void shared_forget_code(Shared *shared) {
    array_each (item, &shared->replayed_code) {
        free(item->name);
        pairs_free(&item->code);
    }
    array_free(&shared->replayed_code);
}
