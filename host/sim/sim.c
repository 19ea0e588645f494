#include "sim/sim.h"

#include "base/clock.h"

#include <string.h>

bool sim_call_hook(Sim *sim, const World *world, uint32_t count, Hook hook, const void *argument,
                   Markers *markers, Error *error) {
    const Inputs *inputs = &world->inputs;
    HookCall call = {.host = {.count = count,
                              .step = world->step,
                              .time = world->time,
                              .dt = inputs->dt,
                              .seed = inputs->seed,
                              .pointer_down = inputs->pointer_down},
                     .argument = argument,
                     .messages = &sim->messages,
                     .markers = markers};
    memcpy(call.host.pointer, inputs->pointer, sizeof call.host.pointer);
    return hooks_call(world->behaviour, hook, &call, error);
}

// The finaliser of SplitMix64.
static uint64_t scramble(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

void world_prepare(const World *world, Program *program, int stream, const Monitor *monitor) {
    const Inputs *inputs = &world->inputs;
    uint64_t salt = scramble(scramble((uint64_t)inputs->seed << 32 | (uint32_t)(stream + 3)) +
                             (stream < 0 ? 0 : world->step));
    behaviour_upload(world->behaviour, program);
    buffer_bind(&monitor->record, BIND_RECORD);
    program_ints(program, "motes_salt", 2, (int32_t[]){(int32_t)salt, (int32_t)(salt >> 32)});
    program_uint(program, "motes_count", world->store->count);
    program_uint(program, "motes_step", (uint32_t)world->step);
    program_uint(program, "motes_seed", inputs->seed);
    program_float(program, "motes_time", (float)world->time);
    program_double(program, "motes_exact_time", world->time);
    program_float(program, "motes_dt", (float)inputs->dt);
    program_floats(program, "motes_pointer", 3, inputs->pointer);
    program_uint(program, "motes_pointer_down", inputs->pointer_down);
    program_matrix(program, "motes_view", inputs->view);
    program_matrix(program, "motes_projection", inputs->projection);
    program_uint(program, "motes_budget", inputs->budget);
    program_uint(program, "motes_watched", inputs->watched);
}

uint32_t world_bind_part(const World *world, Program *program, size_t part) {
    const Store *store = world->store;
    buffer_bind(&store->parts.items[part], BIND_STORE);
    program_uint(program, "motes_first", (uint32_t)part * store->part_size);
    program_uint(program, "motes_part_count", store_part_count(store, part));
    program_uint(program, "motes_plane", store_plane(store, part));
    return store_part_count(store, part);
}

void sim_share_particles(Sim *sim, Program *program) {
    grid_copy(&sim->grid, sim->world.store);
    store_bind_slots(sim->world.store);
    grid_bind(&sim->grid, program);
}

static bool sort(Sim *sim, bool map, Error *error) {
    const World *world = &sim->world;
    const Shader *shader = world->behaviour->shader;
    double radius[3], box[3];
    behaviour_quantity(world->behaviour, shader->outline.radius, radius);
    behaviour_quantity(world->behaviour, shader->outline.box, box);
    GridShape shape =
        grid_shape(shader->gpu, world->store->count, radius[0], box, shader->outline.wrap);
    uint32_t fullest = MIN(shader->guard ? world->inputs.budget : UINT32_MAX,
                           shader->gpu->software ? 60000 : UINT32_MAX);
    return grid_sort(&sim->grid, world->store, shape, map, fullest, error);
}

bool sim_step(Sim *sim, Error *error) {
    World *world = &sim->world;
    Shader *shader = world->behaviour->shader;
    if (!sim_call_hook(sim, world, world->store->count, HOOK_BEFORE_STEP, NULL, NULL, error))
        return false;
    bool sorted = false;
    array_each (pass, &shader->outline.passes) {
        Program *program = shader_program(shader, STAGE_PASS, pass, error);
        if (pass->uses & (USES_NEIGHBOURS | USES_LOAD)) {
            profile_mark(&sim->profile, WORK_GRID);
            if (!(pass->uses & USES_NEIGHBOURS) || sorted)
                grid_copy(&sim->grid, world->store);
            else if (!(sorted = sort(sim, pass->uses & USES_LOAD, error)))
                return false;
            if (pass->uses & USES_LOAD) store_bind_slots(world->store);
            grid_bind(&sim->grid, program);
        }
        profile_mark(&sim->profile, WORK_STEP);
        world_prepare(world, program, (int)(pass - shader->outline.passes.items), &sim->monitor);
        for (size_t part = 0; part < world->store->parts.count; part++)
            program_run(program, world_bind_part(world, program, part));
        sorted &= pass->still;
    }
    profile_mark(&sim->profile, WORK_NONE);
    world->step++;
    world->time += world->inputs.dt;
    sim->changes++;
    return true;
}

bool sim_check(Sim *sim, bool wait, Error *error) {
    World *world = &sim->world;
    if (!wait && !clock_is_due(&sim->next_check, CHECK_SECONDS)) return true;
    if (monitor_check(&sim->monitor, world->behaviour->shader, world->inputs.budget, wait,
                      &sim->prints, error))
        return true;
    uint32_t undone = (uint32_t)world->step - sim->monitor.fault_step;
    world->step -= undone;
    world->time = world->step ? world->time - undone * world->inputs.dt : 0;
    monitor_clear(&sim->monitor);
    return false;
}

void sim_free(Sim *sim) {
    behaviour_destroy(sim->world.behaviour);
    store_destroy(sim->world.store);
    grid_free(&sim->grid);
    monitor_free(&sim->monitor);
    profile_destroy(&sim->profile);
    tools_free(&sim->tools);
    strings_free(&sim->messages);
    prints_free(&sim->prints);
}
