#include "parts/grids/add_methods.h"

#include "glsl/arithmetic.h"
#include "glsl/syntax.h"

#include <math.h>
#include <string.h>

AddMethod grid_add_method(const TableSpec *grid, const Field *field) {
    FieldRule rule = grid_field_rule(grid, field);
    if (rule.combine == COMBINE_MIN) return ADD_MIN;
    if (rule.combine == COMBINE_MAX) return ADD_MAX;
    if (field->type.scalar == SCALAR_BOOL) return ADD_FLAG;
    if (field->type.scalar == SCALAR_INT || field->type.scalar == SCALAR_UINT) return ADD_WHOLE;
    return rule.unit.uniform || rule.unit.number > 0 ? ADD_FIXED : ADD_SCALED;
}

bool grid_has_method(const TableSpec *grid, AddMethod method) {
    for (uint32_t i = 0; i < grid->layout.count; i++)
        if (grid_add_method(grid, &grid->layout.fields[i]) == method) return true;
    return false;
}

double grid_constant_cells(const TableSpec *grid) {
    if (grid->follows_count) return 0;
    double cells = 1;
    for (int axis = 0; axis < 3; axis++)
        cells *= grid->size[axis].uniform ? 0 : grid->size[axis].number;
    return cells;
}

bool grid_may_need_retry(const TableSpec *grid) {
    double cells = grid_constant_cells(grid);
    return (cells == 0 || cells > GRID_MOST_EXACT_CELLS) && grid_has_method(grid, ADD_SCALED);
}

bool pass_may_retry(const Outline *outline, const Pass *pass) {
    array_each (grid, &outline->tables)
        if (grid_is_added_to(grid, pass->uses) && grid_may_need_retry(grid)) return true;
    return false;
}

uint32_t grid_first_added_word(const Outline *outline, const TableSpec *grid) {
    uint32_t words = 0;
    array_each (earlier, &outline->tables) {
        if (earlier == grid) break;
        if (outline_adds_to(outline, earlier)) words += earlier->layout.words;
    }
    return words;
}

// Whether the name is declared more than once, so that a local variable may hide the constant.
static bool is_redeclared(const Outline *outline, const Token *name) {
    int declarations = 0;
    array_each (token, &outline->source->tokens) {
        if (token == outline->source->tokens.items || !token_is(token, name->text)) continue;
        bool follows_type = token[-1].kind == TOKEN_WORD && !token_is(token - 1, "return");
        bool is_listed = token_is(token - 1, ",") && token_in(token + 1, "= ; ,");
        if (follows_type || is_listed) declarations++;
    }
    return declarations > 1;
}

// The size of an argument that is one number or one constant, with or without a sign. Otherwise
// NaN.
static double plain_size(const Outline *outline, Span argument) {
    if (token_in(argument.first, "+ -")) argument.first++;
    if (argument.first->kind == TOKEN_WORD && is_redeclared(outline, argument.first)) return NAN;
    double value = NAN;
    if (argument.end != argument.first + 1 || arithmetic_read_real(outline, &argument, -1, &value))
        return NAN;
    return fabs(value);
}

// What a call of NAME_add gives a field of a cell that has only scalars, as in NAME_add(at,
// Cell(1.0)).
static double amount_in_call(const Outline *outline, const TableSpec *grid, const Token *open,
                             uint32_t field) {
    const Token *close = open + open->group, *before = open;
    while (syntax_find(before + 1, close, ",") < close)
        before = syntax_find(before + 1, close, ",");
    const Token *type = before + 1, *inner = type + 1;
    if (!token_is(type, grid->type->name->text) || !token_is(inner, "(") ||
        token_skip(inner) != close)
        return NAN;
    for (uint32_t i = 0; i < field && inner < close - 1; i++)
        inner = syntax_find(inner + 1, close - 1, ",");
    if (inner >= close - 1) return NAN;
    return plain_size(outline, (Span){inner + 1, syntax_find(inner + 1, close - 1, ",")});
}

// A unit of which every amount that is added to a float field is a whole multiple, or else 0.
static double exact_unit(const Outline *outline, const TableSpec *grid, uint32_t field) {
    double least = INFINITY, most = 0;
    array_each (token, &outline->source->tokens) {
        if (!grid_is_added_to(grid, grids_find_uses(outline, token))) continue;
        double size = amount_in_call(outline, grid, token + 1, field);
        if (isnan(size)) return 0;
        if (size > 0) least = fmin(least, size);
        most = fmax(most, size);
    }
    // Amounts that are further apart would leave too little room for their total.
    if (most < 0x1p-60 || most > 0x1p60 || most > 256 * least) return 0;
    return ldexp(1, ilogb(least) - 23);
}

static void fix_units(const Outline *outline, TableSpec *grid) {
    const Layout *layout = &grid->layout;
    for (uint32_t i = 0; i < layout->count; i++)
        if (layout->fields[i].type.width > 1 || strchr(layout->fields[i].name, '[')) return;
    for (uint32_t i = 0; i < layout->count; i++) {
        const Field *field = &layout->fields[i];
        if (field->type.scalar != SCALAR_FLOAT || grid_add_method(grid, field) != ADD_SCALED)
            continue;
        FieldRule rule = {grid_field_token(grid, field),
                          .unit.number = exact_unit(outline, grid, i)};
        if (rule.unit.number > 0) array_push(&grid_details(grid)->rules, rule);
    }
}

void grid_adds_prepare(Outline *outline) {
    array_each (grid, &outline->tables)
        if (grid_may_need_retry(grid)) fix_units(outline, grid);
    array_each (pass, &outline->passes)
        if (pass->table && pass_may_retry(outline, pass)) uses_add(&pass->uses, pass->table->reads);
}
