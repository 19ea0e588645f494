// A table is named rows on the GPU that passes run over. The particles are one, and a feature may
// declare others, whose rows are cells in a box. Commands, files and the panel reach rows through
// this header, whichever feature they come from.
#pragma once

#include "behaviour/behaviour.h"
#include "state/state.h"

enum { TABLE_MOST_CELLS = 1 << 29 };

typedef struct TableShape {
    uint32_t size[3]; // Rows are numbered with x fastest.
    float box[3];     // Half-widths.
} TableShape;

typedef struct Table {
    const TableSpec *spec; // Null for the particles, and so is `name`.
    const char *name;
    Store *store; // In the state.
    TableShape shape;
    bool awaits_step; // Each step fills the table anew, and none has yet, so it holds no result.
} Table;

typedef ARRAY(Table) Tables;

// The shape that the parameters and the count of particles ask for now. Fails if that is unsound.
bool table_shape_wanted(const Behaviour *behaviour, const TableSpec *spec, uint32_t count,
                        TableShape *shape, Error *error);
bool table_shape_equal(const TableShape *a, const TableShape *b);
// Notes the shape among a resource's facts.
void table_shape_put(const TableShape *shape, Resource *resource);
// Reads the shape from a resource's facts. False if those are missing or unsound, as in a file they
// may be.
bool table_shape_of(const Resource *resource, TableShape *shape);

// The values of a field, named as TABLE.FIELD, for as many rows as there is room for. Returns how
// many numbers the field has in all. `state` may lack the table or the field, and then they are 0.
uint32_t tables_read_field(const Outline *outline, const State *state, const char *name,
                           double *values, uint32_t capacity);
