#include "step/build.h"

#include "lib/number.h"
#include "state/living.h"
#include "step/resources.h"

#include <unistd.h>

static bool declare(World *world, const WorldPlan *plan, bool after_hooks, Error *error) {
    ResourceKinds kinds = resource_kinds(world_outline(world));
    bool ok = true;
    for (size_t i = 0; ok && i < kinds.count; i++) {
        const ResourceKind *kind = kinds.items[i];
        Resource blank = {.traits = kind->traits};
        string_put(blank.name, sizeof blank.name, kind->name);
        if (kind->after_hooks == after_hooks) ok = kind->declare(world, plan, blank, error);
    }
    array_free(&kinds);
    return ok;
}

// The resource of the plan that this one can be an exact copy of, or null.
static const Resource *exact_source(const World *world, const WorldPlan *plan,
                                    const Resource *resource) {
    const Resource *from = state_find(&plan->from, resource->name);
    bool altered =
        string_is(resource->name, RESOURCE_PARTICLES) &&
        (plan->fit || plan->first_filled < plan->count || resource_kind_ending(world, plan));
    return from && !altered && resource_same_shape(resource, from) ? from : NULL;
}

// Blocks are copied, since a hook may write to one before the build fails.
static void carry_blocks(World *world, const WorldPlan *plan) {
    array_each (resource, &world->state) {
        const Resource *from = resource->block ? exact_source(world, plan, resource) : NULL;
        if (!from) continue;
        block_release(resource->block);
        resource->block = block_create(from->block->bytes, from->block->size);
    }
}

static void point_into_state(World *world) {
    world->clock = state_find(&world->state, RESOURCE_CLOCK)->block->bytes;
    world->data = state_find(&world->state, RESOURCE_DATA)->block;
    world->particles = state_find(&world->state, RESOURCE_PARTICLES)->store;
}

static bool call_hooks(World *world, const WorldPlan *plan, Error *error) {
    bool afresh = !exact_source(world, plan, state_find(&world->state, RESOURCE_DATA));
    // What hooks suggested followed from the data block, and goes with it.
    if (afresh) params_clear(&world->behaviour->params, RANK_SUGGESTED);
    // The new tables are not made yet, so hooks read those that they will come from.
    const State *from = &plan->from;
    bool starts = plan->start || afresh;
    if (starts && !world_call_build_hook(world, HOOK_START, (HookCall){0}, from, error))
        return false;
    if (!plan->configure && !afresh) return true;
    return world_call_build_hook(world, HOOK_CONFIGURE, (HookCall){0}, from, error);
}

// The running world's store of that name if it is laid out in the same way, or else null.
static Store *running_twin(const World *running, const Resource *resource) {
    const Resource *twin = running ? state_find(&running->state, resource->name) : NULL;
    bool alike = twin && resource_same_shape(twin, resource) && resource->store &&
                 twin->store->with_ids == resource->store->with_ids;
    return alike ? twin->store : NULL;
}

// Whether the plan has the resource go on as the running world's store `twin` is now.
static bool is_unchanged(const World *world, const WorldPlan *plan, const Resource *resource,
                         const Store *twin) {
    const Resource *from = exact_source(world, plan, resource);
    return from && from->store == twin && !writes_reach(&world->writes, resource->name);
}

static void replace_store(Resource *resource, Store *store) {
    store_release(resource->store);
    resource->store = store_share(store);
}

static bool reads_other_particles(const World *world) {
    const Outline *outline = world_outline(world);
    array_each (pass, &outline->passes)
        if (uses_other_particles(pass->uses)) return true;
    return outline->neighbours || uses_other_particles(outline->draw_uses);
}

// The GPU memory that the world needs beyond what it has.
static size_t bytes_to_allocate(const World *world) {
    size_t bytes = 0;
    array_each (each, &world->features)
        if (each->feature->bytes) bytes += each->feature->bytes(world);
    array_each (resource, &world->state)
        if (resource->store && !resource->store->sections.count)
            bytes += store_bytes(resource->store);
    if (reads_other_particles(world) && !world->neighbours)
        bytes += neighbours_bytes(world_outline(world), world->particles);
    return bytes;
}

