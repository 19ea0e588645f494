#include "parts/births/lives.h"

#include "parts/births/births.h"
#include "step/resources.h"
#include "step/spawn.h"

static uint32_t rows_in(const Resource *resource) {
    if (!resource || resource->block) return 0;
    return resource->store ? resource->store->count : resource->unread->count;
}

// How many ids spawn alive. With loaded points that may be beyond the count, which they have set.
static bool find_living(const World *world, const WorldPlan *plan, uint32_t *living, Error *error) {
    const Outline *outline = &world->behaviour->shader->outline;
    Quantity alive = births_spec(outline)->alive;
    double value[3] = {alive.number < 0 ? plan->count : alive.number};
    if (alive.uniform) behaviour_quantity(world->behaviour, alive, value);
    if (!(value[0] >= 0))
        return source_fail(outline->source, births_spec(outline)->pragma, error,
                           "`alive` must be 0 or more, but it is %g", value[0]);
    *living = (uint32_t)MIN(value[0], plan->count);
    if (value[0] <= plan->count || state_find(&plan->from, RESOURCE_POINTS)) return true;
    return source_fail(outline->source, births_spec(outline)->pragma, error,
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
    const BirthsSpec *spec = births_spec(world_outline(world));
    declare(world, blank, RESOURCE_LIVES, "turns", 1, plan->count);
    declare(world, blank, RESOURCE_TALLY, "dropped", 2, 1);
    // A parameter's value matters only when ids spawn, and must not keep a run from reloading.
    if (spec->alive.uniform) return true;
    return find_living(world, plan, &(uint32_t){0}, error);
}

bool lives_migrate(World *world, const WorldPlan *plan, Resource *resource, const Resource *from,
                   Error *error) {
    Store *store = resource->store;
    if (string_is(resource->name, RESOURCE_TALLY)) {
        device_zero(world->device, &store->sections.items[0]);
        return true;
    }
    const Resource *particles = state_find(&plan->from, RESOURCE_PARTICLES),
                   *points = state_find(&plan->from, RESOURCE_POINTS);
    bool loads = particles && points && particles->store && particles->store == points->store;
    uint32_t living = 0;
    if (!loads && !find_living(world, plan, &living, error)) return false;
    Program *program = kernels_get(&world->device->kernels, "births/start");
    program_buffer(program, "Lives", &store->sections.items[0]);
    program_uint(program, "capacity", store->count);
    // Particles that come from a file, or from a behaviour with no births, are all alive.
    program_uint(program, "living", MAX(living, rows_in(particles)));
    program_run(program, store->count);
    if (!from) return true;
    return resource_carry(resource, from, (Fit){0}, error);
}

static void revive(Store *store, const Store *fresh, const Store *lives) {
    Program *program = kernels_get(&store->device->kernels, "births/revive");
    program_uint(program, "capacity", store_section_rows(lives, 0));
    program_uint(program, "words", store->layout.words);
    for (size_t section = 0; section < store->sections.count; section++)
        for (size_t id_section = 0; id_section < store->sections.count; id_section++) {
            if (!store_sections_mix(store, section, id_section)) continue;
            program_buffer(program, "Lives", &lives->sections.items[0]);
            program_buffer(program, "Fresh", &fresh->sections.items[id_section]);
            store_bind_ids(store, id_section, program);
            program_run(program, world_bind_section(store, section, program));
        }
}

// Fills `fresh`, which is described, with new particles.
static bool spawn_afresh(World *world, const WorldPlan *plan, Resource *fresh, Error *error) {
    WorldPlan afresh = *plan;
    afresh.first_filled = 0;
    if (!store_allocate(fresh->store, error)) return false;
    return spawn_particles(world, &afresh, fresh, NULL, error);
}

bool lives_end(World *world, const WorldPlan *plan, Resource *particles, const Resource *from,
               Error *error) {
    Store *store = particles->store;
    const Resource *old = state_find(&plan->from, RESOURCE_LIVES);
    if (!from || !store->count || !rows_in(old))
        return spawn_particles(world, plan, particles, from, error);
    if (!births_require_kernels(world->device, error)) return false;
    Store *lives =
        old->store ? store_share(old->store) : store_from_rows(world->device, old->unread, error);
    if (!lives) return false;
    Resource fresh = {
        .store = store_describe(world->device, &store->layout, store->count, store->with_ids)};
    bool ok = spawn_afresh(world, plan, &fresh, error);
    // With little memory `from` may be this very store, which must then not be spawned over.
    if (ok && resource_same_shape(particles, from))
        ok = resource_carry(particles, from, (Fit){0}, error);
    else if (ok)
        ok = spawn_particles(world, plan, particles, from, error);
    if (ok) revive(store, fresh.store, lives);
    store_release(fresh.store);
    store_release(lives);
    return ok;
}
