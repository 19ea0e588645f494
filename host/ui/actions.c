#include "ui/actions.h"

#include "base/new_file.h"
#include "behaviour/locate.h"
#include "formats/formats.h"
#include "lib/path.h"
#include "run/layer.h"

#include <string.h>
#include <sys/stat.h>

static bool has_file(const Pairs *behaviours, const char *path) {
    array_each (pair, behaviours)
        if (path_is_same(pair->value, path)) return true;
    return false;
}

Pairs actions_first_behaviours(void) {
    char *own = locate_user_config("order.txt"), *bundled = locate_data("config/order.txt");
    Text text = {0};
    file_read(own && path_is_file(own) ? own : bundled, 1 << 16, &text, &(Error){0});
    Pairs names = {0};
    const char *heading = "Behaviours";
    for (char *rest = text.data; rest;) {
        char *line = string_trim(strsep(&rest, "\n"));
        if (*line == '[') {
            line[strcspn(line, "]")] = '\0';
            heading = line + 1;
        } else if (*line && *line != '#') {
            pairs_set(&names, line, heading);
        }
    }
    text_free(&text);
    free(bundled);
    free(own);
    return names;
}

Pairs actions_behaviours(const View *view) {
    Pairs all = {0}, installed = locate_behaviours();
    Pairs first = actions_first_behaviours();
    array_each (listed, &first) {
        const char *path = pairs_get(&installed, listed->name);
        if (path) pairs_set(&all, listed->name, path);
    }
    pairs_free(&first);
    static const char *const kinds[] = {".so", ".comp"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        array_each (pair, &installed)
            if (path_has_extension(pair->value, kinds[i]) && !pairs_get(&all, pair->name))
                pairs_set(&all, pair->name, pair->value);
    array_each (path, &view->opened)
        if (path_is_file(*path) && !has_file(&all, *path)) pairs_set(&all, *path, *path);
    pairs_free(&installed);
    return all;
}

void action_use(const char *name, bool keep, CommandQueue *queue) {
    queue_command(queue, keep ? "use" : "switch", name, keep ? "keep" : NULL);
}

void action_toggle_pause(const View *view, CommandQueue *queue) {
    queue_command(queue, view->paused ? "resume" : "pause");
}

void action_step(CommandQueue *queue) {
    queue_command(queue, "pause");
    queue_command(queue, "step");
}

static char *unused_name(const char *extension) {
    for (int number = 1;; number++) {
        char *path = string_format("motes-%04d%s", number, extension);
        if (lstat(path, &(struct stat){0}) != 0) return path;
        free(path);
    }
}

void action_screenshot(CommandQueue *queue) {
    char *path = unused_name(".png");
    queue_command(queue, "in", MAIN_LAYER, "save", path); // That picture has all the layers.
    queue_notice(queue, "saved %s", path);
    free(path);
}

void action_toggle_video(const View *view, CommandQueue *queue) {
    char *path = unused_name(".mp4");
    queue_command(queue, "record", view->makes_video ? "stop" : path);
    if (view->makes_video)
        queue_notice(queue, "the recording is saved");
    else
        queue_notice(queue, "recording to %s", path);
    free(path);
}

bool actions_suits_parameter(const Param *param, const char *path) {
    static const char *const runnable[] = {".comp", ".so", ".ini", ".motes"};
    if (param->form != FORM_FILE || !path_is_file(path)) return false;
    if (!param->texture) return true; // A hook reads it, so it may be of any kind.
    if (param->texture->target == GL_TEXTURE_3D) return formats_find(JOB_LOAD_MESH, path);
    for (size_t i = 0; i < COUNT_OF(runnable); i++)
        if (path_has_extension(path, runnable[i])) return false;
    return !formats_find(JOB_LOAD_POINTS, path);
}

void action_open(const View *view, const char *path, CommandQueue *queue) {
    const Format *points = formats_find(JOB_LOAD_POINTS, path);
    // What is most often points is taken as a surface only if it is dropped on a parameter.
    bool is_most_often_points = points && points->info.open_points;
    if (view->params && !is_most_often_points) {
        array_each (param, &view->params->list) {
            if (!param->texture || !actions_suits_parameter(param, path)) continue;
            queue_command(queue, "set", param->name, path);
            return;
        }
    }
    if (points && view->name && !view->settings->simulation.fit) {
        queue_command(queue, "set", SETTING(simulation.fit), "true");
        const char *back[] = {"set", SETTING(simulation.fit), "false"};
        for (size_t i = 0; i < COUNT_OF(back); i++) strings_add(&queue->on_failure, back[i]);
    }
    queue_command(queue, points ? "load" : "use", path);
}

char *actions_preset_path(const View *view, const char *name) {
    if (!*name || strchr(name, '/')) return NULL;
    char *stem = path_stem(view->path), *file = string_format("scenes/%s-%s.ini", stem, name);
    char *path = locate_user_config(file);
    free(file);
    free(stem);
    return path;
}

void action_save_preset(const View *view, const char *name, CommandQueue *queue) {
    char *path = actions_preset_path(view, name);
    if (!path) {
        fail(&queue->error, "a preset needs a name with no slash, and a home folder to go in");
    } else if (file_make_folders(path, &queue->error)) {
        queue_command(queue, "save", path);
        queue_notice(queue, "saved %s", path);
    }
    free(path);
}
