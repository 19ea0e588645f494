// The commands that change something.
#include "base/interrupt.h"
#include "control/core_commands.h"
#include "control/other_layers.h"
#include "lib/number.h"
#include "lib/path.h"
#include "run/change.h"
#include "run/open.h"
#include "run/own_copy.h"
#include "run/presets.h"
#include "run/switching.h"
#include "run/updates.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

bool command_step(const Call *call) {
    Messages *messages = call->layer->messages;
    uint64_t printed = messages->print_count;
    double steps = 1;
    if (call->count && !call_number(call, 0, 1e15, &steps)) return false;
    // The single-step key must not end the progress of a run with --steps.
    Progress *progress = &call->session->progress;
    bool own_progress = !progress->total;
    if (own_progress) *progress = progress_begin((uint64_t)steps, messages->stream);
    const Outputs *outputs = &call->session->outputs;
    size_t losses = outputs->losses;
    bool ok = session_advance(call->session, (uint64_t)steps, true, call->error);
    if (outputs->losses != losses) {
        error_merge(call->error, &outputs->failure);
        ok = false;
    }
    if (own_progress) progress_end(progress);
    if (ok && interrupted) return session_fail_interrupted(call->session, call->error);
    reply_number(call->reply, "step", (double)call->layer->world->clock->step);
    reply_prints(call->reply, messages, printed);
    return ok;
}

bool command_pause(const Call *call) {
    call->layer->shared->paused = true;
    return true;
}

bool command_resume(const Call *call) {
    call->layer->shared->paused = false;
    if (!layer_is_main(call->layer)) call->layer->fault.count = 0;
    return true;
}

bool command_quit(const Call *call) {
    call->session->quit = true;
    return true;
}

bool command_reset(const Call *call) {
    return layer_reset(call->layer, !call->is_for_one, call->error);
}

bool command_rewind(const Call *call) {
    double steps = -1;
    if (call->count && !call_number(call, 0, 1e15, &steps)) return false;
    double time = call->layer->world->clock->time;
    if (!layer_rewind(call->layer, steps, call->error)) return false;
    if (!call->is_for_one) {
        layer_rewind_others(call->layer, time - call->layer->world->clock->time);
        other_layers_catch_up(call->session);
    }
    reply_number(call->reply, "step", (double)call->layer->world->clock->step);
    return true;
}

static bool undo_or_redo(const Call *call, bool redo) {
    if (!layer_undo(call->layer, redo, call->error)) return false;
    reply_number(call->reply, "step", (double)call->layer->world->clock->step);
    return true;
}

bool command_undo(const Call *call) {
    return undo_or_redo(call, false);
}

bool command_redo(const Call *call) {
    return undo_or_redo(call, true);
}

static bool send_event(Layer *layer, Hook hook, const void *event, Error *error) {
    layer->world->changes++;
    if (world_call_hook(layer->world, hook, (HookCall){.argument = event}, error)) return true;
    return layer_fault(layer, error);
}

static bool send_key(const Call *call, const char *name) {
    return send_event(call->layer, HOOK_KEY, &(motes_key_event){sizeof(motes_key_event), name},
                      call->error);
}

// Controllers send true as a button goes down, and false as it comes up.
static bool set_button(const Call *call, const Param *button, const char *value) {
    double is_down = 0;
    Slice slice = slice_whole((Param *)button);
    if (value && !slice_parse(slice, value, false, &is_down, &(uint32_t){0}, call->error))
        return false;
    return is_down == 0 || send_key(call, button->name);
}

// With no value, it is `unset`.
bool command_set(const Call *call) {
    const char *name = call->words[0], *value = call->count > 1 ? call->words[1] : NULL;
    bool is_load = !strcasecmp(name, KEY_LOAD);
    if (is_load || !strcasecmp(name, KEY_BEHAVIOUR)) {
        if (!value) return fail(call->error, "%s cannot be unset; choose another with `use`", name);
        return layer_open(call->layer,
                          is_load ? &(Request){.load = value} : &(Request){.target = value},
                          call->error);
    }
    const World *world = call->layer->world;
    const Param *button = world ? params_find_button(&world->behaviour->params, name) : NULL;
    if (button) return set_button(call, button, value);
    if (!settings_check_section(world ? world->behaviour : NULL, name, call->error)) return false;
    return layer_set(call->layer, name, value, call->error);
}

