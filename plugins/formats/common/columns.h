// The names that point files give to the components of fields, in both directions.
#pragma once

#include "common/values.h"

enum { COLUMN_LIMIT = 4096, COLUMN_NAME_SIZE = NAME_SIZE + 16 };

// How a message ends when only the user can say what the columns are.
#define COLUMNS_OFFER "name the columns with --columns, such as --columns x,y,z,-,red,green,blue"

typedef struct {
    char name[COLUMN_NAME_SIZE];
    uint32_t word; // In a row. A double has the next one too.
    Scalar scalar;
} Column;

// Fills a column for each component, and returns how many: position, velocity, then the other
// fields. A name that would be mistaken for an earlier one, or for one in the null-ended list
// `taken`, becomes `p.field.x`.
uint32_t columns_name(const Layout *layout, const char *const *taken, Column *columns);
// As a .csv has them: after `id`, or for a grid's cells after i, j and k, with no short names and
// with `c.field` for a clash.
uint32_t columns_name_table(const Layout *layout, bool of_cell, Column *columns);
// The field that takes colours, or null.
const Field *columns_color_field(const Layout *layout);

// What a file's columns supply of the wanted fields.
typedef struct {
    Layout layout;
    ValueSource sources[LAYOUT_MAX_WORDS]; // One for each word of `layout`.
    bool used[COLUMN_LIMIT];
} ColumnMap;

// Whether the names, at most COLUMN_LIMIT, hold at least two components of the position.
bool columns_have_position(const Strings *names);
// How many of the names would be used.
size_t columns_count_used(const Strings *names, const Layout *wanted, bool of_cell);
// Whether two names differ only in case, punctuation or a unit.
bool columns_are_alike(const char *a, const char *b);
// Fails, with no place, if the names are ambiguous, or lack the position when it is needed.
bool columns_match(const Strings *names, const Layout *wanted, const motes_rows_in *in,
                   ColumnMap *map, Error *error);
// Adds a field of the host's own to the rows. `column` may be -1.
bool columns_add_uint(ColumnMap *map, const char *name, int column, Error *error);
