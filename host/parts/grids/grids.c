#include "parts/grids/grids.h"

#include "base/number.h"
#include "parts/grids/code.h"
#include "step/world.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static Resource *resource_of(const State *state, const GridSpec *spec) {
    char name[RESOURCE_NAME_SIZE];
    snprintf(name, sizeof name, RESOURCE_GRID ".%s", spec->name->text);
    return state_find(state, name);
}

Store *grid_cells(const State *state, const GridSpec *spec) {
    return resource_of(state, spec)->store;
}

static bool check_units(const Behaviour *behaviour, const GridSpec *spec, Error *error) {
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

bool grid_shape_wanted(const Behaviour *behaviour, const GridSpec *spec, uint32_t count,
                       GridShape *shape, Error *error) {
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
    if (cells > GRID_MAX_CELLS)
        return source_fail(source, spec->pragma, error,
                           "the grid '%s' is too large: it has %.0f cells, and the limit is %d",
                           spec->name->text, cells, GRID_MAX_CELLS);
    return check_units(behaviour, spec, error);
}

bool grid_shape_equal(const GridShape *a, const GridShape *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a->size[axis] != b->size[axis] || a->box[axis] != b->box[axis]) return false;
    return true;
}

static const char *const size_facts[] = {"size_x", "size_y", "size_z"};
static const char *const box_facts[] = {"box_x", "box_y", "box_z"};

bool grid_shape_of(const Resource *resource, GridShape *shape) {
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        const char *size_text = pairs_get(&resource->facts, size_facts[axis]),
                   *box_text = pairs_get(&resource->facts, box_facts[axis]);
        double size = 0, box = 0;
        if (!size_text || !box_text || !number_parse_count(size_text, &size) ||
            !number_parse(box_text, &box) || size < 1 || size > GRID_MAX_CELLS ||
            (size > 1 && !(box > 1e-31 && box < 1e31)))
            return false;
        shape->size[axis] = (uint32_t)size;
        shape->box[axis] = (float)box;
        cells *= size;
    }
    return !resource->block &&
           cells == (resource->store ? resource->store->count : resource->unread->count);
}

// The most bytes of cells that every program of the behaviour can read.
static size_t byte_limit(const World *world, const GridSpec *spec) {
    size_t limit = world->device->gpu->block_limit;
    GLint texels = 0;
    if (!grid_code_uses_texture(&world->behaviour->shader->outline, spec, USES_READ_GRIDS))
        return limit;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    return MIN(limit, (size_t)texels * sizeof(Word));
}

