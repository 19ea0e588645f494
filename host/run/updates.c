#include "run/updates.h"

#include "formats/rows.h"
#include "run/loaded_points.h"
#include "run/patch.h"
#include "step/resources.h"

#include <stdio.h>

// A bit for each component of the field that `other` holds a value for.
static uint32_t components_in(const Layout *other, const Field *field) {
    const Field *found = other ? layout_find(other, field->name) : NULL;
    return found ? ~found->absent & ((1U << found->type.width) - 1) : 0;
}

// The fields of the table that the file or the earlier files give. `earlier` may be null.
static Layout loaded_layout(const Layout *table, const Layout *file, const Layout *earlier) {
    Layout layout = {0};
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        uint32_t all = (1U << field->type.width) - 1;
        uint32_t given = (components_in(file, field) | components_in(earlier, field)) & all;
        if (!given) continue;
        Field *added = layout_add(&layout, field->name, field->type);
        added->columns = field->columns;
        added->absent = all & ~given;
    }
    return layout;
}

// Plans for `reset` to return to the fields that the file has given the table, and to those of the
// files before it. `cells` are the table's, with the file's values in them.
static bool keep_loaded(Plan *plan, const Table *table, const Rows *cells, const Layout *file,
                        const char *path, Error *error) {
    const char *name = table->name;
    const Resource *resource = state_find(&plan->world.from, table->spec->resource);
    const Resource *earlier = resource_loaded_cells(&plan->world.from, name);
    Layout layout = loaded_layout(&cells->layout, file, earlier ? &earlier->store->layout : NULL);
    if (!layout.count) return true;
    Resource loaded = {.facts = pairs_copy(&resource->facts),
                       .store = store_describe(table->store->device, &layout, cells->count, false)};
    snprintf(loaded.name, sizeof loaded.name, RESOURCE_LOADED ".%s", name);
    Rows rows = *cells;
    bool ok = store_allocate(loaded.store, error) && store_load(loaded.store, &rows, error);

    // The fields of earlier files may have changed in the table since.
    Layout of_file = loaded_layout(&cells->layout, file, NULL);
    bool is_one_file = layout_equal(&layout, &of_file);
    TableShape before;
    if (ok && earlier && !is_one_file && table_shape_of(earlier, &before) &&
        table_shape_equal(&before, &table->shape)) {
        store_transfer(loaded.store, earlier->store, (Fit){0});
        for (Field *field = rows.layout.fields; field < rows.layout.fields + rows.layout.count;
             field++)
            field->absent = ~components_in(file, field) & ((1U << field->type.width) - 1);
        ok = store_load(loaded.store, &rows, error);
    }
    pairs_set(&plan->setup.grid_files, name, path && is_one_file ? path : "");
    state_put(&plan->world.from, loaded);
    return ok;
}

// A file on its way into a table. It must outlast the plan, whose rows are read from here.
typedef struct {
    Patch patch;
    PointFile *file;
    Rows rows;
} Update;

static void update_free(Update *update) {
    points_close(update->file);
    patch_free(&update->patch);
}

// Alters a plan that was made from `world`. A null `name` means the particles.
static bool plan_update(Plan *plan, Update *update, const World *world, const char *name,
                        const char *path, const char *columns, Error *error) {
    Table particles = world_table(world, NULL);
    const Table *table = name ? world_find_table(world, name, error) : &particles;
    if (!table) return false;
    Store *store = table->store;
    if (!store->count) return fail(error, "%s has no particles", world->behaviour->name);

    PointOptions options = {.columns = columns,
                            .count = store->count,
                            .updates = true,
                            .table_size = name ? table->shape.size : NULL};
    update->file = points_open(path, &store->layout, options, error);
    if (!update->file) return false;
    Patch *patch = &update->patch;
    if (!patch_begin(patch, table, name != NULL, &update->file->rows, path, error)) return false;
    update->rows = patch_rows(patch);

    // Some cells of a run that is under way are an edit, and no way to start.
    if (name && !(patch->is_partial && world->clock->step)) {
        bool adds_to_earlier = patch->is_partial && resource_loaded_cells(&world->state, name);
        const char *only_file = columns || adds_to_earlier ? NULL : path;
        if (!keep_loaded(plan, table, &update->rows, &update->file->rows.layout, only_file, error))
            return false;
    }
    array_each (resource, &plan->world.from) {
        if (resource->store != store) continue;
        store_release(resource->store);
        resource->store = NULL;
        resource->unread = &update->rows;
    }
    return true;
}

bool layer_update(Layer *layer, const char *path, const char *table, const char *columns,
                  Error *error) {
    if (!layer->world) return fail(error, "nothing is running yet");
    Update update = {0};
    Plan plan = layer_plan(layer);
    plan.can_be_undone = true;
    bool ok = plan_update(&plan, &update, layer->world, table, path, columns, error) &&
              layer_apply(layer, &plan, error);
    const char *owner = table ? table : layer->world->behaviour->name;
    if (ok) loaded_points_tell(path, update.file, owner, layer->messages);
    plan_free(&plan);
    update_free(&update);
    return ok;
}

// Builds the next world from one that is not running, and so needs no copy for `undo` or `rewind`.
static bool build_next(World **world, Plan *next, Error *error) {
    next->world.session = (*world)->session;
    World *built = world_build(&next->world, *world, (*world)->device, (*world)->messages, error);
    if (!built) return false;
    world_destroy(*world);
    *world = built;
    return true;
}

static bool load_file(World **world, Setup *setup, const Pair *file, Error *error) {
    Update update = {0};
    Plan next = plan_create(*world, setup);
    bool ok = plan_update(&next, &update, *world, file->name, file->value, NULL, error) &&
              build_next(world, &next, error);
    if (ok) {
        SWAP(*setup, next.setup);
        loaded_points_tell(file->value, update.file, file->name, (*world)->messages);
    }
    plan_free(&next);
    update_free(&update);
    return ok;
}

// So that a `spawn` which reads a table sees what was loaded.
static bool spawn_again(World **world, const Setup *setup, Error *error) {
    Plan next = plan_create(*world, setup);
    plan_restart(&next, next.world.count);
    bool ok = build_next(world, &next, error);
    plan_free(&next);
    return ok;
}

World *updates_load_files(World *world, Plan *plan, Error *error) {
    bool ok = true;
    array_each (file, &plan->files_to_load)
        if (ok) ok = load_file(&world, &plan->setup, file, error);
    bool is_spawned = plan->world.start;
    if (ok && is_spawned && outline_spawn_reads_tables(&world->behaviour->shader->outline))
        ok = spawn_again(&world, &plan->setup, error);
    if (ok) return world;
    world_destroy(world);
    return NULL;
}

bool layer_save_grid(Layer *layer, const char *path, const char *name, Error *error) {
    const Table *table = world_find_table(layer->world, name, error);
    if (!table) return false;
    Rows rows = store_rows(table->store);
    return cells_save(path, (Cells){&rows, table->shape.size, table->shape.box}, error);
}
