#include "parts/births/lives.h"

#include "step/resources.h"
#include "step/spawn.h"

static uint32_t rows_in(const Resource *resource) {
    if (!resource || resource->block) return 0;
    return resource->store ? resource->store->count : resource->unread->count;
}

// How many ids spawn alive. With loaded points that may be beyond the count, which they have set.
static bool find_living(const World *world, const WorldPlan *plan, uint32_t *living, Error *error) {
    const Outline *outline = &world->behaviour->shader->outline;
    Quantity alive = outline->births.alive;
    double value[3] = {alive.number < 0 ? plan->count : alive.number};
    if (alive.uniform) behaviour_quantity(world->behaviour, alive, value);
    if (!(value[0] >= 0))
        return source_fail(outline->source, outline->births.pragma, error,
                           "`alive` must be 0 or more, but it is %g", value[0]);
    *living = (uint32_t)MIN(value[0], plan->count);
    return value[0] <= plan->count || state_find(&plan->from, RESOURCE_POINTS) ||
           source_fail(outline->source, outline->births.pragma, error,
                       "`alive` is %.0f, which is above the count of %u: lower it, or raise the "
                       "count",
                       value[0], plan->count);
}

static void declare(World *world, Resource blank, const char *name, const char *field,
                    uint32_t width, uint32_t rows) {
    Layout layout = {0};
    layout_add(&layout, field, (Type){SCALAR_UINT, width});
    string_put(blank.name, sizeof blank.name, name);
    blank.store = store_describe(world->device, &layout, rows, false);
    state_put(&world->state, blank);
}

bool lives_declare(World *world, const WorldPlan *plan, Resource blank, Error *error) {
    const BirthsSpec *spec = &world->behaviour->shader->outline.births;
    if (!spec->pragma) return true;
    declare(world, blank, RESOURCE_LIVES, "turns", 1, plan->count);
    declare(world, blank, RESOURCE_TALLY, "dropped", 2, 1);
    // A parameter's value matters only when ids spawn, and must not keep a run from reloading.
    return spec->alive.uniform || find_living(world, plan, &(uint32_t){0}, error);
}

bool lives_migrate(World *world, const WorldPlan *plan, Resource *resource, const Resource *from,
                   Error *error) {
    Store *store = resource->store;
    if (string_is(resource->name, RESOURCE_TALLY)) {
        device_clear(world->device, &store->parts.items[0], NULL);
        return true;
    }
    const Resource *particles = state_find(&plan->from, RESOURCE_PARTICLES),
                   *points = state_find(&plan->from, RESOURCE_POINTS);
    bool loads = particles && points && particles->store && particles->store == points->store;
    uint32_t living = 0;
    if (!loads && !find_living(world, plan, &living, error)) return false;
    Program *program = kernels_get(&world->device->kernels, "births/start");
    program_buffer(program, "Lives", &store->parts.items[0]);
    program_uint(program, "capacity", store->count);
    // Particles that come from a file, or from a behaviour with no births, are all alive.
    program_uint(program, "living", MAX(living, rows_in(particles)));
    program_run(program, store->count);
    return !from || resource_carry(resource, from, (Fit){0}, error);
}

bool lives_are_ending(const World *world, const WorldPlan *plan) {
    return !world->behaviour->shader->outline.births.pragma &&
           rows_in(state_find(&plan->from, RESOURCE_LIVES));
}

static void revive(Store *store, const Store *fresh, const Store *lives) {
    Program *program = kernels_get(&store->device->kernels, "births/revive");
    program_uint(program, "capacity", store_part_count(lives, 0));
    program_uint(program, "words", store->layout.words);
    for (size_t part = 0; part < store->parts.count; part++)
        for (size_t id_part = 0; id_part < store->parts.count; id_part++) {
            if (!store_parts_mix(store, part, id_part)) continue;
            program_buffer(program, "Lives", &lives->parts.items[0]);
            program_buffer(program, "Fresh", &fresh->parts.items[id_part]);
            store_bind_ids(store, id_part, program);
            program_run(program, world_bind_part(store, part, program));
        }
}

bool lives_spawn_particles(World *world, const WorldPlan *plan, Resource *particles,
                           const Resource *from, Error *error) {
    Store *store = particles->store;
    if (!from || !store->count || !lives_are_ending(world, plan))
        return spawn_particles(world, plan, particles, from, error);
    const Resource *old = state_find(&plan->from, RESOURCE_LIVES);
    Store *lives =
        old->store ? store_share(old->store) : store_from_rows(world->device, old->unread, error);
    Resource fresh = {
        .store = store_describe(world->device, &store->layout, store->count, store->with_ids)};
    WorldPlan afresh = *plan;
    afresh.first_filled = 0;
    // With little memory `from` may be this very store, which must then not be spawned over.
    bool ok = lives && kernels_require(&world->device->kernels, (KernelSet){"births"}, error) &&
              store_allocate(fresh.store, error) &&
              spawn_particles(world, &afresh, &fresh, NULL, error) &&
              (resource_same_shape(particles, from)
                   ? resource_carry(particles, from, (Fit){0}, error)
                   : spawn_particles(world, plan, particles, from, error));
    if (ok) revive(store, fresh.store, lives);
    store_release(fresh.store);
    store_release(lives);
    return ok;
}