bool grids_declare(World *world, Resource blank, Error *error) {
    const Shader *shader = world->behaviour->shader;
    array_each (spec, &shader->outline.grids) {
        GridShape shape = {0};
        if (!grid_shape_wanted(world->behaviour, spec, world->asked_count, &shape, error))
            return false;
        Resource grid = blank;
        snprintf(grid.name, sizeof grid.name, RESOURCE_GRID ".%s", spec->name->text);
        for (int axis = 0; axis < 3; axis++) {
            pairs_set(&grid.facts, size_facts[axis], number_double(shape.size[axis]).text);
            pairs_set(&grid.facts, box_facts[axis], number_float(shape.box[axis]).text);
        }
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

static bool needs_spare(const Outline *outline, const GridSpec *spec) {
    array_each (pass, &outline->passes)
        if (pass->grid == spec && pass->uses & grid_reads(spec)) return true;
    return false;
}

size_t grids_scratch_bytes(const World *world) {
    const Outline *outline = &world->behaviour->shader->outline;
    size_t bytes = adds_kept_bytes(world);
    array_each (spec, &outline->grids) {
        const Store *cells = grid_cells(&world->state, spec);
        if (needs_spare(outline, spec)) bytes += store_bytes(cells);
        if (outline_adds_to(outline, spec)) bytes += adds_bytes(spec, cells);
    }
    return bytes;
}

bool grid_has_doubles(const GridSpec *spec) {
    for (uint32_t i = 0; i < spec->layout.count; i++)
        if (spec->layout.fields[i].type.scalar == SCALAR_DOUBLE) return true;
    return false;
}

// What `clear` gives a word of a cell.
static Word blank_word(const GridSpec *spec, const Field *field) {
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

bool grids_create(World *world, Error *error) {
    const Outline *outline = &world->behaviour->shader->outline;
    if (!outline->grids.count) return true;
    if (!kernels_require(&world->device->kernels, (KernelSet){"grids"}, error)) return false;
    array_each (spec, &outline->grids) {
        if (grid_has_doubles(spec) &&
            !kernels_require(&world->device->kernels, (KernelSet){"grids/doubles"}, error))
            return false;
        const Resource *resource = resource_of(&world->state, spec);
        Grid grid = {.spec = spec, .cells = resource->store};
        grid_shape_of(resource, &grid.shape);
        if (needs_spare(outline, spec) &&
            !buffer_resize(&grid.spare, store_bytes(grid.cells), error))
            return false;
        write_blank_cell(&grid);
        array_push(&world->grids, grid);
        array_push(&world->tables, (Table){spec, spec->name->text, grid.cells, grid.shape,
                                           spec->clear && !world->clock->step});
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

Grid *grids_find(const World *world, const char *name, Error *error) {
    Nearest nearest = {.wrong = name};
    array_each (grid, &world->grids) {
        if (token_is(grid->spec->name, name)) return grid;
        nearest_offer(&nearest, grid->spec->name->text);
    }
    fail(error, "%s has no grid '%.100s'%s", world->behaviour->name, name, nearest.hint);
    return NULL;
}

void grids_bind(World *world, unsigned uses, Program *program) {
    array_each (grid, &world->grids) {
        uint32_t index = grid->spec->index;
        int32_t size[3];
        float cells_per_unit[3], cell_size[3];
        for (int axis = 0; axis < 3; axis++) {
            size[axis] = (int32_t)grid->shape.size[axis];
            cell_size[axis] = (float)(2.0 * grid->shape.box[axis] / size[axis]);
            cells_per_unit[axis] =
                size[axis] > 1 ? (float)(size[axis] / (2.0 * grid->shape.box[axis])) : 0;
        }
        program_ints(program, GRID_NAMES("size")[index], 3, size);
        program_floats(program, GRID_NAMES("cells_per_unit")[index], 3, cells_per_unit);
        program_floats(program, GRID_NAMES("cell_size")[index], 3, cell_size);
        if (!(uses & grid_reads(grid->spec))) continue;
        if (grid_code_uses_texture(&world->behaviour->shader->outline, grid->spec, uses))
            program_buffer_as_texture(program, GRID_NAMES("words")[index],
                                      &grid->cells->parts.items[0], &grid->texture, GL_R32UI);
        else
            program_buffer(program, GRID_NAMES("Cells")[index], &grid->cells->parts.items[0]);
    }
}

Program *grid_kernel(const World *world, const char *name, bool doubles) {
    char path[64];
    snprintf(path, sizeof path, "grids%s/%s", doubles ? "/doubles" : "", name);
    return kernels_get(&world->device->kernels, path);
}

void grid_clear(const World *world, const Grid *grid) {
    const Buffer *cells = &grid->cells->parts.items[0];
    Program *program = grid_kernel(world, "fill", false);
    program_buffer(program, "Cells", cells);
    program_buffer(program, "Value", &grid->blank_cell);
    program_buffer(program, "Record", &world->monitor.record);
    program_uint(program, "words", grid->spec->layout.words);
    program_uint(program, "plane", store_plane(grid->cells, 0));
    enum { CELLS_IN_GROUP = 4096 }; // As in the kernel.
    uint64_t groups =
        (uint64_t)grid->spec->layout.words * DIVIDE_UP(grid->cells->count, CELLS_IN_GROUP);
    program_dispatch(program, groups * program->group_size);
}

void grid_swap(Grid *grid) {
    SWAP(grid->spare, grid->cells->parts.items[0]);
}

void grid_visit(Grid *grid, const Pass *pass, Program *program) {
    bool reads_others = pass->uses & grid_reads(grid->spec);
    uint32_t count = world_bind_part(grid->cells, 0, program);
    if (reads_others) program_buffer(program, "motes_Store", &grid->spare);
    program_dispatch(program, count);
    if (reads_others) grid_swap(grid);
}

uint32_t grids_read_field(const Outline *outline, const State *state, const char *name,
                          double *values, uint32_t capacity) {
    const GridSpec *spec = NULL;
    const char *dot = strchr(name, '.');
    array_each (grid, &outline->grids)
        if (dot && string_starts(name, grid->name->text) && name + strlen(grid->name->text) == dot)
            spec = grid;
    const Field *declared = spec ? layout_find(&spec->layout, dot + 1) : NULL;
    if (!declared) return 0;
    const Resource *resource = resource_of(state, spec);
    Store *store = resource ? resource->store : NULL;
    const Field *field = store ? layout_find(&store->layout, dot + 1) : NULL;
    uint32_t width = declared->type.width, total = width * (store ? store->count : 1);
    uint32_t wanted = MIN(capacity, total), cells = field ? DIVIDE_UP(wanted, width) : 0;
    for (uint32_t i = 0; i < wanted; i++) values[i] = 0;
    if (!cells) return total;
    uint32_t batch = MIN(rows_batch(&store->layout), cells);
    Word *rows = memory_new((size_t)batch * store->layout.words * sizeof(Word));
    for (uint32_t i = 0; i < wanted; i++) {
        uint32_t cell = i / width, c = i % width;
        if (cell % batch == 0 && c == 0) store_read(store, cell, MIN(batch, cells - cell), rows);
        if (c < field->type.width)
            values[i] = field_value(field, rows + (size_t)(cell % batch) * store->layout.words, c);
    }
    free(rows);
    return total;
}