// Takes over the running stores that go on unchanged. If the rest do not fit beside the running
// ones, it takes those over too, to be overwritten, unless they are to come from a file, which
// might turn out to be damaged. Returns whether any are to be overwritten.
static bool borrow_buffers(World *world, const WorldPlan *plan, const World *running) {
    if (!running) return false;
    bool overwrites = false;
    if (running->neighbours && reads_other_particles(world) &&
        running_twin(running, state_find(&world->state, RESOURCE_PARTICLES)))
        world->neighbours = neighbours_share(running->neighbours, world_outline(world));
    for (int overwriting = 0; overwriting < 2; overwriting++) {
        if (overwriting && bytes_to_allocate(world) <= device_free_memory(world->device)) break;
        array_each (resource, &world->state) {
            Store *twin = running_twin(running, resource);
            const Resource *from = state_find(&plan->from, resource->name);
            bool unchanged = twin && is_unchanged(world, plan, resource, twin);
            bool overwritten = twin && !unchanged && overwriting && !(from && from->unread);
            if (unchanged || overwritten) replace_store(resource, twin);
            if (overwritten) overwrites = true;
        }
        point_into_state(world);
    }
    return overwrites;
}

static void list_tables(World *world) {
    array_each (spec, &world_outline(world)->tables) {
        const Resource *resource = state_find(&world->state, spec->resource);
        Table table = {.spec = spec, .name = spec->name->text, .store = resource->store};
        table_shape_of(resource, &table.shape);
        array_push(&world->tables, table);
    }
}

static bool allocate(World *world, Error *error) {
    const Outline *outline = world_outline(world);
    const Store *particles = world->particles;
    bool reads_others = reads_other_particles(world);
    bool own_main = outline->own_main;
    uint32_t limit = neighbours_limit(outline, particles);
    if (reads_others && particles->count > limit)
        return fail(error, "a count of %u is too many: %s %s, so on this GPU its limit is %u",
                    particles->count, world->behaviour->name,
                    own_main ? "has its own `main` in place of a pass" : "reads other particles",
                    limit);
    size_t need = bytes_to_allocate(world), room = device_free_memory(world->device);
    if (need > room) world->device->shortages++;
    if (need > room && outline->tables.count)
        return source_fail(outline->source, outline->tables.items[0].pragma, error,
                           "the grids and %u particles are too large: they need %s of GPU memory, "
                           "and %s is free",
                           particles->count, number_bytes((double)need).text,
                           number_bytes((double)room).text);
    if (need > room)
        return fail(error, "a count of %u is too many: it needs %s of GPU memory, and %s is free",
                    particles->count, number_bytes((double)need).text,
                    number_bytes((double)room).text);
    array_each (resource, &world->state)
        if (resource->store && !resource->store->sections.count &&
            !store_allocate(resource->store, error))
            return false;
    if (reads_others && !world->neighbours) {
        world->neighbours = neighbours_create(outline, particles, error);
        if (!world->neighbours) return false;
    }
    list_tables(world);
    array_each (each, &world->features)
        if (each->feature->create && !each->feature->create(world, error)) return false;
    return true;
}

// The rows of one of the running world's stores, kept in main memory while a build overwrites it.
typedef struct {
    Store *store;
    Word *rows;
} Backup;

typedef ARRAY(Backup) Backups;

static void move_backup(const Backup *backup, bool to_store) {
    Store *store = backup->store;
    for (uint32_t first = 0, count = 0; first < store->count; first += count) {
        count = MIN(rows_batch(&store->layout), store->count - first);
        Word *rows = backup->rows + (size_t)first * store->layout.words;
        if (to_store)
            store_write(store, first, count, &store->layout, rows);
        else
            store_read(store, first, count, rows);
    }
}

// Whether giving the stores their contents runs code that may fail, or reads a file.
static bool migration_may_fail(const World *world, const WorldPlan *plan) {
    bool code_may_fail =
        monitor_can_fault(world->behaviour->shader) || behaviour_info(world->behaviour)->fill;
    array_each (resource, &world->state) {
        const Resource *from = state_find(&plan->from, resource->name);
        if (from && from->unread) return true;
        if (code_may_fail && resource->store && !exact_source(world, plan, resource)) return true;
    }
    return false;
}

