#include "glsl/grid_adds.h"

AddMethod grid_add_method(const GridSpec *grid, const Field *field) {
    FieldRule rule = grid_field_rule(grid, field);
    if (rule.combine == COMBINE_MIN) return ADD_MIN;
    if (rule.combine == COMBINE_MAX) return ADD_MAX;
    if (field->type.scalar == SCALAR_BOOL) return ADD_FLAG;
    if (field->type.scalar == SCALAR_INT || field->type.scalar == SCALAR_UINT) return ADD_WHOLE;
    return rule.unit.uniform || rule.unit.number > 0 ? ADD_FIXED : ADD_SCALED;
}

bool grid_has_method(const GridSpec *grid, AddMethod method) {
    for (uint32_t i = 0; i < grid->layout.count; i++)
        if (grid_add_method(grid, &grid->layout.fields[i]) == method) return true;
    return false;
}

double grid_constant_cells(const GridSpec *grid) {
    if (grid->follows_count) return 0;
    double cells = 1;
    for (int axis = 0; axis < 3; axis++)
        cells *= grid->size[axis].uniform ? 0 : grid->size[axis].number;
    return cells;
}

bool grid_may_need_retry(const GridSpec *grid) {
    double cells = grid_constant_cells(grid);
    return (cells == 0 || cells > GRID_MOST_EXACT_CELLS) && grid_has_method(grid, ADD_SCALED);
}

bool pass_may_retry(const Outline *outline, const Pass *pass) {
    array_each (grid, &outline->grids)
        if (pass->uses & grid_adds(grid) && grid_may_need_retry(grid)) return true;
    return false;
}

uint32_t grid_first_added_word(const Outline *outline, const GridSpec *grid) {
    uint32_t words = 0;
    array_each (earlier, &outline->grids) {
        if (earlier == grid) break;
        if (outline_adds_to(outline, earlier)) words += earlier->layout.words;
    }
    return words;
}
