#include "step/resources.h"

#include "base/parts.h"
#include "lib/number.h"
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
    const Outline *outline = world_outline(world);
    uint32_t count = outline_has_particles(outline) ? plan->count : 0;
    blank.store = store_describe(world->device, &outline->layout, count, outline->neighbours);
    array_each (each, &world->features) {
        if (!each->feature->reorders ||
            !each->feature->reorders(world->behaviour->shader, blank.store))
            continue;
        store_release(blank.store);
        blank.store = store_describe(world->device, &outline->layout, count, true);
    }
    state_put(&world->state, blank);
    return true;
}

static bool migrate_particles(World *world, const WorldPlan *plan, Resource *particles,
                              const Resource *from, Error *error) {
    const ResourceKind *ending = resource_kind_ending(world, plan);
    bool ok = ending ? ending->migrate_without(world, plan, particles, from, error)
                     : spawn_particles(world, plan, particles, from, error);
    if (!ok) return false;
    array_each (each, &world->features)
        if (each->feature->after_spawn) each->feature->after_spawn(world, plan);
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

// Each list ends with a null name, as a feature's does.
static const ResourceKind first_kinds[] = {
    {RESOURCE_CLOCK, RESOURCE_CHANGES | RESOURCE_RESTARTS, .declare = declare_clock},
    {RESOURCE_DATA, RESOURCE_CHANGES | RESOURCE_PRIVATE, .declare = declare_data},
    {0},
};

static const ResourceKind last_kinds[] = {
    {RESOURCE_PARTICLES, RESOURCE_CHANGES | RESOURCE_RESTARTS | RESOURCE_MEASURED,
     .declare = declare_particles, .migrate = migrate_particles},
    {RESOURCE_POINTS, 0, .after_hooks = true, .declare = keep_loaded_rows},
    {RESOURCE_LOADED, 0, .after_hooks = true, .declare = keep_loaded_rows},
    {RESOURCE_DAMAGE, RESOURCE_CHANGES | RESOURCE_RESTARTS, .declare = declare_damage},
    {0},
};

static void add_kinds_of_features(ResourceKinds *kinds, const Outline *outline, bool after_hooks) {
    array_each (active, &outline->features)
        for (const ResourceKind *kind = active->feature->resources; kind && kind->name; kind++)
            if (kind->after_hooks == after_hooks) array_push(kinds, kind);
}

ResourceKinds resource_kinds(const Outline *outline) {
    ResourceKinds kinds = {0};
    for (const ResourceKind *kind = first_kinds; kind->name; kind++) array_push(&kinds, kind);
    add_kinds_of_features(&kinds, outline, false);
    add_kinds_of_features(&kinds, outline, true);
    for (const ResourceKind *kind = last_kinds; kind->name; kind++) array_push(&kinds, kind);
    return kinds;
}

// `list` may be null.
static const ResourceKind *find_kind(const ResourceKind *list, const char *name) {
    size_t length = strcspn(name, ".");
    for (const ResourceKind *kind = list; kind && kind->name; kind++)
        if (strlen(kind->name) == length && !strncmp(kind->name, name, length)) return kind;
    return NULL;
}

const ResourceKind *resource_kind(const char *name) {
    const ResourceKind *kind = find_kind(first_kinds, name);
    if (!kind) kind = find_kind(last_kinds, name);
    for (const Feature *const *feature = feature_list; !kind && *feature; feature++)
        kind = find_kind((*feature)->resources, name);
    return kind;
}

const ResourceKind *resource_kind_ending(const World *world, const WorldPlan *plan) {
    array_each (from, &plan->from) {
        const ResourceKind *kind = resource_kind(from->name);
        if (kind && kind->migrate_without && !state_find(&world->state, from->name)) return kind;
    }
    return NULL;
}

Resource *resource_loaded_cells(const State *state, const char *table) {
    char *name = string_format(RESOURCE_LOADED ".%s", table);
    Resource *loaded = state_find(state, name);
    free(name);
    return loaded;
}
