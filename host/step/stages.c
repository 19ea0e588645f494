#include "step/stages.h"

#include "parts/grids/add_methods.h"
#include "parts/grids/code.h"
#include "step/world.h"

// llvmpipe would cut short the loop that orders a fuller cell.
enum { SOFTWARE_FULLEST_CELL = 60000 };

static bool sort_particles(World *world, const Stage *stage, Error *error) {
    const Shader *shader = world->behaviour->shader;
    double radius[3];
    behaviour_quantity(world->behaviour, shader->outline.radius, radius);
    SearchSpace space = {.radius = radius[0], .wraps = shader->outline.wrap};
    behaviour_quantity(world->behaviour, shader->outline.box, space.box);
    uint32_t fullest = MIN(shader->guard ? world->inputs.loop_budget : UINT32_MAX,
                           shader->gpu->software ? SOFTWARE_FULLEST_CELL : UINT32_MAX);
    return neighbours_sort(world->neighbours, world->particles, space, stage->writes & DATA_SLOTS,
                           fullest, error);
}

static bool copy_particles(World *world, const Stage *stage, Error *error) {
    (void)stage, (void)error;
    neighbours_copy(world->neighbours, world->particles);
    return true;
}

static bool find_slots(World *world, const Stage *stage, Error *error) {
    (void)stage, (void)error;
    store_slots(world->particles);
    return true;
}

static bool find_far_field(World *world, const Stage *stage, Error *error) {
    (void)stage;
    return far_compute(world, error);
}

// The stages that the host adds by itself, when a pass reads something that is out of date.
static const struct {
    unsigned makes;
    unsigned from;    // Writing any of these puts what it makes out of date.
    unsigned can_add; // It makes these too on the way, if they are wanted.
    bool (*run)(World *world, const Stage *stage, Error *error);
} makers[] = {
    {DATA_FAR, DATA_PARTICLES, 0, find_far_field},
    {DATA_CELLS, DATA_POSITIONS, DATA_COPY | DATA_SLOTS, sort_particles},
    {DATA_COPY, DATA_PARTICLES, 0, copy_particles},
    {DATA_SLOTS, DATA_CELLS, 0, find_slots},
};

unsigned stages_reads(unsigned uses) {
    return DATA_PARTICLES | (uses & USES_NEIGHBOURS ? DATA_COPY | DATA_CELLS : 0) |
           (uses & USES_LOAD ? DATA_COPY | DATA_SLOTS : 0) | (uses & USES_FAR ? DATA_FAR : 0) |
           (uses & USES_READ_GRIDS);
}

static void bind_reads(World *world, unsigned reads, Program *program) {
    if (reads & DATA_COPY) neighbours_bind_copy(world->neighbours, program);
    if (reads & DATA_CELLS) neighbours_bind_cells(world->neighbours, program);
    if (reads & DATA_FAR) far_bind(&world->far, program);
    if (reads & DATA_SLOTS) neighbours_bind_slots(world->neighbours, world->particles, program);
    grids_bind(world, reads, program);
}

int stages_stream(const World *world, const Stage *stage) {
    int index = (int)(stage->pass - world->behaviour->shader->outline.passes.items);
    return index + STREAM_REPEAT * (int)stage->earlier_runs;
}

Program *stages_prepare_pass(World *world, const Stage *stage, Error *error) {
    Program *program = shader_program(world->behaviour->shader, &program_pass, stage->pass, error);
    if (!program) return NULL;
    bind_reads(world, stage->reads, program);
    world_bind_inputs(world, program, stages_stream(world, stage), &world->monitor);
    program_uint(program, "motes_round", stage->round);
    if (stage->writes & DATA_SUMS) adds_bind(world, stage->pass, stage->is_retry, program);
    births_bind_pass(world, stage->pass, program);
    return program;
}

