#include "run/updates.h"

#include "base/file.h"
#include "parts/series/series.h"
#include "run/loaded_points.h"
#include "step/resources.h"

#include <stdio.h>
#include <string.h>

// A copy of a whole store in main memory, so that a file's rows may come in any order.
typedef struct {
    const char *path;
    Store *store;
    bool of_cells;
    uint32_t size[3]; // The keys' limits. Particles have only one key.
    Word *rows;
    bool *changed;   // For each row.
    bool is_partial; // The file leaves out some rows, or has empty cells.
} Copy;

// Where in the store a row of the file belongs. `keys` are the file's fields for those, or null.
static bool find_row(Copy *copy, const Field *const keys[3], const Word *row, uint32_t *index,
                     Error *error) {
    for (int axis = 2; axis >= 0; axis--) {
        uint32_t key = keys[axis] ? row[keys[axis]->offset].u : 0;
        *index = *index * copy->size[axis] + key;
        if (key >= copy->size[axis] && copy->of_cells)
            return fail_at(error, copy->path, 0, "it has %c = %u, but the grid ends at %u",
                           "ijk"[axis], key, copy -> size[axis] - 1);
        if (key >= copy->size[axis])
            return fail_at(error, copy->path, 0,
                           "it has the id %u, but there are only %u particles", key, copy->size[0]);
    }
    if (copy->changed[*index])
        return fail_at(error, copy->path, 0, "it has two rows for %s %u",
                       copy->of_cells ? "cell number" : "the id", *index);
    return copy->changed[*index] = true;
}

static bool patch(Copy *copy, Rows *file, Error *error) {
    const Layout *layout = &copy->store->layout;
    const Field *keys[3], *gaps = layout_find(&file->layout, FIELD_GAPS);
    for (int axis = 0; axis < 3; axis++) keys[axis] = layout_find(&file->layout, points_keys[axis]);
    bool keyed = keys[0] || keys[1] || keys[2];
    if (!keyed && file->count != copy->store->count)
        return fail_at(error, copy->path, 0, "it has %u rows for %u %s, so it needs %s",
                       file->count, copy->store->count, copy->of_cells ? "cells" : "particles",
                       copy->of_cells ? "the columns i, j and k" : "an id column");
    copy->is_partial = file->count != copy->store->count;
    WordSource sources[LAYOUT_MAX_WORDS];
    layout_match(layout, &file->layout, sources);
    uint32_t batch = MIN(rows_batch(&file->layout), file->count);
    Word *rows = memory_new(sizeof(Word) * file->layout.words * batch);
    bool ok = true;
    for (uint32_t first = 0; ok && first < file->count; first += batch) {
        batch = MIN(batch, file->count - first);
        ok = file->read(file, first, batch, rows, error);
        for (uint32_t i = 0; ok && i < batch; i++) {
            const Word *from = rows + (size_t)i * file->layout.words;
            uint32_t index = keyed ? 0 : first + i;
            ok = !keyed || find_row(copy, keys, from, &index, error);
            for (uint32_t word = 0; ok && word < layout->words; word++) {
                uint32_t at = (uint32_t)sources[word].word + sources[word].half;
                if (sources[word].word < 0) continue;
                if (gaps && from[gaps->offset + at / 32].u >> at % 32 & 1)
                    copy->is_partial = true;
                else
                    copy->rows[(size_t)index * layout->words + word] = from[at];
            }
        }
    }
    free(rows);
    return ok;
}

static bool read_copy(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    (void)error;
    size_t words = rows->layout.words;
    memcpy(out, (const Word *)rows->context + first * words, sizeof(Word) * words * count);
    return true;
}

static bool copy_store(Copy *copy, Error *error) {
    Store *store = copy->store;
    size_t words = store->layout.words;
    copy->rows = malloc(sizeof(Word) * words * store->count);
    copy->changed = calloc(store->count, sizeof(bool));
    if (!copy->rows || !copy->changed)
        return fail_at(error, copy->path, 0, "there is too little memory to load it");
    for (uint32_t first = 0, batch = 0; first < store->count; first += batch) {
        batch = MIN(rows_batch(&store->layout), store->count - first);
        store_read(store, first, batch, copy->rows + first * words);
    }
    return true;
}

// A bit for each component of the field that `other` holds a value for.
static uint32_t components_in(const Layout *other, const Field *field) {
    const Field *found = other ? layout_find(other, field->name) : NULL;
    return found ? ~found->absent & ((1U << found->type.width) - 1) : 0;
}

// The fields of the grid that the file or the earlier files give. `earlier` may be null.
static Layout loaded_layout(const Layout *grid, const Layout *file, const Layout *earlier) {
    Layout layout = {0};
    for (const Field *field = grid->fields; field < grid->fields + grid->count; field++) {
        uint32_t all = (1U << field->type.width) - 1;
        uint32_t given = (components_in(file, field) | components_in(earlier, field)) & all;
        if (!given) continue;
        Field *added = layout_add(&layout, field->name, field->type);
        added->columns = field->columns;
        added->absent = all & ~given;
    }
    return layout;
}

