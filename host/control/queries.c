// The commands whose point is their reply.
#include "base/interrupt.h"
#include "base/parts.h"
#include "control/core_commands.h"
#include "gpu/compiler.h"
#include "lib/clock.h"
#include "lib/number.h"
#include "render/dots.h"
#include "run/change.h"
#include "run/layers.h"
#include "state/living.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

bool command_get(const Call *call) {
    bool is_shared = layers_share_setting(call->words[0]);
    const Layer *layer = is_shared ? call->session->layer : call->layer;
    const Setup *setup = &layer->setup;
    const Behaviour *behaviour = call->layer->world->behaviour;
    const char *name = call->words[0];
    Slice slice;
    if (!strcasecmp(name, KEY_BEHAVIOUR)) {
        reply_string(call->reply, "value", behaviour->name);
    } else if (!strcasecmp(name, KEY_LOAD)) {
        reply_string(call->reply, "value", setup->points_file ? setup->points_file : "");
    } else if (settings_is_entry(name)) {
        char *value = layer_get_entry(layer, name, call->error);
        if (!value) return false;
        reply_string(call->reply, "value", value);
        free(value);
    } else {
        if (settings_is_left_out(name, NULL, call->error)) return false;
        if (!settings_check_section(behaviour, name, call->error)) return false;
        const Params *params = settings_route(&name) ? &setup->settings.named : &behaviour->params;
        if (!params_slice(params, name, &slice, call->error)) return false;
        reply_slice(call->reply, "value", slice);
    }
    return true;
}

// Gives each member of the struct its type as declared, such as "mat3[2]". The name of a member's
// last field holds the last index of each array.
static void describe_members(const Layout *layout, cJSON *members) {
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++) {
        char name[NAME_SIZE];
        string_put(name, strcspn(field->name, "[") + 1, field->name);
        if (field + 1 < layout->fields + layout->count && field_belongs_to(field + 1, name))
            continue;
        Text type = {0};
        text_add(&type, type_name_with_columns(field->type, field->columns));
        for (const char *index = strchr(field->name, '['), *next = NULL; index; index = next) {
            next = strchr(index + 1, '[');
            if (next || !field->columns)
                text_format(&type, "[%lu]", strtoul(index + 1, NULL, 10) + 1);
        }
        reply_string(members, name, type.data);
        text_free(&type);
    }
}

static void describe_table(const World *world, const Table *table, cJSON *tables) {
    cJSON *about = cJSON_AddObjectToObject(tables, table->name);
    reply_string(about, "type", table->spec->type->name->text);
    cJSON *size = cJSON_AddArrayToObject(about, "size");
    cJSON *box = cJSON_AddArrayToObject(about, "box");
    for (int axis = 0; axis < 3; axis++) {
        reply_number(size, NULL, table->shape.size[axis]);
        reply_number(box, NULL, strtod(number_float(table->shape.box[axis]).text, NULL));
    }
    world_describe(world, table, about);
    describe_members(&table->store->layout, cJSON_AddObjectToObject(about, "fields"));
}

static void describe_world(const World *world, cJSON *reply, cJSON *params, cJSON *fields) {
    const Behaviour *behaviour = world->behaviour;
    reply_string(reply, "behaviour", behaviour->name);
    reply_string(reply, "shader", behaviour->shader->source.files.items[0].path);
    array_each (param, &behaviour->params.list)
        reply_slice(params, param->name, slice_whole(param));
    if (world->particles->count) describe_members(&world->particles->layout, fields);
}

bool command_status(const Call *call) {
    const Layer *layer = call->layer;
    const World *world = layer->world;
    cJSON *reply = call->reply, *params = cJSON_CreateObject(), *fields = cJSON_CreateObject();
    if (world) {
        pictures_count_non_finite(layer, true);
        describe_world(world, reply, params, fields);
    } else {
        cJSON_AddNullToObject(reply, "behaviour");
    }
    reply_number(reply, "count", world ? world->particles->count : 0);
    Population population = world ? world_population(world) : (Population){0};
    reply_number(reply, "alive", population.alive);
    reply_number(reply, "dropped", (double)population.dropped);
    reply_number(reply, "step", world ? (double)world->clock->step : 0);
    reply_number(reply, "time", world ? world->clock->time : 0);
    reply_number(reply, "non_finite", layer->drawing->non_finite_count);
    cJSON_AddItemToObject(reply, "params", params);
    cJSON_AddItemToObject(reply, "fields", fields);
    cJSON *tables = cJSON_AddObjectToObject(reply, "grids");
    if (world)
        array_each (table, &world->tables) describe_table(world, table, tables);
    cJSON *history = cJSON_AddArrayToObject(reply, "history");
    array_each (moment, &layer->history.moments) reply_number(history, NULL, (double)moment->step);
    cJSON_AddBoolToObject(reply, "paused", layer->shared->paused);
    reply_number(reply, "reloads", layer->reloader.count);
    cJSON *layers = cJSON_AddArrayToObject(reply, "layers");
    reply_string(layers, NULL, MAIN_LAYER);
    array_each (other, &call->session->layer->setup.layers)
        reply_string(layers, NULL, (*other)->name);
    reply_problems(reply, "errors", layer->sources.errors, FILES_KINDS);
    reply_problems(reply, "faults", &layer->fault, 1);
    if (world) world_describe(world, NULL, reply);
    return true;
}