static bool run_pass(World *world, const Stage *stage, Error *error) {
    PassPartner partner = world->partner;
    bool is_last = stage == &world->stages.items[world->stages.count - 1];
    if (is_last && partner.run && partner.run(partner.context, world, stage)) return true;
    Program *program = stages_prepare_pass(world, stage, error);
    if (!program) return false;
    if (stage->pass->grid) {
        grid_visit(&world->grids.items[stage->pass->grid->index], stage->pass, program);
        // The slots that a sort has found for this pass are the copy's, and not the store's.
        if (stage->reads & DATA_CELLS) world->particles->slots_fresh = false;
        return true;
    }
    for (size_t part = 0; part < world->particles->parts.count; part++)
        births_visit(world, part, program);
    return true;
}

// Runs a pass again, if the amounts that it added did not suit their scale.
static bool retry_pass(World *world, const Stage *stage, Error *error) {
    const Pass *pass = stage->pass;
    Program *program = shader_program(world->behaviour->shader, &program_pass, pass, error);
    if (!program) return false;
    if (!adds_review(world, pass, program)) return true;
    // A pass over cells has just made the spare its grid, and must read the old cells once more.
    Grid *grid = pass->grid ? &world->grids.items[pass->grid->index] : NULL;
    if (grid) grid_swap(grid);
    adds_retry(world, pass, stages_prepare_pass(world, stage, error));
    if (grid) grid_swap(grid);
    return true;
}

static bool resolve_adds(World *world, const Stage *stage, Error *error) {
    (void)error;
    adds_resolve(world, stage->pass);
    return true;
}

static bool land_births(World *world, const Stage *stage, Error *error) {
    (void)error;
    births_land(world, stage->pass);
    return true;
}

static bool order_by_grid(World *world, const Stage *stage, Error *error) {
    (void)stage;
    return grid_order_update(world, error);
}

static bool clear_grids(World *world, const Stage *stage, Error *error) {
    (void)error;
    array_each (grid, &world->grids) {
        if (stage->writes & grid_reads(grid->spec)) grid_clear(world, grid);
        grid->is_new = false;
        world->tables.items[grid->spec->index].awaits_step = false;
    }
    return true;
}

typedef struct {
    const Behaviour *behaviour;
    Stages stages;
    uint32_t runs[OUTLINE_MAX_PASSES]; // Of each pass, so far.
    unsigned fresh;                    // What is up to date after the stages so far.
    unsigned reading, writing;         // What the stages since the last barrier use.
    bool only_copy_sorted;             // No pass has put the store in the last sort's order.
} Planner;

static void add_stage(Planner *planner, Stage stage) {
    stage.waits =
        (stage.reads | stage.writes) & planner->writing || stage.writes & planner->reading;
    planner->reading = stage.reads | (stage.waits ? 0 : planner->reading);
    planner->writing = stage.writes | (stage.waits ? 0 : planner->writing);
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        if (stage.writes & makers[i].from) planner->fresh &= ~makers[i].makes;
    planner->fresh |= stage.writes;
    array_push(&planner->stages, stage);
}

static void add_makers(Planner *planner, unsigned reads) {
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        if (reads & makers[i].makes & ~planner->fresh)
            add_stage(planner, (Stage){.run = makers[i].run,
                                       .reads = DATA_PARTICLES,
                                       .writes = makers[i].makes | (makers[i].can_add & reads),
                                       .work = WORK_SEARCH});
}

static void add_pass(Planner *planner, size_t index, uint32_t round) {
    const Pass *pass = &planner->behaviour->shader->outline.passes.items[index];
    unsigned added = (pass->uses & USES_ADD_GRIDS) / USES_ADD_GRID * USES_READ_GRID;
    unsigned writes =
        pass->grid ? grid_reads(pass->grid) : DATA_PARTICLES | (pass->still ? 0 : DATA_POSITIONS);
    Stage stage = {.run = run_pass,
                   .reads = stages_reads(pass->uses),
                   .writes = writes | (added ? DATA_SUMS : 0),
                   .work = WORK_STEP,
                   .pass = pass,
                   .round = round,
                   .earlier_runs = planner->runs[index]++};
    // A pass over cells leaves the store in its old order, so its sort serves only others like it.
    if (planner->only_copy_sorted && (!pass->grid || stage.reads & DATA_SORT & ~planner->fresh)) {
        planner->fresh &= ~(unsigned)DATA_SORT;
        planner->only_copy_sorted = false;
    }
    if (pass->grid && stage.reads & DATA_CELLS & ~planner->fresh) planner->only_copy_sorted = true;
    add_makers(planner, stage.reads);
    add_stage(planner, stage);
    if (pass_may_retry(&planner->behaviour->shader->outline, pass)) {
        stage.run = retry_pass;
        stage.is_retry = true;
        add_stage(planner, stage);
    }
    if (added)
        add_stage(planner, (Stage){resolve_adds, .writes = DATA_SUMS | added, WORK_STEP, pass});
    if (pass->uses & (USES_EMIT | USES_DIE))
        add_stage(planner,
                  (Stage){land_births, .writes = DATA_PARTICLES | DATA_POSITIONS, WORK_STEP, pass});
}