// Plans for `reset` to return to the fields that the file has given the grid, and to those of the
// files before it. `cells` are the grid's, with the file's values in them.
static bool keep_loaded(Plan *plan, const Resource *grid, const Rows *cells, const Layout *file,
                        const char *path, Device *device, Error *error) {
    const char *name = grid->name + sizeof RESOURCE_GRID;
    const Resource *earlier = resource_loaded_cells(&plan->world.from, name);
    Layout layout = loaded_layout(&cells->layout, file, earlier ? &earlier->store->layout : NULL);
    if (!layout.count) return true;
    Resource loaded = {.facts = pairs_copy(&grid->facts),
                       .store = store_describe(device, &layout, cells->count, false)};
    snprintf(loaded.name, sizeof loaded.name, RESOURCE_LOADED ".%s", name);
    Rows rows = *cells;
    bool ok = store_allocate(loaded.store, error) && store_load(loaded.store, &rows, error);

    // The fields of earlier files may have changed in the grid since.
    Layout of_file = loaded_layout(&cells->layout, file, NULL);
    bool is_one_file = layout_equal(&layout, &of_file);
    GridShape before, now;
    if (ok && earlier && !is_one_file && grid_shape_of(earlier, &before) &&
        grid_shape_of(&loaded, &now) && grid_shape_equal(&before, &now)) {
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

static bool update(Run *run, const char *path, const char *grid_name, const char *columns,
                   bool can_be_undone, Error *error) {
    World *world = run->world;
    if (!world) return fail(error, "nothing is running yet");
    const Grid *grid = grid_name ? grids_find(world, grid_name, error) : NULL;
    if (grid_name && !grid) return false;
    Copy copy = {
        path, grid ? grid->cells : world->particles, grid, {world->particles->count, 1, 1}};
    if (grid) memcpy(copy.size, grid->shape.size, sizeof copy.size);
    if (!copy.store->count) return fail(error, "%s has no particles", world->behaviour->name);

    Plan plan = run_plan(run);
    plan.can_be_undone = can_be_undone;
    PointOptions options = {.columns = columns,
                            .count = copy.store->count,
                            .updates = true,
                            .grid = grid ? copy.size : NULL};
    PointFile *file = points_open(path, &copy.store->layout, options, error);
    bool ok = file && copy_store(&copy, error) && patch(&copy, &file->rows, error);
    Rows rows = {copy.store->layout, copy.store->count, read_copy, copy.rows};
    // Some cells of a run that is under way are an edit, and no way to start.
    if (ok && grid && !(copy.is_partial && world->clock->step)) {
        bool adds_to_earlier = copy.is_partial && resource_loaded_cells(&world->state, grid_name);
        array_each (resource, &world->state)
            if (resource->store == copy.store)
                ok = keep_loaded(&plan, resource, &rows, &file->rows.layout,
                                 columns || adds_to_earlier ? NULL : path, run->device, error);
    }
    array_each (resource, &plan.world.from) {
        if (resource->store != copy.store) continue;
        store_release(resource->store);
        resource->store = NULL;
        resource->unread = &rows;
    }
    ok = ok && run_apply(run, &plan, error);
    if (ok)
        loaded_points_tell(path, file, grid ? grid_name : run->world->behaviour->name,
                           run->messages);
    plan_free(&plan);
    points_close(file);
    free(copy.rows);
    free(copy.changed);
    return ok;
}

bool run_update(Run *run, const char *path, const char *grid, const char *columns, Error *error) {
    return update(run, path, grid, columns, true, error);
}

bool run_load_grids(Run *run, const Pairs *files, bool respawn, Error *error) {
    array_each (file, files)
        if (!update(run, file->value, file->name, NULL, false, error)) return false;
    const World *world = run->world;
    if (!files->count || !respawn ||
        !(world->behaviour->shader->outline.spawn_uses & USES_READ_GRIDS))
        return true;
    Plan plan = run_plan(run);
    plan_restart(&plan, plan.world.count);
    plan.can_be_undone = false;
    return run_apply(run, &plan, error);
}

bool run_save_grid(Run *run, const char *name, const char *grid_name, Error *error) {
    const World *world = run->world;
    const Grid *grid = grids_find(world, grid_name, error);
    if (!grid) return false;
    char *path = series_path(name, world->clock->step);
    Rows rows = store_rows(grid->cells);
    bool ok = (!series_is_pattern(name) || file_make_folders(path, error)) &&
              points_save_grid(path, (Cells){&rows, grid->shape.size, grid->shape.box}, error);
    free(path);
    return ok;
}
