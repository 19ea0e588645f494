#include "step/tables.h"

#include "glsl/feature.h"
#include "lib/number.h"

#include <string.h>

bool table_shape_wanted(const Behaviour *behaviour, const TableSpec *spec, uint32_t count,
                        TableShape *shape, Error *error) {
    return spec->feature->table_shape(behaviour, spec, count, shape, error);
}

bool table_shape_equal(const TableShape *a, const TableShape *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a->size[axis] != b->size[axis] || a->box[axis] != b->box[axis]) return false;
    return true;
}

static const char *const size_facts[] = {"size_x", "size_y", "size_z"};
static const char *const box_facts[] = {"box_x", "box_y", "box_z"};

void table_shape_put(const TableShape *shape, Resource *resource) {
    for (int axis = 0; axis < 3; axis++) {
        pairs_set(&resource->facts, size_facts[axis], number_double(shape->size[axis]).text);
        pairs_set(&resource->facts, box_facts[axis], number_float(shape->box[axis]).text);
    }
}

bool table_shape_of(const Resource *resource, TableShape *shape) {
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        const char *size_text = pairs_get(&resource->facts, size_facts[axis]),
                   *box_text = pairs_get(&resource->facts, box_facts[axis]);
        double size = 0, box = 0;
        if (!size_text || !box_text || !number_parse_count(size_text, &size) ||
            !number_parse(box_text, &box) || size < 1 || size > TABLE_MOST_CELLS ||
            (size > 1 && !(box > 1e-31 && box < 1e31)))
            return false;
        shape->size[axis] = (uint32_t)size;
        shape->box[axis] = (float)box;
        cells *= size;
    }
    return !resource->block &&
           cells == (resource->store ? resource->store->count : resource->unread->count);
}

uint32_t tables_read_field(const Outline *outline, const State *state, const char *name,
                           double *values, uint32_t capacity) {
    const TableSpec *spec = NULL;
    const char *dot = strchr(name, '.');
    array_each (table, &outline->tables)
        if (dot && string_starts(name, table->name->text) &&
            name + strlen(table->name->text) == dot)
            spec = table;
    const Field *declared = spec ? layout_find(&spec->layout, dot + 1) : NULL;
    if (!declared) return 0;
    const Resource *resource = state_find(state, spec->resource);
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
