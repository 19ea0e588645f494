#include "run/saved_scene.h"

#include "formats/rows.h"
#include "lib/path.h"
#include "run/layer_keys.h"
#include "run/layers.h"
#include "run/scene_file.h"
#include "run/setup.h"
#include "run/sizes.h"
#include "run/snapshot.h"
#include "step/resources.h"

#include <string.h>

static void add_value(Pairs *keys, const char *name, Slice slice) {
    Text text = {0};
    slice_format(slice, slice.param->settled, &text);
    pairs_set(keys, name, text.data);
    text_free(&text);
}

static void add_path(Pairs *keys, const char *name, const char *from, const char *file) {
    char *relative = path_relative(from, file);
    pairs_set(keys, name, relative);
    free(relative);
}

// A setting is saved if the user or the running scene gave it, or if it is not the behaviour's own,
// as when a config file or a snapshot gave it.
static void add_settings(Pairs *keys, const Behaviour *behaviour, const Setup *setup,
                         bool is_main) {
    const Params *named = &setup->settings.named;
    Settings defaults = settings_create();
    settings_suggest_behaviour(&defaults, behaviour, &(Error){0});
    array_each (param, &named->list) {
        if (!(settings_traits(param->name) & (SETTING_SAVED | SETTING_SAVED_IF_GIVEN))) continue;
        if (!is_main && layers_share_setting(param->name)) continue;
        bool differs = memcmp(param->settled, params_values(&defaults.named, param->name),
                              param_size(param) * sizeof(double)) != 0;
        if (differs || params_in_rank(named, RANK_CHOSEN, param) ||
            scene_line_of(&setup->scene, param->name))
            add_value(keys, param->name, slice_whole(param));
    }
    settings_free(&defaults);
}

static void add_numbers(Pairs *keys, const char *name, Slice slice, const char *chosen) {
    // A short list leaves the rest of an array alone.
    double *numbers = memory_new(slice.count * sizeof *numbers);
    bool fits = slice_parse(slice, chosen, true, numbers, &slice.count, &(Error){0});
    free(numbers);
    if (!fits) return;
    Param *param = slice.param;
    uint32_t whole = strchr(name, '[') ? param_part_size(param) : param_item_size(param);
    slice.count = DIVIDE_UP(slice.count, whole) * whole;
    if (strchr(name, '[') || !param_parts(param) || param->type.width == 1) {
        add_value(keys, name, slice);
        return;
    }
    // A line for each vector of an array, or column of a matrix, is easier to read and to edit.
    uint32_t size = param_part_size(param);
    for (uint32_t item = 0; item < slice.count / size; item++) {
        char *item_name = string_format("%s[%u]", name, item);
        add_value(keys, item_name, (Slice){param, item * size, size});
        free(item_name);
    }
}

// Adds the choices that have been made for a parameter or for its items.
static void add_parameter(Pairs *keys, const char *from, const Params *params, const Param *param) {
    array_each (choice, &params->ranks[RANK_CHOSEN]) {
        Slice slice;
        if (!params_slice(params, choice->name, &slice, &(Error){0}) || slice.param != param)
            continue;
        char *name = string_format("parameters.%s", choice->name);
        if (param->form == FORM_TEXT)
            pairs_set(keys, name, param->text);
        else if (param->form != FORM_FILE)
            add_numbers(keys, name, slice, choice->value);
        else if (*param->text)
            add_path(keys, name, from, param->text);
        else
            pairs_set(keys, name, "none");
        free(name);
    }
}

// A store's rows, less the components that hold no value.
typedef struct {
    Store *store;
    uint32_t
        words[LAYOUT_MAX_WORDS]; // For each word that is left, where it is in the store's rows.
} GivenRows;

static bool read_given(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    (void)error;
    const GivenRows *given = rows->context;
    size_t width = given->store->layout.words;
    uint32_t batch = MIN(rows_batch(&given->store->layout), count);
    Word *whole = memory_new(sizeof(Word) * width * batch);
    for (uint32_t row = 0; row < count; row++) {
        if (row % batch == 0) store_read(given->store, first + row, MIN(batch, count - row), whole);
        for (uint32_t word = 0; word < rows->layout.words; word++)
            *out++ = whole[row % batch * width + given->words[word]];
    }
    free(whole);
    return true;
}

// Each component is a column of its own, since files may have given only some of a vector's.
static bool save_loaded(const Resource *loaded, const char *path, Error *error) {
    GivenRows given = {loaded->store};
    Rows rows = {.count = loaded->store->count, .read = read_given, .context = &given};
    const Layout *layout = &loaded->store->layout;
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++)
        for (uint32_t c = 0; c < field->type.width; c++) {
            if (field->absent >> c & 1) continue;
            const Field *column = layout_add(&rows.layout, field_component_name(field, c).text,
                                             (Type){field->type.scalar, 1});
            if (!column) return fail_at(error, path, 0, "the grid has too many components");
            for (uint32_t word = 0; word < type_words(column->type); word++)
                given.words[column->offset + word] = field_word(field, c) + word;
        }
    TableShape shape = {0};
    if (!table_shape_of(loaded, &shape)) return points_save(path, &rows, error);
    return cells_save(path, (Cells){&rows, shape.size, shape.box}, error);
}

