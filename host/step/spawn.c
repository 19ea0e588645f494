#include "step/spawn.h"

#include "state/bulk.h"
#include "state/statistics.h"
#include "step/resources.h"

#include <math.h>

// A file will overwrite some fields of the first `loaded` particles.
static bool run_spawn(World *world, Store *store, uint32_t loaded, Error *error) {
    Shader *shader = world->behaviour->shader;
    Program *program = shader_program(shader, &program_spawn, NULL, error);
    if (!program) return false;
    program_uint(program, "motes_loaded_count", loaded);
    world_bind(world, program,
               (ProgramInputs){shader->outline.spawn_uses, STREAM_SPAWN, &world->monitor});
    for (size_t section = 0; section < store->sections.count; section++)
        program_run(program, world_bind_section(store, section, program));
    store->reordered = store->slots_fresh = false;
    return monitor_check(&world->monitor, shader, world->inputs.loop_budget, true, world->messages,
                         error);
}

static bool call_fill(World *world, Store *store, uint32_t first, Error *error) {
    if (!behaviour_info(world->behaviour)->fill || first >= store->count) return true;
    const Layout *layout = &store->layout;
    static const uint32_t types[] = {[SCALAR_FLOAT] = MOTES_FLOAT,
                                     [SCALAR_INT] = MOTES_INT,
                                     [SCALAR_UINT] = MOTES_UINT,
                                     [SCALAR_BOOL] = MOTES_UINT,
                                     [SCALAR_DOUBLE] = MOTES_DOUBLE};
    motes_field fields[LAYOUT_MAX_FIELDS];
    for (uint32_t i = 0; i < layout->count; i++) {
        const Field *field = &layout->fields[i];
        fields[i] = (motes_field){field->name, types[field->type.scalar], field->type.width,
                                  4 * field->offset};
    }
    uint32_t batch = MIN(rows_batch(layout), store->count);
    motes_chunk chunk = {.size = sizeof chunk,
                         .first = first,
                         .particle_size = 4 * layout->words,
                         .particles = memory_new((size_t)batch * 4 * layout->words),
                         .fields = fields,
                         .field_count = layout->count,
                         .field_size = sizeof fields[0]};
    bool ok = true;
    for (; ok && chunk.first < store->count; chunk.first += chunk.count) {
        chunk.count = MIN(batch, store->count - chunk.first);
        store_read(store, chunk.first, chunk.count, chunk.particles);
        ok = world_call_build_hook(world, HOOK_FILL, (HookCall){.argument = &chunk}, &world->state,
                                   error);
        store_write(store, chunk.first, chunk.count, layout, chunk.particles);
    }
    free(chunk.particles);
    return ok;
}

// The behaviour's space, as `min` and `max`: its neighbour box, or else the parameter `bounds`, or
// else the box round the spawned particles. An axis below `*thin` of the widest sets no limit.
static Statistics find_space(const World *world, double *thin) {
    const Outline *outline = &world->behaviour->shader->outline;
    const Uniform *bounds = outline_uniform(outline, "bounds");
    bool bounded = bounds && !bounds->length && bounds->type.scalar == SCALAR_FLOAT &&
                   bounds->type.width % 2 == 1;
    bool boxed = outline_has_box(outline);
    // A spawned sheet or emitter says nothing about the room that there is on its thin axes.
    *thin = boxed || bounded ? 0.01 : 0.2;
    if (!boxed && !bounded)
        return statistics_of(world->particles, layout_find(&world->particles->layout, "position"));
    Statistics space = {0};
    behaviour_quantity(world->behaviour, boxed ? outline->box : (Quantity){.uniform = bounds->name},
                       space.max);
    for (int c = 0; c < 3; c++) space.min[c] = -space.max[c];
    return space;
}

// One scale for all axes, which puts the bulk of the points just inside the behaviour's space. An
// axis that they lack holds zeros, and so plays no part.
static Fit find_fit(const World *world, Store *points) {
    double thin = 0;
    Statistics to = find_space(world, &thin);
    Bulk from = bulk_of(points);
    double widest = 0, scale = INFINITY;
    for (int c = 0; c < 3; c++) widest = fmax(widest, to.max[c] - to.min[c]);
    for (int c = 0; c < 3; c++) {
        double room = to.max[c] - to.min[c];
        if (!(room > thin * widest)) room = widest > 0 ? widest : 2;
        if (from.max[c] > from.min[c])
            scale = fmin(scale, 0.9 * room / (from.max[c] - from.min[c]));
    }
    Fit fit = {.scale = isfinite(scale) ? (float)scale : 1};
    for (int c = 0; c < 3; c++) {
        double shift = 0.5 * (to.min[c] + to.max[c] - fit.scale * (from.min[c] + from.max[c]));
        fit.shift[c] = isfinite(shift) ? (float)shift : 0;
    }
    return fit;
}

bool spawn_particles(World *world, const WorldPlan *plan, Resource *particles, const Resource *from,
                     Error *error) {
    Store *store = particles->store;
    if (!store->count) return true;
    const Resource *points = state_find(&world->state, RESOURCE_POINTS);
    uint32_t loaded = from && points && from->store == points->store ? points->store->count : 0;
    bool fits = plan->fit && from && from->store;
    bool reads_file = loaded && outline_find_word(world_outline(world), "motes_loaded");
    Fit fit = {0};
    if (reads_file) {
        // The fit may depend on where spawn puts particles when there is no file.
        if (fits && !run_spawn(world, store, 0, error)) return false;
        if (fits) fit = find_fit(world, from->store);
        array_each (section, &store->sections) device_zero(world->device, section);
        store->reordered = store->slots_fresh = false;
        store_transfer(store, from->store, fit);
    }
    if (!run_spawn(world, store, loaded, error) ||
        !call_fill(world, store, plan->first_filled, error))
        return false;
    if (fits && !reads_file) fit = find_fit(world, from->store);
    if (!from) return true;
    return resource_carry(particles, from, fit, error);
}
