#include "step/world.h"

#include <math.h>
#include <string.h>

void world_destroy(World *world) {
    if (!world) return;
    array_each (each, &world->features) {
        if (each->feature->destroy) each->feature->destroy(each->state);
        free(each->state);
    }
    array_free(&world->features);
    behaviour_destroy(world->behaviour);
    state_free(&world->state);
    array_free(&world->tables);
    array_free(&world->stages);
    neighbours_release(world->neighbours);
    buffer_destroy(world->jumps);
    free(world->jumps);
    monitor_free(&world->monitor);
    writes_free(&world->writes);
    strings_free(&world->warned);
    free(world);
}

void *world_feature_state(const World *world, const Feature *feature) {
    array_each (each, &world->features)
        if (each->feature == feature) return each->state;
    return NULL;
}

Table world_table(const World *world, const TableSpec *spec) {
    if (spec) return world->tables.items[spec->index];
    return (Table){.store = world->particles, .shape.size = {world->particles->count, 1, 1}};
}

const Table *world_find_table(const World *world, const char *name, Error *error) {
    Nearest nearest = {.wrong = name};
    array_each (table, &world->tables) {
        if (string_is(table->name, name)) return table;
        nearest_offer(&nearest, table->name);
    }
    // Users know every such table as a grid.
    fail(error, "%s has no grid '%.100s'%s", world->behaviour->name, name, nearest.hint);
    return NULL;
}

Population world_population(const World *world) {
    Population population = {.alive = world->particles->count};
    if (world->population)
        readback_now(&world->device->readback, world->population, sizeof population, &population);
    return population;
}

void world_describe(const World *world, const Table *table, cJSON *reply) {
    array_each (each, &world->features)
        if (each->feature->describe && (!table || table->spec->feature == each->feature))
            each->feature->describe(world, table, reply);
}

static bool call_hook(RowAccess access, Hook hook, HookCall call, Error *error) {
    World *world = access.world;
    const Inputs *inputs = &world->inputs;
    Strings said = {0};
    call.messages = &said;
    call.data = world->data;
    call.rows = hook_rows(&access);
    call.session = world->session;
    call.host = (motes_host){.count = world->particles->count,
                             .step = world->clock->step,
                             .time = world->clock->time,
                             .dt = inputs->dt,
                             .seed = inputs->seed,
                             .pointer_down = inputs->pointer_down};
    memcpy(call.host.pointer, inputs->pointer, sizeof call.host.pointer);
    bool ok = hooks_call(world->behaviour, hook, &call, error);
    // A hook that makes the same mistake in every step is told of only once.
    array_each (line, &said)
        if (!string_is(*line, messages_recent(world->messages, 0)->text) ||
            !string_starts(*line, HOOKS_REFUSAL))
            messages_notice(world->messages, "%s", *line);
    strings_free(&said);
    return ok;
}

// Whether the hook exists, and may set a parameter that the shape of the running world depends on.
static bool may_reshape(const World *world, Hook hook) {
    const motes_plugin_info *info = behaviour_info(world->behaviour);
    if (!world_can_reshape(world->behaviour)) return false;
    return (hook == HOOK_BEFORE_STEP && info->before_step) || (hook == HOOK_KEY && info->key) ||
           (hook == HOOK_POINTER && info->pointer);
}

// Calls a hook, and takes back all that it did if the world cannot follow its parameters.
static bool call_and_reshape(RowAccess access, Hook hook, HookCall call, Error *error) {
    World *world = access.world;
    Params *params = &world->behaviour->params;
    Pairs before[RANK_COUNT];
    for (Rank rank = 0; rank < RANK_COUNT; rank++) before[rank] = pairs_copy(&params->ranks[rank]);
    uint64_t version = params->version;
    size_t commands = world->behaviour->commands.count;
    bool returned = call_hook(access, hook, call, error);
    bool follows = hook == HOOK_BEFORE_STEP || params->version != version;
    bool refused = returned && follows && !world_follow_parameters(world, error);
    if (refused) {
        block_roll_back(world->data);
        strings_truncate(&world->behaviour->commands, commands);
    }
    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        if (refused) params_replace(params, rank, &before[rank]);
        pairs_free(&before[rank]);
    }
    return returned && !refused;
}

static bool call_and_land(World *world, Hook hook, HookCall call, Writes *writes, Error *error) {
    RowAccess access = {world, &world->state, writes};
    bool ok = may_reshape(world, hook) ? call_and_reshape(access, hook, call, error)
                                       : call_hook(access, hook, call, error);
    if (ok) writes_land(writes, world, NULL);
    return ok;
}

bool world_call_hook(World *world, Hook hook, HookCall call, Error *error) {
    Writes writes = {0};
    bool ok = call_and_land(world, hook, call, &writes, error);
    if (ok && writes.list.count) world->edits++;
    writes_free(&writes);
    return ok;
}

bool world_call_build_hook(World *world, Hook hook, HookCall call, const State *state,
                           Error *error) {
    return call_hook((RowAccess){world, state, &world->writes}, hook, call, error);
}