// Adds the field's components to the end of each figure's list.
static Statistics add_figures(cJSON *reply, const StateField *field) {
    Statistics stats = statistics_of(field->store, field->field);
    for (int i = 0; i < STATISTICS_FIGURES; i++) {
        cJSON *list = cJSON_GetObjectItem(reply, statistics_names[i]);
        if (!list) list = cJSON_AddArrayToObject(reply, statistics_names[i]);
        for (uint32_t c = 0; c < stats.width; c++)
            reply_number(list, NULL, statistics_figure(&stats, i)[c]);
    }
    return stats;
}

bool command_stats(const Call *call) {
    const State *state = &call->layer->world->state;
    const char *name = call->words[0];
    Statistics stats = {0};
    // A whole array or matrix is measured as each of its items in turn.
    StateFields fields = state_fields(state);
    array_each (field, &fields)
        if (string_starts(field->name, name) && field->name[strlen(name)] == '[')
            stats = add_figures(call->reply, field);
    array_free(&fields);
    if (!stats.width) {
        StateField found;
        if (!state_find_field(state, name, &found, call->error)) return false;
        stats = add_figures(call->reply, &found);
    }
    reply_number(call->reply, "count", stats.finite);
    reply_number(call->reply, "non_finite", stats.non_finite);
    return true;
}

// Adds a field's value to its member of the struct. Arrays and matrices are lists within lists.
static void add_value(cJSON *members, const Field *field, const Word *row) {
    Param param = {.type = field->type, .values = (double[4]){0}};
    for (uint32_t c = 0; c < field->type.width; c++) param.values[c] = field_value(field, row, c);
    const char *index = strchr(field->name, '[');
    if (!index) {
        reply_slice(members, field->name, slice_whole(&param));
        return;
    }
    char name[NAME_SIZE];
    string_put(name, (size_t)(index - field->name) + 1, field->name);
    cJSON *list = cJSON_GetObjectItemCaseSensitive(members, name);
    if (!list) list = cJSON_AddArrayToObject(members, name);
    for (const char *next = NULL; (next = strchr(index + 1, '[')); index = next) {
        int item = (int)strtol(index + 1, NULL, 10);
        if (item == cJSON_GetArraySize(list)) cJSON_AddItemToArray(list, cJSON_CreateArray());
        list = cJSON_GetArrayItem(list, item);
    }
    reply_slice(list, NULL, slice_whole(&param));
}

// The cell is given by its id, or by its index on each axis. A sum needs neither.
static bool read_cell(const Call *call, const Table *table, double *id) {
    const uint32_t *size = table->shape.size;
    if (call->count == 2) return call_number(call, 1, table->store->count - 1.0, id);
    if (call->count == 1 && table->store->count > 1)
        return fail(call->error, "say which cell: inspect %s I J K", table->name);
    for (int axis = (int)call->count - 2; axis >= 0; axis--) {
        double index = 0;
        if (!call_number(call, (size_t)axis + 1, size[axis] - 1.0, &index)) return false;
        *id = *id * size[axis] + index;
    }
    return true;
}

