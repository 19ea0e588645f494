#include "parts/grids/grids.h"

#include "lib/number.h"
#include "parts/grids/add_methods.h"
#include "parts/grids/adds.h"
#include "parts/grids/code.h"
#include "step/world.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

Store *grid_cells(const State *state, const TableSpec *spec) {
    return state_find(state, spec->resource)->store;
}

static bool check_units(const Behaviour *behaviour, const TableSpec *spec, Error *error) {
    for (uint32_t i = 0; i < spec->layout.count; i++) {
        Quantity unit = grid_field_rule(spec, &spec->layout.fields[i]).unit;
        double value[3];
        behaviour_quantity(behaviour, unit, value);
        if (unit.uniform && !(value[0] >= 1e-30 && value[0] <= 1e30))
            return source_fail(&behaviour->shader->source, spec->pragma, error,
                               "a unit of the grid '%s' must be above zero, but %s is %g",
                               spec->name->text, unit.uniform->text, value[0]);
    }
    return true;
}

bool grid_shape_wanted(const Behaviour *behaviour, const TableSpec *spec, uint32_t count,
                       TableShape *shape, Error *error) {
    const Source *source = &behaviour->shader->source;
    double box[3], size[3], cells = 1;
    behaviour_quantity(behaviour, spec->box, box);
    for (int axis = 0; axis < 3; axis++) {
        behaviour_quantity(behaviour, spec->size[axis], size);
        if (!spec->size[axis].uniform) size[0] = spec->size[axis].number;
        if (spec->follows_count && axis == 0) size[0] = count;
        if (spec->size[axis].uniform && size[0] < 1)
            return source_fail(source, spec->pragma, error,
                               "the size of the grid '%s' must be at least 1, but %s is %.0f",
                               spec->name->text, spec->size[axis].uniform->text, size[0]);
        if (size[0] > 1 && spec->box.uniform && !(box[axis] >= 1e-30 && box[axis] <= 1e30))
            return source_fail(source, spec->pragma, error,
                               "the box of the grid '%s' must be above zero, but %s has %g",
                               spec->name->text, spec->box.uniform->text, box[axis]);
        shape->size[axis] = (uint32_t)size[0];
        shape->box[axis] = (float)box[axis];
        cells *= size[0];
    }
    if (cells > TABLE_MOST_CELLS)
        return source_fail(source, spec->pragma, error,
                           "the grid '%s' is too large: it has %.0f cells, and the limit is %d",
                           spec->name->text, cells, TABLE_MOST_CELLS);
    return check_units(behaviour, spec, error);
}

// The most bytes of cells that every program of the behaviour can read.
static size_t byte_limit(const World *world, const TableSpec *spec) {
    size_t limit = world->device->gpu->block_limit;
    GLint texels = 0;
    Uses reading_all = {0};
    array_each (grid, &world_outline(world)->tables) uses_add(&reading_all, grid->reads);
    if (!grid_code_uses_texture(world_outline(world), spec, reading_all)) return limit;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    return MIN(limit, (size_t)texels * sizeof(Word));
}

bool grids_declare(World *world, const WorldPlan *plan, Resource blank, Error *error) {
    const Shader *shader = world->behaviour->shader;
    array_each (spec, &shader->outline.tables) {
        TableShape shape = {0};
        if (!grid_shape_wanted(world->behaviour, spec, plan->count, &shape, error)) return false;
        Resource grid = blank;
        string_put(grid.name, sizeof grid.name, spec->resource);
        table_shape_put(&shape, &grid);
        grid.store = store_describe(world->device, &spec->layout,
                                    shape.size[0] * shape.size[1] * shape.size[2], false);
        state_put(&world->state, grid);
        if (store_bytes(grid.store) > byte_limit(world, spec))
            return source_fail(&shader->source, spec->pragma, error,
                               "the grid '%s' is too large: it needs %s, and this GPU's limit for "
                               "one grid is %s",
                               spec->name->text, number_bytes((double)store_bytes(grid.store)).text,
                               number_bytes((double)byte_limit(world, spec)).text);
    }
    return true;
}

static bool needs_spare(const Outline *outline, const TableSpec *spec) {
    array_each (pass, &outline->passes)
        if (pass->table == spec && grid_is_read(spec, pass->uses)) return true;
    return false;
}

size_t grids_scratch_bytes(const World *world) {
    const Outline *outline = world_outline(world);
    size_t bytes = adds_kept_bytes(world);
    array_each (spec, &outline->tables) {
        const Store *cells = grid_cells(&world->state, spec);
        if (needs_spare(outline, spec)) bytes += store_bytes(cells);
        if (outline_adds_to(outline, spec)) bytes += adds_bytes(spec, cells);
    }
    return bytes;
}

bool grid_has_doubles(const TableSpec *spec) {
    for (uint32_t i = 0; i < spec->layout.count; i++)
        if (spec->layout.fields[i].type.scalar == SCALAR_DOUBLE) return true;
    return false;
}

// What `clear` gives a word of a cell.
static Word blank_word(const TableSpec *spec, const Field *field) {
    Combine combine = grid_field_rule(spec, field).combine;
    if (combine == COMBINE_SUM) return (Word){0};
    return word_from(combine == COMBINE_MIN ? FLT_MAX : -FLT_MAX, field->type.scalar);
}

static void write_blank_cell(Grid *grid) {
    const Layout *layout = &grid->spec->layout;
    Word cell[LAYOUT_MAX_WORDS];
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++)
        for (uint32_t word = 0; word < type_words(field->type); word++)
            cell[field->offset + word] = blank_word(grid->spec, field);
    buffer_resize_small(&grid->blank_cell, layout->words * sizeof(Word));
    buffer_write(&grid->blank_cell, 0, grid->blank_cell.size, cell);
}