// The finaliser of SplitMix64.
static uint64_t scramble(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

// As a float, and in the exact forms that motes_phase needs.
static void bind_time(Program *program, double time) {
    double seconds = floor(time), ticks = floor(ldexp(time - seconds, 32));
    uint64_t fixed = ((uint64_t)llrint(fmod(seconds, 0x1p32)) << 32) + (uint64_t)llrint(ticks);
    program_float(program, "motes_time", (float)time);
    program_double(program, "motes_exact_time", time);
    program_ints(program, "motes_fixed_time", 2,
                 (int32_t[]){(int32_t)fixed, (int32_t)(fixed >> 32)});
    program_float(program, "motes_time_left", (float)(time - seconds - ldexp(ticks, -32)));
}

static void bind_salt(Program *program, const char *name, uint32_t seed, uint64_t step,
                      int stream) {
    uint64_t salt =
        scramble(scramble((uint64_t)seed << 32 | (uint32_t)(stream + 3)) + (stream < 0 ? 0 : step));
    program_ints(program, name, 2, (int32_t[]){(int32_t)salt, (int32_t)(salt >> 32)});
}

void world_bind_salt(const World *world, Program *program, const char *name, int stream) {
    bind_salt(program, name, world->inputs.seed, world->clock->step, stream);
}

void world_bind(const World *world, Program *program, ProgramInputs given) {
    const Inputs *inputs = given.inputs ? given.inputs : &world->inputs;
    const Clock *clock = given.clock ? given.clock : world->clock;
    behaviour_upload(world->behaviour, program);
    array_each (texture, &world->device->textures)
        program_texture(program, texture->sampler, texture->name);
    array_each (each, &world->features)
        if (each->feature->bind) each->feature->bind(world, given.uses, program);
    program_buffer(program, "motes_Record", &given.monitor->record);
    bind_salt(program, "motes_salt", inputs->seed, clock->step, given.stream);
    program_uint(program, "motes_count", world->particles->count);
    program_uint(program, "motes_has_ids", world->particles->with_ids);
    program_uint(program, "motes_step", (uint32_t)clock->step);
    program_uint(program, "motes_seed", inputs->seed);
    bind_time(program, clock->time);
    program_float(program, "motes_dt", (float)inputs->dt);
    program_floats(program, "motes_pointer", 3, inputs->pointer);
    program_uint(program, "motes_pointer_down", inputs->pointer_down);
    program_matrix(program, "motes_view", inputs->view);
    program_matrix(program, "motes_projection", inputs->projection);
    program_uint(program, "motes_budget", inputs->loop_budget);
    program_uint(program, "motes_watched", inputs->watched);
}

bool world_provide(const World *world, Program *program, ProgramInputs given, Error *error) {
    Store *particles = given.particles ? given.particles : world->particles;
    if (!stages_provide(world, particles, given.uses, program, error)) return false;
    world_bind(world, program, given);
    return true;
}

void world_note_moved(const World *world) {
    if (world->neighbours) world->neighbours->provided = (Provided){0};
}

uint32_t world_bind_section(const Store *store, size_t section, Program *program) {
    program_buffer(program, "motes_Store", &store->sections.items[section]);
    program_uint(program, "motes_first", (uint32_t)section * store->section_rows);
    program_uint(program, "motes_part_count", store_section_rows(store, section));
    program_uint(program, "motes_plane", store_plane(store, section));
    return store_section_rows(store, section);
}

bool world_begin_step(World *world, Writes *landed, Error *error) {
    if (!call_and_land(world, HOOK_BEFORE_STEP, (HookCall){0}, landed, error)) return false;
    return world_follow_parameters(world, error);
}

bool world_finish_step(World *world, Error *error) {
    if (!stages_run(world, &world->stages, error)) return false;
    world->clock->step++;
    world->clock->time += world->inputs.dt;
    world->changes++;
    return true;
}

bool world_check(World *world, bool wait, Error *error) {
    array_each (each, &world->features)
        if (each->feature->check) each->feature->check(world, wait);
    if (monitor_check(&world->monitor, world->behaviour->shader, world->inputs.loop_budget, wait,
                      world->messages, error))
        return true;
    monitor_clear(&world->monitor);
    return false;
}

// Shaders know only the low 32 bits of the step.
uint64_t world_fault_step(const World *world) {
    return world->clock->step - ((uint32_t)world->clock->step - world->monitor.fault_step);
}

bool world_step_can_fail(const World *world) {
    const Shader *shader = world->behaviour->shader;
    array_each (pass, &shader->outline.passes)
        if (uses_have(pass->uses, USE_NEIGHBOURS)) return true;
    return monitor_can_fault(shader);
}

bool world_can_reshape(const Behaviour *behaviour) {
    const Outline *outline = &behaviour->shader->outline;
    return outline->tables.count || outline->repeats.count;
}

bool world_check_parameters(const Behaviour *behaviour, Error *error) {
    array_each (spec, &behaviour->shader->outline.tables)
        if (!table_shape_wanted(behaviour, spec, 1, &(TableShape){0}, error)) return false;
    Stages stages = {0};
    bool ok = stages_plan(&stages, behaviour, error);
    array_free(&stages);
    return ok;
}