bool command_use(const Call *call) {
    Request request = {.target = call->words[0]};
    for (size_t i = 1; i < call->count; i++) {
        if (!strcasecmp(call->words[i], "keep"))
            request.keep = true;
        else if (!strcasecmp(call->words[i], "preset"))
            request.is_preset = true;
        else
            return fail(call->error, "only `keep` or `preset` may follow the target; put a name "
                                     "with spaces in double quotes");
    }
    switching_cancel(&call->layer->switching);
    return layer_open(call->layer, &request, call->error);
}

// This becomes a `use` of the preset's file, since the numbers change as presets are added.
bool command_preset(const Call *call) {
    const Behaviour *behaviour = call->layer->world->behaviour;
    Strings presets = presets_list(behaviour->path, behaviour->shader->source.files.items[0].path);
    char *name = path_stem(behaviour->path);
    const char *path = presets_choose(&presets, name, call->words[0]);
    const char *words[] = {"use", path, "keep", "preset"};
    Strings line = {(char **)words, COUNT_OF(words)};
    bool ok = path ? command_run_in(call->session, call->layer, &line, NULL, call->error)
                   : fail(call->error, "%s has no preset '%.100s'; numbers count from 0", name,
                          call->words[0]);
    free(name);
    strings_free(&presets);
    return ok;
}

bool command_count(const Call *call) {
    return layer_set(call->layer, SETTING(simulation.count), call->words[0], call->error);
}

bool command_reload(const Call *call) {
    return session_reload(call->session, call->layer, call->error);
}

bool command_copy(const Call *call) {
    char *path = own_copy_write(call->layer->world->behaviour, call->error);
    bool ok = path && session_move(call->session, call->layer, path, call->error);
    if (ok) {
        messages_notice(call->layer->messages, "this is now your own copy, %s", path);
        reply_string(call->reply, "path", path);
    }
    free(path);
    return ok;
}

bool command_pointer(const Call *call) {
    motes_pointer_event event = {.size = sizeof event};
    if (!call_floats(call, 3, event.position)) return false;
    bool down = false;
    for (size_t i = 3; i < call->count; i++) {
        const char *word = call->words[i];
        if (!strcasecmp(word, "down"))
            down = true;
        else if (!strcasecmp(word, "shift"))
            event.modifiers |= MOTES_SHIFT;
        else if (!strcasecmp(word, "alt"))
            event.modifiers |= MOTES_ALT;
        else if (strcasecmp(word, "up") != 0)
            return fail(call->error, "'%.100s' is not down, shift or alt", word);
    }
    const Shared *shared = call->layer->shared;
    Pointer before = shared->pointer, after = {.is_down = down};
    event.action = MOTES_POINTER_MOVE;
    if (down != before.is_down) event.action = down ? MOTES_POINTER_PRESS : MOTES_POINTER_RELEASE;
    memcpy(event.eye, shared->camera.position, sizeof event.eye);
    memcpy(after.position, event.position, sizeof event.position);
    Layer *main = call->session->layer;
    layer_point(main, after);
    if (!send_event(call->layer, HOOK_POINTER, &event, call->error)) {
        layer_point(main, before);
        return false;
    }
    array_each (other, &call->layer->setup.layers)
        if (!call->is_for_one) send_event(*other, HOOK_POINTER, &event, &(Error){0});
    return true;
}

bool command_key(const Call *call) {
    const Param *button =
        params_find_button(&call->layer->world->behaviour->params, call->words[0]);
    if (button) return send_key(call, button->name);
    for (char *c = call->words[0]; *c; c++) *c = (char)tolower((unsigned char)*c);
    return send_key(call, call->words[0]);
}