static double times_of(const Behaviour *behaviour, const Repeat *repeat) {
    double times[3];
    behaviour_quantity(behaviour, repeat->times, times);
    return MAX(times[0], 0);
}

// Adds the passes from `first` up to `end`. The repeats within them come before `repeats_end`,
// since the outline lists an inner repeat before the one around it.
static void add_passes(Planner *planner, size_t first, size_t end, size_t repeats_end,
                       uint32_t round) {
    const Repeat *repeats = planner->behaviour->shader->outline.repeats.items;
    while (first < end) {
        size_t outer = repeats_end;
        while (outer > 0 && repeats[outer - 1].first != first) outer--;
        if (!outer) {
            add_pass(planner, first++, round);
            continue;
        }
        const Repeat *repeat = &repeats[outer - 1];
        uint32_t times = (uint32_t)times_of(planner->behaviour, repeat);
        for (uint32_t i = 0; i < times; i++) add_passes(planner, first, repeat->end, outer - 1, i);
        first = repeat->end;
    }
}

// A repeat of nothing counts too, so that planning is always quick.
static bool check_repeats(const Behaviour *behaviour, Error *error) {
    enum { MOST_RUNS = 65536 };
    const Outline *outline = &behaviour->shader->outline;
    double total = 0;
    for (size_t pass = 0; pass < outline->passes.count; pass++) {
        double runs = 1;
        array_each (repeat, &outline->repeats)
            if (repeat->first <= pass && pass < repeat->end)
                runs *= MAX(times_of(behaviour, repeat), 1);
        total += runs;
    }
    return total <= MOST_RUNS ||
           source_fail(outline->source, outline->repeats.items[0].pragma, error,
                       "these repeats make %.0f passes in a step, and the limit is %d", total,
                       MOST_RUNS);
}

bool stages_plan(Stages *stages, const Behaviour *behaviour, Error *error) {
    const Outline *outline = &behaviour->shader->outline;
    if (!check_repeats(behaviour, error)) return false;
    Planner planner = {.behaviour = behaviour};
    // It ends with a barrier of its own, and comes before anything is made from the particles.
    if (grid_code_leading_grid(behaviour->shader))
        add_stage(&planner, (Stage){order_by_grid, .work = WORK_SEARCH});
    unsigned cleared = 0;
    array_each (grid, &outline->grids) cleared |= grid->clear ? grid_reads(grid) : 0;
    if (cleared) add_stage(&planner, (Stage){clear_grids, .writes = cleared, WORK_STEP});
    add_passes(&planner, 0, outline->passes.count, outline->repeats.count, 0);
    array_free(stages);
    *stages = planner.stages;
    return true;
}

bool stages_run(World *world, const Stages *stages, Error *error) {
    Profile *profile = &world->device->profile;
    bool ok = true;
    for (const Stage *stage = stages->items; ok && stage < stages->items + stages->count; stage++) {
        if (stage->waits) program_barrier();
        profile_mark(profile, stage->work);
        ok = stage->run(world, stage, error);
    }
    program_barrier();
    profile_mark(profile, WORK_NONE);
    return ok;
}

bool stages_provide(World *world, unsigned reads, Program *program, Error *error) {
    Planner planner = {0};
    add_makers(&planner, reads);
    bool ok = true;
    array_each (stage, &planner.stages) {
        ok = ok && stage->run(world, stage, error);
        program_barrier();
    }
    array_free(&planner.stages);
    bind_reads(world, reads, program);
    return ok;
}