// Names the file of the loaded points or cells. If no one file holds them, as when they came from
// Python or from a snapshot, they go in one that is named after the scene and the resource.
static bool add_loaded(Pairs *keys, const char *key, const char *from, const char *stem,
                       const Resource *loaded, const char *file, Error *error) {
    if (file && path_is_file(file)) {
        add_path(keys, key, from, file);
        return true;
    }
    char *own_file = string_format("%s.%s.npy", stem, loaded->name);
    bool ok = save_loaded(loaded, own_file, error);
    add_path(keys, key, from, own_file);
    free(own_file);
    return ok;
}

// Whether the table will have the shape of its loaded cells when the scene is opened. Files of
// cells say too little of their shape to be resampled, and can be loaded only if so.
static bool opens_with_same_shape(const World *world, const Table *table, const Resource *loaded) {
    const Resource *points = state_find(&world->state, RESOURCE_POINTS);
    bool count_returns = points && points->store->count != world->asked_count;
    TableShape shape;
    return !count_returns && !sizes_move(world->behaviour, table->spec) &&
           table_shape_of(loaded, &shape) && table_shape_equal(&shape, &table->shape);
}

// Writes the cells with their shape, as the one chunk of a .motes file.
static bool add_shaped_cells(Pairs *keys, const char *key, const char *from, const char *stem,
                             const Resource *loaded, Error *error) {
    char *own_file = string_format("%s.%s.motes", stem, loaded->name);
    Chunk chunk = {loaded->name, loaded->facts, .rows = store_rows(loaded->store)};
    bool ok = snapshot_save(own_file, &(Snapshot){.chunks = {&chunk, 1}}, error);
    add_path(keys, key, from, own_file);
    free(own_file);
    return ok;
}

// The names of new files start with `stem`.
static bool add_starting_files(Pairs *keys, const char *from, const char *stem, const World *world,
                               const Setup *setup, Error *error) {
    const char *snapshot = pairs_get(&setup->scene.keys, KEY_LOAD);
    if (setup->points_file || setup->scene.files_are_unused) snapshot = NULL;
    const Resource *points = state_find(&world->state, RESOURCE_POINTS);
    bool ok = true;
    if (snapshot)
        add_path(keys, KEY_LOAD, from, snapshot);
    else if (points)
        ok = add_loaded(keys, KEY_LOAD, from, stem, points, setup->points_file, error);
    if (setup->points_file && setup->points_columns && path_is_file(setup->points_file))
        pairs_set(keys, KEY_COLUMNS, setup->points_columns);
    array_each (table, &world->tables) {
        const char *name = table->name, *file = pairs_get(&setup->grid_files, name);
        const Resource *cells = resource_loaded_cells(&world->state, name);
        bool is_in_snapshot = snapshot && !file;
        if (!ok || !cells || is_in_snapshot) continue;
        char *key = string_format(KEY_GRIDS "%s", name);
        if (opens_with_same_shape(world, table, cells))
            ok = add_loaded(keys, key, from, stem, cells, file, error);
        else
            ok = add_shaped_cells(keys, key, from, stem, cells, error);
        free(key);
    }
    return ok;
}

static bool add_run(Pairs *keys, const Layer *layer, const char *path, bool is_main, Error *error) {
    const Behaviour *behaviour = layer->world->behaviour;
    const Setup *setup = &layer->setup;
    add_settings(keys, behaviour, setup, is_main);
    array_each (param, &behaviour->params.list)
        add_parameter(keys, path, &behaviour->params, param);
    setup_each (part, describe)
        (*part)->describe((Values){&behaviour->params, &setup->settings}, path, keys);
    char *stem = is_main ? string_copy(path) : string_format("%s.%s", path, layer->name);
    bool ok = add_starting_files(keys, path, stem, layer->world, setup, error);
    free(stem);
    return ok;
}

static bool add_layer(Pairs *keys, const Layer *layer, const char *path, Error *error) {
    array_push(keys, (Pair){string_format(KEY_LAYERS "%s", layer->name),
                            scene_name_behaviour(path, layer->world->behaviour)});
    Pairs own = {0};
    bool ok = add_run(&own, layer, path, false, error);
    array_each (key, &own)
        array_push(keys,
                   (Pair){string_format("%s/%s", layer->name, key->name), string_copy(key->value)});
    pairs_free(&own);
    return ok;
}

bool saved_scene_write(const Layer *layer, const char *path, Error *error) {
    Pairs keys = {0};
    array_push(&keys, (Pair){string_copy(KEY_BEHAVIOUR),
                             scene_name_behaviour(path, layer->world->behaviour)});
    bool ok = add_run(&keys, layer, path, true, error);
    array_each (other, &layer->setup.layers) ok = ok && add_layer(&keys, *other, path, error);
    ok = ok && scene_file_save(path, &keys, error);
    pairs_free(&keys);
    return ok;
}