// Returns false if main memory has no room for all that is about to be overwritten.
static bool back_up(Backups *backups, const World *world, const WorldPlan *plan,
                    const World *running) {
    size_t room = (size_t)sysconf(_SC_AVPHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 2;
    array_each (resource, &world->state) {
        Store *twin = running_twin(running, resource);
        if (!twin || twin != resource->store || is_unchanged(world, plan, resource, twin)) continue;
        size_t bytes = store_copy_bytes(twin);
        if (!bytes) continue;
        Backup backup = {twin, bytes <= room ? malloc(bytes) : NULL};
        if (!backup.rows) return false;
        room -= bytes;
        move_backup(&backup, false);
        array_push(backups, backup);
    }
    return true;
}

// An exact copy needs no `spawn`, which may be what an edit has just broken.
static bool migrate_kind(World *world, const WorldPlan *plan, const ResourceKind *kind,
                         Error *error) {
    array_each (resource, &world->state) {
        if (!kind->migrate || resource_kind(resource->name) != kind) continue;
        const Resource *from = state_find(&plan->from, resource->name);
        if (from && from->block) from = NULL;
        bool ok = exact_source(world, plan, resource)
                      ? resource_carry(resource, from, (Fit){0}, error)
                      : kind->migrate(world, plan, resource, from, error);
        if (!ok) return false;
        writes_land(&world->writes, world, resource->name);
    }
    if (kind->settle) kind->settle(world);
    return true;
}

static bool migrate_stores(World *world, const WorldPlan *plan, Error *error) {
    ResourceKinds kinds = resource_kinds(world_outline(world));
    bool ok = true;
    for (size_t i = 0; ok && i < kinds.count; i++)
        ok = migrate_kind(world, plan, kinds.items[i], error);
    array_free(&kinds);
    if (ok) living_follow(world->particles, world->lives);
    return ok;
}

// As migrate_stores, for a world that has taken over running stores for lack of room.
static bool overwrite_stores(World *world, WorldPlan *plan, const World *running, Error *error) {
    Backups backups = {0};
    bool is_backed_up = migration_may_fail(world, plan) && back_up(&backups, world, plan, running);
    bool ok = migrate_stores(world, plan, error);
    array_each (backup, &backups) {
        if (!ok) move_backup(backup, true);
        free(backup->rows);
    }
    array_free(&backups);
    plan->overwrote = ok || !is_backed_up;
    return ok;
}

void world_fit_shader(const World *world) {
    if (world->neighbours)
        shader_set_pieces(world->behaviour->shader,
                          neighbours_pieces(world->neighbours, world->particles));
}

World *world_build(WorldPlan *plan, const World *running, Device *device, Messages *messages,
                   Error *error) {
    World *world = memory_new(sizeof *world);
    *world = (World){.device = device,
                     .messages = messages,
                     .behaviour = plan->behaviour,
                     .session = plan->session,
                     .inputs = plan->inputs,
                     .asked_count = plan->count,
                     .jumps = memory_new(sizeof(Buffer)),
                     .changes = running ? running->changes + 1 : 1};
    plan->behaviour = NULL;
    monitor_clear(&world->monitor);
    array_each (active, &world_outline(world)->features) {
        void *state = memory_new(MAX(active->feature->state_size, 1));
        array_push(&world->features, (FeatureState){active->feature, state});
    }
    if (!declare(world, plan, false, error)) goto failed;
    carry_blocks(world, plan);
    point_into_state(world);
    if (!call_hooks(world, plan, error) || !declare(world, plan, true, error)) goto failed;
    bool overwrites = borrow_buffers(world, plan, running);
    world->followed_version = world->behaviour->params.version;
    if (!stages_plan(&world->stages, world->behaviour, error) || !allocate(world, error))
        goto failed;
    bool filled = overwrites ? overwrite_stores(world, plan, running, error)
                             : migrate_stores(world, plan, error);
    if (!filled) goto failed;
    writes_free(&world->writes);
    world_note_moved(world);
    // Only now, since the running world may have the same shader.
    world_fit_shader(world);
    return world;
failed:
    world_destroy(world);
    return NULL;
}

bool world_rebuild(World *world, const State *from, Error *error) {
    WorldPlan plan = {.behaviour = behaviour_copy(world->behaviour),
                      .session = world->session,
                      .inputs = world->inputs,
                      .count = world->asked_count,
                      .from = state_share(from),
                      .first_filled = UINT32_MAX};
    World *built = world_build(&plan, world, world->device, world->messages, error);
    state_free(&plan.from);
    if (!built) return false;
    SWAP(*world, *built);
    SWAP(world->behaviour, built->behaviour);
    SWAP(world->monitor, built->monitor);
    world->resizes = built->resizes;
    world->edits = built->edits;
    SWAP(world->warned, built->warned);
    world_destroy(built);
    return true;
}

bool world_follow_parameters(World *world, Error *error) {
    const Behaviour *behaviour = world->behaviour;
    if (world->followed_version == behaviour->params.version) return true;
    bool resized = false;
    array_each (table, &world->tables) {
        TableShape wanted;
        if (!table_shape_wanted(behaviour, table->spec, world->asked_count, &wanted, error))
            return false;
        if (!table_shape_equal(&wanted, &table->shape)) resized = true;
    }
    if (resized) {
        if (!world_rebuild(world, &world->state, error)) return false;
        world->resizes++;
    } else if (behaviour->shader->outline.repeats.count) {
        if (!stages_plan(&world->stages, behaviour, error)) return false;
    }
    world->followed_version = behaviour->params.version;
    return true;
}
