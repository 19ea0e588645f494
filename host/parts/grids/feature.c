// `#pragma motes grid`: tables of cells that passes read and add to. These are its hooks.
#include "parts/grids/add_methods.h"
#include "parts/grids/adds.h"
#include "parts/grids/code.h"
#include "parts/grids/light_passes.h"
#include "parts/grids/order.h"

#include <cJSON.h>

typedef struct {
    Grids grids;
    Adds adds;
    GridOrder order;
} GridsState;

static GridsState *state_of(const World *world) {
    return world_feature_state(world, &grids_feature);
}

Grids *grids_of(const World *world) {
    return &state_of(world)->grids;
}

Adds *adds_of(const World *world) {
    return &state_of(world)->adds;
}

GridOrder *grid_order_of(const World *world) {
    return &state_of(world)->order;
}

static void destroy(void *target) {
    GridsState *state = target;
    grids_free(&state->grids);
    adds_free(&state->adds);
    grid_order_free(&state->order);
}

static bool scan(Outline *outline, void *spec, Error *error) {
    (void)error;
    grid_adds_prepare(outline);
    for (size_t i = 0; i < outline->passes.count; i++)
        ((GridsSpec *)spec)->is_light[i] = pass_is_light(outline, &outline->passes.items[i]);
    array_each (grid, &outline->tables) {
        if (outline_adds_to(outline, grid)) outline->can_fault = true;
        if (grid->shade.function)
            array_push(&outline->extra_programs, (ExtraProgram){&grid_shade_program, &grid->shade});
    }
    return true;
}

static const ResourceKind resources[] = {
    {RESOURCE_GRID, RESOURCE_CHANGES | RESOURCE_RESTARTS | RESOURCE_MEASURED, .after_hooks = true,
     .declare = grids_declare, .migrate = grids_spawn_cells},
    {RESOURCE_SCALES, RESOURCE_CHANGES | RESOURCE_RESTARTS, .declare = adds_declare_scales,
     .migrate = adds_migrate_scales},
    {0},
};

static bool order_particles(World *world, const Stage *stage, Error *error) {
    (void)stage;
    return grid_order_update(world, error);
}

static bool clear_grids(World *world, const Stage *stage, Error *error) {
    (void)stage, (void)error;
    array_each (grid, grids_of(world))
        if (grid->spec->is_cleared) grid_clear(world, grid);
    array_each (table, &world->tables) table->awaits_step = false;
    return true;
}

static void plan_step(Planner *planner, const Shader *shader) {
    // The sort ends with its own barrier, and comes before anything is made from the particles.
    if (grid_code_leading_grid(shader))
        planner_add(planner, (Stage){order_particles, .work = WORK_SEARCH});
    Data cleared = 0;
    array_each (grid, &shader->outline.tables)
        if (grid->is_cleared) cleared |= data_of(grid->reads);
    if (cleared) planner_add(planner, (Stage){clear_grids, .writes = cleared, WORK_STEP});
}

// All the grids share one buffer of sums, so the first one's adds stand for it.
static Data sums_of(const Outline *outline) {
    return data_of(grid_details(&outline->tables.items[0])->adds);
}

static void plan_before_pass(Planner *planner, const Outline *outline, Stage *stage) {
    (void)planner;
    if (grids_are_added_to(outline, stage->pass->uses)) stage->writes |= sums_of(outline);
}

// Runs a pass again, if the amounts that it added did not suit their scale.
static bool retry_pass(World *world, const Stage *stage, Error *error) {
    const Pass *pass = stage->pass;
    Program *program = shader_program(world->behaviour->shader, &program_pass, pass, error);
    if (!program) return false;
    if (!adds_review(world, pass, program)) return true;
    // A pass over cells has just made the spare its grid, and must read the old cells once more.
    Grid *grid = pass->table ? &grids_of(world)->items[pass->table->index] : NULL;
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

static void plan_after_pass(Planner *planner, const Outline *outline, const Stage *stage) {
    const Pass *pass = stage->pass;
    if (pass_may_retry(outline, pass)) {
        Stage retry = *stage;
        retry.run = retry_pass;
        planner_add(planner, retry);
    }
    Data added = 0;
    array_each (grid, &outline->tables)
        if (grid_is_added_to(grid, pass->uses)) added |= data_of(grid->reads);
    if (added)
        planner_add(planner,
                    (Stage){resolve_adds, .writes = sums_of(outline) | added, WORK_STEP, pass});
}

static void bind_pass(World *world, const Stage *stage, Program *program) {
    if (grids_are_added_to(world_outline(world), stage->pass->uses))
        adds_bind(world, stage->pass, stage->run == retry_pass, program);
}

static bool bind_section(const World *world, size_t section, Program *program) {
    adds_bind_part(world, section, program);
    return false;
}

static void describe(const World *world, const Table *table, cJSON *reply) {
    (void)world;
    if (!table) return;
    cJSON_AddBoolToObject(reply, "wrap", table->spec->wrap);
    cJSON_AddBoolToObject(reply, "clear", table->spec->is_cleared);
}

const Feature grids_feature = {
    .pragma =
        {"grid",
         "TYPE NAME [size=X[,Y[,Z]]] [box=B] [wrap] [clear] [min=FIELD,...] [max=FIELD,...] "
         "[warn=FIELD,...] [unit=U] [unit.FIELD=U], where sizes are whole numbers, int uniforms "
         "or `count`, and all are above zero",
         grids_read_pragma, "wrap clear unit", .may_repeat = true, .declares_table = true},
    .spec_size = sizeof(GridsSpec),
    .find_uses = grids_find_uses,
    .scan = scan,
    .free_spec = grids_free_spec,
    .define = grid_code_define,
    .write = grid_code_write,
    .resources = resources,
    .state_size = sizeof(GridsState),
    .reorders = grid_order_is_wanted,
    .bytes = grids_scratch_bytes,
    .create = grids_create,
    .destroy = destroy,
    .plan_step = plan_step,
    .plan_before_pass = plan_before_pass,
    .plan_after_pass = plan_after_pass,
    .bind = grids_bind,
    .bind_pass = bind_pass,
    .run_section = bind_section,
    .table_shape = grid_shape_wanted,
    .run_over_table = grid_run_pass,
    .explain_fault = adds_explain,
    .check = adds_check,
    .describe = describe,
};
