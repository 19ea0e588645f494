#include "step/stages.h"

#include "step/world.h"

// llvmpipe would cut short the loop that orders a fuller cell.
enum { SOFTWARE_FULLEST_CELL = 60000 };

static bool sort(const World *world, Store *particles, bool finds_slots, Error *error) {
    const Shader *shader = world->behaviour->shader;
    double radius[3];
    behaviour_quantity(world->behaviour, shader->outline.radius, radius);
    SearchSpace space = {.radius = radius[0],
                         .wraps = shader->outline.wrap,
                         .may_be_flat = outline_may_be_flat(&shader->outline)};
    behaviour_quantity(world->behaviour, shader->outline.box, space.box);
    uint32_t fullest = MIN(shader->guard ? world->inputs.loop_budget : UINT32_MAX,
                           shader->gpu->software ? SOFTWARE_FULLEST_CELL : UINT32_MAX);
    return neighbours_sort(world->neighbours, particles, space, finds_slots, fullest, error);
}

static bool sort_particles(World *world, const Stage *stage, Error *error) {
    return sort(world, world->particles, stage->writes & DATA_SLOTS, error);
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

static const Product core_products[] = {
    {DATA_CELLS, DATA_POSITIONS, sort_particles, .can_add = DATA_COPY | DATA_SLOTS},
    {DATA_COPY, DATA_PARTICLES, copy_particles},
    {DATA_SLOTS, DATA_CELLS, find_slots},
};

// What of the core's data code with these uses reads.
static Data core_reads(Uses uses) {
    Data reads = DATA_PARTICLES;
    if (uses_have(uses, USE_NEIGHBOURS)) reads |= DATA_COPY | DATA_CELLS;
    if (uses_have(uses, USE_LOAD)) reads |= DATA_COPY | DATA_SLOTS;
    return reads;
}

static void bind_reads(const World *world, const Store *particles, Data reads, Program *program) {
    if (reads & DATA_COPY) neighbours_bind_copy(world->neighbours, program);
    if (reads & DATA_CELLS) neighbours_bind_cells(world->neighbours, program);
    if (reads & DATA_SLOTS) neighbours_bind_slots(world->neighbours, particles, program);
}

int stages_stream(const World *world, const Stage *stage) {
    int index = (int)(stage->pass - world->behaviour->shader->outline.passes.items);
    return index + STREAM_REPEAT * (int)stage->earlier_runs;
}

Program *stages_prepare_pass(World *world, const Stage *stage, Error *error) {
    Program *program = shader_program(world->behaviour->shader, &program_pass, stage->pass, error);
    if (!program) return NULL;
    bind_reads(world, world->particles, stage->reads, program);
    world_bind(world, program,
               (ProgramInputs){stage->pass->uses, stages_stream(world, stage), &world->monitor});
    program_uint(program, "motes_round", stage->round);
    array_each (each, &world->features)
        if (each->feature->bind_pass) each->feature->bind_pass(world, stage, program);
    return program;
}

static void run_section(const World *world, size_t section, Program *program) {
    uint32_t rows = world_bind_section(world->particles, section, program);
    array_each (each, &world->features)
        if (each->feature->run_section && each->feature->run_section(world, section, program))
            return;
    program_dispatch(program, rows);
}

static bool run_pass(World *world, const Stage *stage, Error *error) {
    PassPartner partner = world->partner;
    bool is_last = stage == &world->stages.items[world->stages.count - 1];
    if (is_last && partner.run && partner.run(partner.context, world, stage)) return true;
    Program *program = stages_prepare_pass(world, stage, error);
    if (!program) return false;
    if (stage->pass->table) {
        stage->pass->table->feature->run_over_table(world, stage->pass, program);
        // The slots that a sort has found for this pass are the copy's, and not the store's.
        if (stage->reads & DATA_CELLS) world->particles->slots_fresh = false;
        return true;
    }
    for (size_t section = 0; section < world->particles->sections.count; section++)
        run_section(world, section, program);
    return true;
}

struct Planner {
    const Behaviour *behaviour;
    Stages stages;
    uint32_t runs[OUTLINE_MAX_PASSES]; // Of each pass, so far.
    ARRAY(Product) products;           // Those that have been asked for.
    Data fresh;                        // What is up to date after the stages so far.
    Data reading, writing;             // What the stages since the last barrier use.
    bool only_copy_sorted;             // No pass has put the store in the last sort's order.
};

void planner_add(Planner *planner, Stage stage) {
    stage.waits =
        (stage.reads | stage.writes) & planner->writing || stage.writes & planner->reading;
    if (stage.waits) planner->reading = planner->writing = 0;
    planner->reading |= stage.reads;
    planner->writing |= stage.writes;
    array_each (product, &planner->products)
        if (stage.writes & product->from) planner->fresh &= ~product->makes;
    planner->fresh |= stage.writes;
    array_push(&planner->stages, stage);
}

void planner_provide(Planner *planner, Product product, const Stage *pass) {
    bool is_known = false;
    array_each (known, &planner->products)
        if (known->makes == product.makes) is_known = true;
    if (!is_known) array_push(&planner->products, product);
    if (!(pass->reads & product.makes & ~planner->fresh)) return;
    planner_add(planner, (Stage){.run = product.run,
                                 .reads = DATA_PARTICLES,
                                 .writes = product.makes | (product.can_add & pass->reads),
                                 .work = WORK_SEARCH});
}

static void provide_other_particles(Planner *planner, const Stage *stage) {
    // A pass over another table leaves the store in its old order, so its sort serves only others
    // like it.
    bool over_particles = !stage->pass->table;
    if (planner->only_copy_sorted &&
        (over_particles || stage->reads & DATA_SORT & ~planner->fresh)) {
        planner->fresh &= ~(Data)DATA_SORT;
        planner->only_copy_sorted = false;
    }
    if (!over_particles && stage->reads & DATA_CELLS & ~planner->fresh)
        planner->only_copy_sorted = true;
    for (size_t i = 0; i < COUNT_OF(core_products); i++)
        planner_provide(planner, core_products[i], stage);
}

static Data writes_of(const Pass *pass) {
    if (pass->table) return data_of(pass->table->reads);
    return pass->moves ? DATA_PARTICLES | DATA_POSITIONS : DATA_PARTICLES;
}

static void add_pass(Planner *planner, size_t index, uint32_t round) {
    const Outline *outline = &planner->behaviour->shader->outline;
    const Pass *pass = &outline->passes.items[index];
    Stage stage = {.run = run_pass,
                   .reads = core_reads(pass->uses),
                   .writes = writes_of(pass),
                   .work = WORK_STEP,
                   .pass = pass,
                   .round = round,
                   .earlier_runs = planner->runs[index]++};
    for (Use use = 0; use < outline->host_functions.count; use++)
        if (uses_have(pass->uses, use)) stage.reads |= data_of(use);
    // Features go first: between a sort and its pass, the store is not in the order that it claims.
    array_each (active, &outline->features)
        if (active->feature->plan_before_pass)
            active->feature->plan_before_pass(planner, outline, &stage);
    provide_other_particles(planner, &stage);
    planner_add(planner, stage);
    array_each (active, &outline->features)
        if (active->feature->plan_after_pass)
            active->feature->plan_after_pass(planner, outline, &stage);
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
    if (total <= MOST_RUNS) return true;
    return source_fail(outline->source, outline->repeats.items[0].pragma, error,
                       "these repeats make %.0f passes in a step, and the limit is %d", total,
                       MOST_RUNS);
}

bool stages_plan(Stages *stages, const Behaviour *behaviour, Error *error) {
    const Outline *outline = &behaviour->shader->outline;
    if (!check_repeats(behaviour, error)) return false;
    Planner planner = {.behaviour = behaviour};
    for (size_t i = 0; i < COUNT_OF(core_products); i++)
        array_push(&planner.products, core_products[i]);
    array_each (active, &outline->features)
        if (active->feature->plan_step) active->feature->plan_step(&planner, behaviour->shader);
    add_passes(&planner, 0, outline->passes.count, outline->repeats.count, 0);
    array_free(&planner.products);
    array_free(stages);
    *stages = planner.stages;
    return true;
}

bool stages_run(World *world, const Stages *stages, Error *error) {
    Profile *profile = &world->device->profile;
    world_note_moved(world);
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

static bool is_provided(const Provided *last, const Provided *wanted) {
    if (last->data != wanted->data || last->particles != wanted->particles) return false;
    if (last->changes != wanted->changes || last->params_version != wanted->params_version)
        return false;
    // Reading the store by id since the sort has put its own slots in place of the copy's.
    bool needs_slots_of_copy = wanted->data & DATA_CELLS && wanted->data & DATA_SLOTS;
    if (needs_slots_of_copy && wanted->particles->slots_fresh) return false;
    return last->loop_budget == wanted->loop_budget;
}

static bool sort_or_copy(const World *world, Store *particles, Data reads, Error *error) {
    if (reads & DATA_CELLS) {
        if (!sort(world, particles, reads & DATA_SLOTS, error)) return false;
        // A sort moves particles in the copy alone. A pass would move them in the store to match,
        // but drawing leaves that as it is, so the slots that the sort found are not the store's.
        particles->slots_fresh = false;
    } else {
        neighbours_copy(world->neighbours, particles);
    }
    program_barrier();
    return true;
}

bool stages_provide(const World *world, Store *particles, Uses uses, Program *program,
                    Error *error) {
    if (!uses_other_particles(uses)) return true;
    Data reads = core_reads(uses);
    Provided wanted = {reads, particles, world->changes, world->behaviour->params.version,
                       world->inputs.loop_budget};
    if (!is_provided(&world->neighbours->provided, &wanted)) {
        world_note_moved(world);
        if (!sort_or_copy(world, particles, reads, error)) return false;
        world->neighbours->provided = wanted;
    }
    if (!(reads & DATA_CELLS)) store_slots(particles);
    bind_reads(world, particles, reads, program);
    return true;
}
