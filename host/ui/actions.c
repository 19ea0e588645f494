#include "ui/actions.h"

#include "base/file.h"
#include "base/path.h"
#include "behaviour/locate.h"
#include "io/points.h"

#include <string.h>
#include <sys/stat.h>

Strings actions_behaviours(void) {
    Strings names = {0};
    Pairs installed = locate_behaviours();
    for (int bare = 0; bare < 2; bare++)
        array_each (pair, &installed)
            if (path_has_extension(pair->value, ".comp") == bare) strings_add(&names, pair->name);
    pairs_free(&installed);
    return names;
}

void action_use(const char *name, bool keep, Asks *asks) {
    ask_quoted(asks, "use", name, keep ? "keep" : "");
}

void action_toggle_pause(const View *view, Asks *asks) {
    ask(asks, view->paused ? "resume" : "pause");
}

void action_step(Asks *asks) {
    ask(asks, "pause");
    ask(asks, "step");
}

static char *unused_name(const char *extension) {
    for (int number = 1;; number++) {
        char *path = string_format("motes-%04d%s", number, extension);
        if (lstat(path, &(struct stat){0}) != 0) return path;
        free(path);
    }
}

void action_screenshot(Asks *asks) {
    char *path = unused_name(".png");
    ask(asks, "save %s", path);
    ask_notice(asks, "saved %s", path);
    free(path);
}

void action_toggle_recording(const View *view, Asks *asks) {
    char *path = unused_name(".mp4");
    ask(asks, "record %s", view->recording ? "stop" : path);
    if (view->recording)
        ask_notice(asks, "the recording is saved");
    else
        ask_notice(asks, "recording to %s", path);
    free(path);
}

void action_open(const View *view, const char *path, Asks *asks) {
    bool points = points_can_open(path);
    if (points && view->name && view_setting(view, "simulation.fit") == 0) {
        ask(asks, "set simulation.fit true");
        string_replace(&asks->undo, "set simulation.fit false");
    }
    ask_quoted(asks, points ? "load" : "use", path, "");
}

char *actions_preset_path(const View *view, const char *name) {
    if (!*name || strchr(name, '/')) return NULL;
    char *stem = path_stem(view->path), *file = string_format("scenes/%s-%s.ini", stem, name);
    char *path = locate_user_config(file);
    free(file);
    free(stem);
    return path;
}

void action_save_preset(const View *view, const char *name, Asks *asks) {
    char *path = actions_preset_path(view, name);
    if (!path) {
        fail(&asks->error, "a preset needs a name with no slash, and a home folder to go in");
    } else if (file_make_folders(path, &asks->error)) {
        ask_quoted(asks, "save", path, "");
        ask_notice(asks, "saved %s", path);
    }
    free(path);
}