static bool require_kernels(Device *device, bool doubles, Error *error) {
    // The kernels for floats leave out the first.
    static const Define for_doubles[] = {
        {"DOUBLES", 1},
        ADDS_DEFINES,
        DEFINE(ADDS_COLUMNS),
        DEFINE(ADDS_FAULT_OF_AMOUNT),
        DEFINE(GRID_CELLS_IN_GROUP),
        DEFINE(ADD_WHOLE),
        DEFINE(ADD_FLAG),
        DEFINE(ADD_FIXED),
        DEFINE(ADD_SCALED),
        DEFINE(ADD_MIN),
        DEFINE(ADD_MAX),
        DEFINE(SCALAR_FLOAT),
        DEFINE(SCALAR_INT),
        DEFINE(SCALAR_DOUBLE),
        {0},
    };
    // Only for a grid that has doubles, since some GPUs must emulate them.
    if (doubles &&
        !kernels_require(&device->kernels, (KernelSet){"grids+doubles", for_doubles}, error))
        return false;
    return kernels_require(&device->kernels, (KernelSet){"grids", for_doubles + 1}, error);
}

bool grids_create(World *world, Error *error) {
    array_each (table, &world->tables) {
        const TableSpec *spec = table->spec;
        if (!require_kernels(world->device, grid_has_doubles(spec), error)) return false;
        Grid grid = {.spec = spec, .shape = table->shape, .cells = table->store};
        if (needs_spare(world_outline(world), spec) &&
            !buffer_resize(&grid.spare, store_bytes(grid.cells), error))
            return false;
        write_blank_cell(&grid);
        array_push(grids_of(world), grid);
        table->awaits_step = spec->is_cleared && world->clock->step == 0;
    }
    return adds_create(world, error);
}

void grids_free(Grids *grids) {
    array_each (grid, grids) {
        buffer_destroy(&grid->spare);
        buffer_destroy(&grid->blank_cell);
        glDeleteTextures(1, &grid->texture);
    }
    array_free(grids);
}

void grids_bind(const World *world, Uses uses, Program *program) {
    array_each (grid, grids_of(world)) {
        uint32_t index = grid->spec->index;
        int32_t size[3], inverse[3];
        float cells_per_unit[3], cell_size[3];
        for (int axis = 0; axis < 3; axis++) {
            size[axis] = (int32_t)grid->shape.size[axis];
            inverse[axis] = (int32_t)(UINT32_MAX / grid->shape.size[axis]);
            cell_size[axis] = (float)(2.0 * grid->shape.box[axis] / size[axis]);
            cells_per_unit[axis] =
                size[axis] > 1 ? (float)(size[axis] / (2.0 * grid->shape.box[axis])) : 0;
        }
        program_ints(program, GRID_NAMES("size")[index], 3, size);
        if (grid->spec->wrap) program_ints(program, GRID_NAMES("inverse")[index], 3, inverse);
        program_floats(program, GRID_NAMES("cells_per_unit")[index], 3, cells_per_unit);
        program_floats(program, GRID_NAMES("cell_size")[index], 3, cell_size);
        if (!grid_is_read(grid->spec, uses)) continue;
        if (grid_code_uses_texture(world_outline(world), grid->spec, uses))
            program_buffer_as_texture(program, GRID_NAMES("words")[index],
                                      &grid->cells->sections.items[0], &grid->texture, GL_R32UI);
        else
            program_buffer(program, GRID_NAMES("Cells")[index], &grid->cells->sections.items[0]);
    }
}

Program *grid_kernel(const World *world, const char *name, bool doubles) {
    char path[64];
    snprintf(path, sizeof path, "grids%s/%s", doubles ? "+doubles" : "", name);
    return kernels_get(&world->device->kernels, path);
}

void grid_clear(const World *world, const Grid *grid) {
    const Buffer *cells = &grid->cells->sections.items[0];
    Program *program = grid_kernel(world, "fill", false);
    program_buffer(program, "Cells", cells);
    program_buffer(program, "Value", &grid->blank_cell);
    program_buffer(program, "Record", &world->monitor.record);
    program_uint(program, "words", grid->spec->layout.words);
    program_uint(program, "plane", store_plane(grid->cells, 0));
    uint64_t groups =
        (uint64_t)grid->spec->layout.words * DIVIDE_UP(grid->cells->count, GRID_CELLS_IN_GROUP);
    program_dispatch(program, groups * program->group_size);
}

void grid_swap(Grid *grid) {
    SWAP(grid->spare, grid->cells->sections.items[0]);
}

void grid_run_pass(World *world, const Pass *pass, Program *program) {
    Grid *grid = &grids_of(world)->items[pass->table->index];
    bool reads_others = grid_is_read(grid->spec, pass->uses);
    world_bind_section(grid->cells, 0, program);
    if (reads_others) program_buffer(program, "motes_Store", &grid->spare);
    // As shaders/visit.glsl shares out the cells.
    uint32_t each = grid_code_cells_each(world->behaviour->shader, pass);
    const uint32_t *size = grid->shape.size;
    if (grid->spec->axes > 1)
        program_dispatch(program, (uint64_t)size[0] * DIVIDE_UP(size[1], each) * size[2]);
    else
        program_dispatch(program, DIVIDE_UP(size[0], each));
    if (reads_others) grid_swap(grid);
}
