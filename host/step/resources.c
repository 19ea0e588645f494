#include "step/resources.h"

#include "base/number.h"
#include "parts/births/lives.h"
#include "parts/conserve/conserve.h"
#include "step/spawn.h"

#include <string.h>

static bool declare_clock(World *world, const WorldPlan *plan, Resource blank, Error *error) {
    (void)plan, (void)error;
    blank.block = block_create(NULL, sizeof(Clock));
    state_put(&world->state, blank);
    return true;
}

// The plugin's data block.
static bool declare_data(World *world, const WorldPlan *plan, Resource blank, Error *error) {
    (void)plan, (void)error;
    const motes_plugin_info *info = behaviour_info(world->behaviour);
    blank.block = block_create(NULL, info->data_size);
    pairs_set(&blank.facts, "version", number_double(info->data_version).text);
    state_put(&world->state, blank);
    return true;
}

static bool declare_particles(World *world, const WorldPlan *plan, Resource blank, Error *error) {
    (void)error;
    const Outline *outline = &world->behaviour->shader->outline;
    blank.store =
        store_describe(world->device, &outline->layout,
                       outline_has_particles(outline) ? plan->count : 0, outline->neighbours);
    if (grid_order_is_wanted(world->behaviour->shader, blank.store)) {
        store_release(blank.store);
        blank.store = store_describe(world->device, &outline->layout, plan->count, true);
    }
    state_put(&world->state, blank);
    return true;
}

static bool migrate_particles(World *world, const WorldPlan *plan, Resource *particles,
                              const Resource *from, Error *error) {
    if (!lives_spawn_particles(world, plan, particles, from, error)) return false;
    conserve_total(world, plan, particles->store, from);
    return true;
}

static bool declare_grids(World *world, const WorldPlan *plan, Resource blank, Error *error) {
    (void)plan;
    return grids_declare(world, blank, error);
}

static bool declare_scales(World *world, const WorldPlan *plan, Resource blank, Error *error) {
    (void)plan, (void)error;
    adds_declare_scales(world, blank);
    return true;
}

// Any scale gives right sums, so after an edit that moves them about, they start afresh.
static bool migrate_scales(World *world, const WorldPlan *plan, Resource *scales,
                           const Resource *from, Error *error) {
    (void)plan, (void)from, (void)error;
    device_clear(world->device, &scales->store->parts.items[0], NULL);
    return true;
}

// For the points or the cells of a loaded file, to which `reset` returns. They stay as they are,
// whatever runs.
static bool keep_loaded_rows(World *world, const WorldPlan *plan, Resource blank, Error *error) {
    array_each (from, &plan->from) {
        if (from->block || resource_kind(from->name) != resource_kind(blank.name)) continue;
        Resource kept = resource_share(from);
        kept.unread = NULL;
        if (from->unread) kept.store = store_from_rows(world->device, from->unread, error);
        state_put(&world->state, kept);
        if (!kept.store) return false;
    }
    return true;
}

static bool declare_damage(World *world, const WorldPlan *plan, Resource blank, Error *error) {
    (void)error;
    const Resource *from = state_find(&plan->from, blank.name);
    if (!from || !from->block) return true;
    blank.block = block_share(from->block);
    state_put(&world->state, blank);
    return true;
}

const ResourceKind resource_kinds[] = {
    {RESOURCE_CLOCK, RESOURCE_CHANGES | RESOURCE_RESTARTS, .declare = declare_clock},
    {RESOURCE_DATA, RESOURCE_CHANGES | RESOURCE_PRIVATE, .declare = declare_data},
    {RESOURCE_BIRTHS, RESOURCE_CHANGES | RESOURCE_RESTARTS, .declare = lives_declare,
     .migrate = lives_migrate, .settle = births_index},
    // Before the particles, whose spawn may read them.
    {RESOURCE_GRID, RESOURCE_CHANGES | RESOURCE_RESTARTS | RESOURCE_MEASURED, .after_hooks = true,
     .declare = declare_grids, .migrate = spawn_cells},
    {RESOURCE_SCALES, RESOURCE_CHANGES | RESOURCE_RESTARTS, .declare = declare_scales,
     .migrate = migrate_scales},
    {RESOURCE_PARTICLES, RESOURCE_CHANGES | RESOURCE_RESTARTS | RESOURCE_MEASURED,
     .declare = declare_particles, .migrate = migrate_particles},
    {RESOURCE_POINTS, 0, .after_hooks = true, .declare = keep_loaded_rows},
    {RESOURCE_LOADED, 0, .after_hooks = true, .declare = keep_loaded_rows},
    {RESOURCE_DAMAGE, RESOURCE_CHANGES | RESOURCE_RESTARTS, .declare = declare_damage},
    {0},
};

const ResourceKind *resource_kind(const char *name) {
    size_t length = strcspn(name, ".");
    for (const ResourceKind *kind = resource_kinds; kind->name; kind++)
        if (strlen(kind->name) == length && !strncmp(kind->name, name, length)) return kind;
    return NULL;
}

Resource *resource_loaded_cells(const State *state, const char *grid) {
    char *name = string_format(RESOURCE_LOADED ".%s", grid);
    Resource *loaded = state_find(state, name);
    free(name);
    return loaded;
}
