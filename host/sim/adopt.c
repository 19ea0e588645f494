// Builds a new world beside the running one.
#include "base/number.h"
#include "sim/sim.h"
#include "sim/survey.h"

#include <math.h>

static bool reads_others(const Outline *outline) {
    unsigned uses = outline->draw_uses;
    array_each (pass, &outline->passes) uses |= pass->uses;
    return outline->neighbours || uses & USES_LOAD;
}

// Whether the running buffers suit the plan as they are.
static bool same_shape(const Sim *sim, const Plan *plan) {
    if (!sim->world.store) return false;
    const Outline *old = &sim->world.behaviour->shader->outline,
                  *next = &plan->world.behaviour->shader->outline;
    return sim->world.store->count == plan->count && layout_equal(&old->layout, &next->layout) &&
           !old->neighbours == !next->neighbours && reads_others(old) == reads_others(next);
}

static bool check_room(const Sim *sim, const Plan *plan, bool new_grid, Error *error) {
    const Gpu *gpu = sim->tools.gpu;
    const Behaviour *behaviour = plan->world.behaviour;
    const Outline *outline = &behaviour->shader->outline;
    uint32_t ceiling = grid_ceiling(gpu, &outline->layout);
    if (reads_others(outline) && plan->count > ceiling)
        return fail(
            error,
            "a count of %u is too many: %s reads other particles, so on this GPU its limit is %u",
            plan->count, behaviour->name, ceiling);
    size_t need = store_bytes(&outline->layout, plan->count, outline->neighbours),
           room = gpu_free_memory(gpu);
    if (new_grid) need += grid_bytes(&outline->layout, plan->count, outline->neighbours);
    if (gpu->software) room -= MIN(room, buffer_total());
    return need <= room ||
           fail(error, "a count of %u is too many: it needs %s of GPU memory, and %s is free",
                plan->count, number_bytes((double)need).text, number_bytes((double)room).text);
}

static bool spawn(Sim *sim, World *world, Error *error) {
    Shader *shader = world->behaviour->shader;
    Program *program = shader_program(shader, STAGE_SPAWN, NULL, error);
    if (!program) return false;
    Monitor monitor = {0};
    monitor_clear(&monitor);
    world_prepare(world, program, STREAM_SPAWN, &monitor);
    for (size_t part = 0; part < world->store->parts.count; part++)
        program_run(program, world_bind_part(world, program, part));
    world->store->shuffled = world->store->slots_fresh = false;
    bool ok = monitor_check(&monitor, shader, world->inputs.budget, true, &sim->prints, error);
    monitor_free(&monitor);
    return ok;
}

static bool fill(Sim *sim, World *world, uint32_t first, Error *error) {
    Store *store = world->store;
    if (!behaviour_info(world->behaviour)->fill || first >= store->count) return true;
    const Layout *layout = &store->layout;
    motes_field fields[LAYOUT_MAX_FIELDS];
    for (uint32_t i = 0; i < layout->count; i++) {
        const Field *field = &layout->fields[i];
        fields[i] =
            (motes_field){field->name, field->type.scalar, field->type.width, 4 * field->offset};
    }
    uint32_t batch = MIN(rows_batch(layout), store->count);
    motes_chunk chunk = {sizeof chunk,
                         first,
                         0,
                         4 * layout->words,
                         memory_new((size_t)batch * 4 * layout->words),
                         fields,
                         layout->count,
                         sizeof fields[0]};
    bool ok = true;
    for (; ok && chunk.first < store->count; chunk.first += chunk.count) {
        chunk.count = MIN(batch, store->count - chunk.first);
        store_read(store, chunk.first, chunk.count, chunk.particles);
        ok = sim_call_hook(sim, world, store->count, HOOK_FILL, &chunk, NULL, error);
        store_write(store, chunk.first, chunk.count, layout, chunk.particles);
    }
    free(chunk.particles);
    return ok;
}

