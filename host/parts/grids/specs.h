// What `#pragma motes grid` declares. A grid is a table, and its TableSpec's `details` are here.
#pragma once

#include "glsl/feature.h"

extern const Feature grids_feature;

enum { GRIDS_MOST = 8 };
#define RESOURCE_GRID "grid"

// What an add does with a cell's value and an amount.
typedef enum { COMBINE_SUM, COMBINE_MIN, COMBINE_MAX } Combine;

// What a grid's pragma says of one field: `unit.FIELD=U`, `min=FIELD`, `max=FIELD` or `warn=FIELD`.
typedef struct {
    const Token *field;
    Combine combine;
    Quantity unit;
    bool warns; // The user is told when anything is first added to it.
} FieldRule;

typedef struct {
    Quantity unit; // Zeroed if none is given.
    ARRAY(FieldRule) rules;
    Use adds; // Of code that adds to the grid.
} GridDetails;

// The feature's spec.
typedef struct {
    GridDetails grids[GRIDS_MOST];
    bool is_light[OUTLINE_MAX_PASSES]; // For each pass: see light_passes.h.
} GridsSpec;

static inline GridDetails *grid_details(const TableSpec *grid) {
    return grid->details;
}

static inline bool grid_is_read(const TableSpec *grid, Uses uses) {
    return uses_have(uses, grid->reads);
}

static inline bool grid_is_added_to(const TableSpec *grid, Uses uses) {
    return uses_have(uses, grid_details(grid)->adds);
}

// Whether code with these uses adds to some grid.
bool grids_are_added_to(const Outline *outline, Uses uses);
// Whether some pass adds to the grid.
bool outline_adds_to(const Outline *outline, const TableSpec *grid);

// Whether the field has that name, or is an item of the same array or matrix.
bool grid_field_is(const Field *field, const char *name);
// Where the grid's struct declares the field.
const Token *grid_field_token(const TableSpec *grid, const Field *field);
// The field's own rule, or else a sum with the grid's unit.
FieldRule grid_field_rule(const TableSpec *grid, const Field *field);

// The feature's hooks for reading a shader.
bool grids_read_pragma(PragmaReader *reader, void *spec);
Uses grids_find_uses(const Outline *outline, const Token *word);
void grids_free_spec(void *spec);