bool command_inspect(const Call *call) {
    const World *world = call->layer->world;
    Store *store = world->particles;
    double id = 0;
    if (call->count > 1 || !store->count ||
        (world->tables.count && isalpha((unsigned char)*call->words[0]))) {
        const Table *table = world_find_table(world, call->words[0], call->error);
        if (!table || !read_cell(call, table, &id)) return false;
        store = table->store;
        cJSON *cell = cJSON_AddArrayToObject(call->reply, "cell");
        for (uint32_t axis = 0, rest = (uint32_t)id; axis < 3; rest /= table->shape.size[axis++])
            reply_number(cell, NULL, rest % table->shape.size[axis]);
    } else if (!call_number(call, 0, store->count - 1.0, &id)) {
        return false;
    }
    Word words[LAYOUT_MAX_WORDS];
    store_read(store, (uint32_t)id, 1, words);
    reply_number(call->reply, "id", id);
    if (store->lives) cJSON_AddBoolToObject(call->reply, "alive", living_has(store, (uint32_t)id));
    cJSON *fields = cJSON_AddObjectToObject(call->reply, "fields");
    for (uint32_t i = 0; i < store->layout.count; i++)
        add_value(fields, &store->layout.fields[i], words);
    return true;
}

// What a save costs before any file: every particle comes to the CPU.
static void transfer(Store *store) {
    uint32_t batch = rows_batch(&store->layout);
    Word *words = memory_new((size_t)batch * store->layout.words * sizeof(Word));
    for (uint64_t first = 0; first < store->count; first += batch)
        store_read(store, (uint32_t)first, (uint32_t)MIN(batch, store->count - first), words);
    free(words);
}

// Unlike a window's, a picture that the GPU has no room for must not pause the run here.
static bool draw_to_time(const Call *call) {
    Pictures *pictures = &call->session->pictures;
    if (!pictures_reserve_window(pictures, call->layer, call->error)) return false;
    return pictures_draw_window(pictures, call->layer, 0, 0, call->error);
}

bool command_time(const Call *call) {
    // Scripts know the neighbour search as "grid".
    static const char *const works[] = {"grid", "step", "draw", "post"};
    Layer *layer = call->layer;
    Profile *profile = &layer->device->profile;
    const char *what = call->words[0];
    bool live = !strcasecmp(what, "live"), frames = live || !strcasecmp(what, "frame");
    bool transfers = !strcasecmp(what, "transfer");
    bool steps = frames || !strcasecmp(what, "step"), draws = frames || !strcasecmp(what, "draw");
    bool split = call->count > 2;
    double repeats = 0, totals[WORK_NONE] = {0};
    if (!steps && !draws && !transfers)
        return fail(call->error,
                    "time a step, a draw, a frame, a transfer or live frames, not '%.100s'", what);
    if (split && strcasecmp(call->words[2], "split") != 0)
        return fail(call->error, "only `split` may follow the number");
    if (!call_number(call, 1, 1e6, &repeats)) return false;
    if (live) dots_prepare_staging(layer->world);
    bool ok = true;
    glFinish();
    cJSON *times = cJSON_AddArrayToObject(call->reply, "milliseconds");
    for (int i = 0; ok && i < repeats && !interrupted; i++) {
        if (split) profile_begin(profile, layer->device->gpu);
        double start = clock_seconds(), shares[WORK_NONE] = {0};
        if (live) session_poll(call->session, false);
        if (transfers) transfer(layer->world->particles);
        if (steps) ok = session_advance(call->session, 1, false, call->error);
        if (ok && draws) ok = draw_to_time(call);
        profile_end(profile);
        glFinish();
        reply_number(times, NULL, round(1e7 * (clock_seconds() - start)) / 1e4);
        profile_collect(profile, shares);
        for (int work = 0; work < WORK_NONE; work++) totals[work] += shares[work];
    }
    for (int work = 0; split && work < WORK_NONE; work++)
        reply_number(call->reply, works[work], totals[work] / repeats);
    return ok && layer_check(layer, true, call->error);
}

bool command_resources(const Call *call) {
    const Gpu *gpu = call->layer->device->gpu;
    glFinish();
    reply_string(call->reply, "gpu", gpu->name);
    reply_string(call->reply, "driver", (const char *)glGetString(GL_VERSION));
    reply_number(call->reply, "context_milliseconds", 1e3 * gpu->seconds_to_create);
    reply_number(call->reply, "buffer_bytes", (double)buffer_total());
    reply_number(call->reply, "free_bytes", (double)gpu_free_memory(gpu));
    reply_number(call->reply, "gl_objects", gpu_object_count() - compiler_unused_objects());
    reply_number(call->reply, "most_blocks", program_most_blocks());
    reply_number(call->reply, "programs_started", (double)compiler_started_count());
    pictures_report(call->layer, call->reply);
    reply_number(call->reply, "gl_errors", gpu_error_count());
    cJSON *parts = cJSON_AddArrayToObject(call->reply, "parts");
    for (const char *const *name = part_names; *name; name++) reply_string(parts, NULL, *name);
    return true;
}