// The neighbour box, or else the parameter `bounds`, or else the box round the spawned particles.
// `*thin` is the part of the widest axis below which another sets no limit.
static Stats find_space(const World *world, double *thin) {
    const Outline *outline = &world->behaviour->shader->outline;
    const Uniform *bounds = outline_uniform(outline, "bounds");
    bool bounded = bounds && !bounds->length && bounds->type.scalar == SCALAR_FLOAT &&
                   bounds->type.width % 2 == 1;
    // A spawned sheet or emitter says nothing about the room that there is on its thin axes.
    *thin = outline->neighbours || bounded ? 0.01 : 0.2;
    if (!outline->neighbours && !bounded)
        return survey_now(world->store, layout_find(&world->store->layout, "position"));
    Stats space = {0};
    behaviour_quantity(world->behaviour,
                       outline->neighbours ? outline->box : (Quantity){.uniform = bounds->name},
                       space.max);
    for (int c = 0; c < 3; c++) space.min[c] = -space.max[c];
    return space;
}

// One scale for all axes, which puts the cloud just inside the behaviour's space. An axis that
// the cloud lacks holds zeros, and so plays no part.
static void find_fit(const World *world, Store *cloud, float fit[4]) {
    double thin = 0;
    Stats to = find_space(world, &thin);
    Stats from = survey_now(cloud, layout_find(&cloud->layout, "position"));
    double widest = 0, scale = INFINITY;
    for (int c = 0; c < 3; c++) widest = fmax(widest, to.max[c] - to.min[c]);
    for (int c = 0; c < 3; c++) {
        double room = to.max[c] - to.min[c];
        if (!(room > thin * widest)) room = widest > 0 ? widest : 2;
        if (from.max[c] > from.min[c])
            scale = fmin(scale, 0.9 * room / (from.max[c] - from.min[c]));
    }
    fit[3] = isfinite(scale) ? (float)scale : 1;
    for (int c = 0; c < 3; c++) {
        double shift = 0.5 * (to.min[c] + to.max[c] - fit[3] * (from.min[c] + from.max[c]));
        fit[c] = isfinite(shift) ? (float)shift : 0;
    }
}

static bool make_particles(Sim *sim, Plan *plan, Error *error) {
    World *world = &plan->world;
    if (!spawn(sim, world, error) || !fill(sim, world, plan->unfilled, error)) return false;
    float fit[4] = {0};
    if (plan->carry && plan->fit) find_fit(world, plan->carry, fit);
    if (plan->carry) store_transfer(world->store, plan->carry, fit);
    return !plan->rows || store_load(world->store, plan->rows, error);
}

bool sim_adopt(Sim *sim, Plan *plan, Error *error) {
    World *world = &plan->world;
    const Outline *outline = &world->behaviour->shader->outline;
    bool same = same_shape(sim, plan), new_grid = !same && reads_others(outline);
    // An exact copy needs no spawn, which may be what an edit has just broken.
    bool copied = same && plan->carry && !plan->fit && plan->carry->count == plan->count &&
                  layout_equal(&plan->carry->layout, &outline->layout) &&
                  (plan->unfilled >= plan->count || plan->carry == sim->world.store);
    // With no room for two, a plain reset overwrites the particles that it was to replace.
    bool in_place = copied || (same && !plan->rows && !check_room(sim, plan, false, &(Error){0}));
    Grid grid = {0};
    bool ok =
        (in_place || check_room(sim, plan, new_grid, error)) &&
        (!plan->start || sim_call_hook(sim, world, plan->count, HOOK_START, NULL, NULL, error)) &&
        (!plan->configure ||
         sim_call_hook(sim, world, plan->count, HOOK_CONFIGURE, NULL, NULL, error)) &&
        (!new_grid ||
         grid_create(&grid, &outline->layout, plan->count, outline->neighbours, error));
    if (ok)
        world->store = in_place ? sim->world.store
                                : store_create(&sim->tools, &outline->layout, plan->count,
                                               outline->neighbours, error);
    ok = ok && world->store && (copied || make_particles(sim, plan, error));
    if (ok && copied && plan->carry != world->store)
        store_transfer(world->store, plan->carry, NULL);

    World *loser = world;
    World old = sim->world;
    if (ok) {
        sim->world = *world;
        loser = &old;
        monitor_clear(&sim->monitor);
    }
    grid_free(ok && !same ? &sim->grid : &grid);
    if (ok && !same) sim->grid = grid;
    if (!in_place) store_destroy(loser->store);
    behaviour_destroy(loser->behaviour);
    sim->changes++;
    return ok;
}
