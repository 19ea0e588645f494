#include "step/tables.h"

#include "step/world.h"

Table world_table(const World *world, const TableSpec *spec) {
    if (spec) return world->tables.items[spec->index];
    return (Table){.store = world->particles, .shape.size = {world->particles->count, 1, 1}};
}

const Table *world_find_table(const World *world, const char *name, Error *error) {
    const Grid *grid = grids_find(world, name, error);
    return grid ? &world->tables.items[grid->spec->index] : NULL;
}

bool table_shape_wanted(const Behaviour *behaviour, const TableSpec *spec, uint32_t count,
                        TableShape *shape, Error *error) {
    return grid_shape_wanted(behaviour, spec, count, shape, error);
}

bool table_shape_equal(const TableShape *a, const TableShape *b) {
    return grid_shape_equal(a, b);
}
bool table_shape_of(const Resource *resource, TableShape *shape) {
    return grid_shape_of(resource, shape);
}

uint32_t tables_read_field(const Outline *outline, const State *state, const char *name,
                           double *values, uint32_t capacity) {
    return grids_read_field(outline, state, name, values, capacity);
}
