// Gives a new grid its first values.
#include "parts/grids/grids.h"

static bool run_spawn(World *world, Grid *grid, Error *error) {
    Shader *shader = world->behaviour->shader;
    const Pass *spawn = &grid->spec->spawn;
    grid_clear(world, grid);
    program_barrier();
    if (!spawn->function) return true;
    Program *program = shader_program(shader, &program_pass, spawn, error);
    if (!program) return false;
    int stream = STREAM_TABLE_SPAWN - (int)grid->spec->index;
    world_bind(world, program, (ProgramInputs){spawn->uses, stream, &world->monitor});
    grid_run_pass(world, spawn, program);
    program_barrier();
    return monitor_check(&world->monitor, shader, world->inputs.loop_budget, true, world->messages,
                         error);
}

// `old` has the grid's fields, but the other shape.
static void resample(World *world, const Grid *grid, const Store *old, const TableShape *shape,
                     const WordSource *sources) {
    int32_t from_size[3], to_size[3];
    float ratio[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        from_size[axis] = (int32_t)shape->size[axis];
        to_size[axis] = (int32_t)grid->shape.size[axis];
        if (from_size[axis] > 1 && to_size[axis] > 1)
            ratio[axis] = (float)((double)grid->shape.box[axis] * from_size[axis] /
                                  ((double)shape->box[axis] * to_size[axis]));
    }
    for (uint32_t word = 0; word < old->layout.words; word++) {
        if (sources[word].word < 0 || sources[word].half) continue;
        Program *program = grid_kernel(world, "resample", sources[word].to == SCALAR_DOUBLE);
        program_buffer(program, "From", &old->sections.items[0]);
        program_buffer(program, "To", &grid->cells->sections.items[0]);
        program_ints(program, "from_size", 3, from_size);
        program_ints(program, "to_size", 3, to_size);
        program_floats(program, "ratio", 3, ratio);
        program_uint(program, "wraps", grid->spec->wrap);
        program_uint(program, "word", word);
        program_uint(program, "blends", sources[word].to == SCALAR_FLOAT);
        program_dispatch(program, grid->cells->count);
    }
    program_barrier();
}

bool grids_spawn_cells(World *world, const WorldPlan *plan, Resource *cells, const Resource *from,
                       Error *error) {
    (void)plan;
    Grid *grid = grids_of(world)->items;
    while (grid->cells != cells->store) grid++;
    if (!run_spawn(world, grid, error)) return false;
    if (!from && grid->spec->is_cleared) world->tables.items[grid->spec->index].awaits_step = true;
    if (!from) return true;
    TableShape shape;
    if (!table_shape_of(from, &shape))
        return fail(error, "the saved grid '%s' has a size or box that does not fit its cells",
                    grid->spec->name->text);
    // Cells that stand for particles stay with their ids.
    if (table_shape_equal(&shape, &grid->shape) || grid->spec->follows_count)
        return resource_carry(cells, from, (Fit){0}, error);

    // Types are converted first, at the old size.
    const Layout *layout = &grid->cells->layout;
    Resource old = {.store = store_describe(world->device, layout,
                                            shape.size[0] * shape.size[1] * shape.size[2], false)};
    WordSource sources[LAYOUT_MAX_WORDS];
    layout_match(layout, from->store ? &from->store->layout : &from->unread->layout, sources);
    bool ok = old.store->count <= old.store->section_rows;
    if (!ok)
        fail(error, "the old grid '%s' is too large to resample with its new fields",
             grid->spec->name->text);
    ok = ok && store_allocate(old.store, error) && resource_carry(&old, from, (Fit){0}, error);
    if (ok) resample(world, grid, old.store, &shape, sources);
    resource_free(&old);
    return ok;
}