// Most often a word that is no table is the rest of a file's name.
static bool check_table(const Call *call, const char *name) {
    const World *world = call->layer->world;
    if (!name || (world && world->tables.count)) return true;
    return fail(call->error, "there is no grid '%.100s'; put a name with spaces in double quotes",
                name);
}

bool command_save(const Call *call) {
    const char *table = call->count > 1 ? call->words[1] : NULL;
    if (!check_table(call, table)) return false;
    return outputs_save(call->session, call->layer, call->words[0], table, call->error);
}

bool command_load(const Call *call) {
    static const char option[] = "columns=";
    const char *path = call->words[0], *into = NULL, *columns = NULL;
    for (char **word = call->words + 1; word < call->words + call->count; word++) {
        if (!strncasecmp(*word, option, strlen(option)))
            columns = *word + strlen(option);
        else if (into)
            return fail(call->error,
                        "'%.100s' is a word too many; put a name with spaces in double quotes",
                        *word);
        else
            into = *word;
    }
    if (!into)
        return layer_open(call->layer, &(Request){.load = path, .columns = columns}, call->error);
    const char *table = strcasecmp(into, "keep") != 0 ? into : NULL;
    if (!check_table(call, table)) return false;
    return layer_update(call->layer, path, table, columns, call->error);
}

static bool watch_particle(const Call *call, double id) {
    return layer_set(call->layer, SETTING(simulation.watch), number_double(id).text, call->error);
}

bool command_watch(const Call *call) {
    double id = -1;
    bool off = !strcasecmp(call->words[0], "off") || !strcasecmp(call->words[0], "none");
    const World *world = call->layer->world;
    uint32_t ids = world->particles->count;
    array_each (table, &world->tables) ids = MAX(ids, table->store->count);
    if (!off && !call_number(call, 0, ids - 1.0, &id)) return false;
    return watch_particle(call, id);
}

bool command_pick(const Call *call) {
    float at[4] = {0};
    uint32_t id = 0;
    if (call->count == 3) return fail(call->error, "give both the width and the height");
    if (!call_floats(call, call->count, at) ||
        !pictures_pick(call->layer, at, (uint32_t)CLAMP(at[2], 0, 65536),
                       (uint32_t)CLAMP(at[3], 0, 65536), &id, call->error))
        return false;
    reply_number(call->reply, "id", id == UINT32_MAX ? (double)NAN : id);
    return watch_particle(call, id == UINT32_MAX ? -1.0 : id);
}

static char *format_point(const float point[3]) {
    return string_format("%.9g, %.9g, %.9g", point[0], point[1], point[2]);
}

// Moves the position and the target, or neither.
static bool move_camera(Layer *layer, const Camera *camera, Error *error) {
    char *position = format_point(camera->position), *target = format_point(camera->target);
    Settings trial = settings_create();
    bool ok = settings_choose(&trial, SETTING(camera.position), position, &(Error){0}) &&
              settings_choose(&trial, SETTING(camera.target), target, &(Error){0});
    settings_free(&trial);
    if (ok) {
        layer_set(layer, SETTING(camera.position), position, error);
        layer_set(layer, SETTING(camera.target), target, error);
    }
    free(position);
    free(target);
    return ok || fail(error, "the particles are spread too far for the camera");
}

bool command_frame(const Call *call) {
    Store *particles = call->layer->world->particles;
    Statistics box = statistics_of(particles, layout_find(&particles->layout, "position"));
    bool draws_more = pictures_bound(call->layer, box.min, box.max);
    if (!box.finite && !draws_more)
        return fail(call->error, "%s, so there is nothing to frame",
                    particles->count ? "no particle is finite and alive" : "no grid has a shade");
    pictures_place(call->layer, box.min);
    pictures_place(call->layer, box.max);
    Camera camera = call->layer->shared->camera;
    camera_frame(&camera, box.min, box.max, layer_aspect(call->layer));
    return move_camera(call->layer, &camera, call->error);
}
