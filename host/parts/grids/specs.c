// Checks what a grid pragma declares against the rest of the shader, and tells which words of the
// shader read a grid or add to one.
#include "glsl/scanner.h"

#include <string.h>

// What follows a grid's name in each name that the host declares for it.
static const struct {
    const char *suffix;
    unsigned uses; // For the first grid.
} members[] = {
    {"_cell", USES_READ_GRID},
    {"_at", USES_READ_GRID},
    {"_add", USES_ADD_GRID},
    {"_size", 0},
    {"_index", 0},
    {"_centre", 0},
};

// The row of `members` that the word is for this grid, or -1.
static int member_of(const GridSpec *grid, const Token *word) {
    if (!string_starts(word->text, grid->name->text)) return -1;
    for (int i = 0; i < (int)COUNT_OF(members); i++)
        if (string_is(word->text + strlen(grid->name->text), members[i].suffix)) return i;
    return -1;
}

// A grid with no size is a variable too.
static bool is_variable(const GridSpec *grid, const Token *word) {
    return !grid->axes && token_is(word, grid->name->text);
}

unsigned grid_specs_uses(const Outline *outline, const Token *word) {
    if (word->kind != TOKEN_WORD || word == outline->source->tokens.items ||
        token_is(word - 1, "."))
        return 0;
    array_each (grid, &outline->grids) {
        int member = member_of(grid, word);
        if (member >= 0 && token_is(word + 1, "(")) return members[member].uses << grid->index;
        // After a type it is being declared as something else.
        if (is_variable(grid, word) &&
            (word[-1].kind != TOKEN_WORD || token_is(word - 1, "return")))
            return grid_reads(grid);
    }
    return 0;
}

static bool check_name(const Outline *outline, const GridSpec *grid, Error *error) {
    const char *name = grid->name->text;
    size_t length = strlen(name);
    if (string_starts(name, "motes") || string_is(name, "sim") || string_is(name, "gl") ||
        string_starts(name, "gl_") || strstr(name, "__") || name[length - 1] == '_')
        return outline_fail(outline, grid->pragma, error, "the name '%s' is reserved", name);
    if (length >= NAME_SIZE)
        return outline_fail(outline, grid->pragma, error, "the limit is %d letters in a name",
                            NAME_SIZE - 1);
    array_each (symbol, &outline->symbols)
        if (member_of(grid, symbol->name) >= 0 || is_variable(grid, symbol->name))
            return outline_fail(outline, symbol->name, error,
                                "the grid '%s' declares '%s' too: rename one of them", name,
                                symbol->name->text);
    return true;
}

bool grid_specs_begin(Outline *outline, GridSpec *grid, const Token *type, Error *error) {
    const Symbol *symbol = outline_symbol(outline, type->text);
    if (token_is(type, "Particle"))
        return outline_fail(outline, grid->pragma, error,
                            "a grid needs a struct of its own, not Particle");
    if (!symbol || symbol->kind != SYMBOL_STRUCT) {
        Nearest nearest = {.wrong = type->text};
        array_each (known, &outline->symbols)
            if (known->kind == SYMBOL_STRUCT) nearest_offer(&nearest, known->name->text);
        return outline_fail(outline, grid->pragma, error,
                            "a grid's cell is a struct, and there is no struct '%s'%s", type->text,
                            nearest.hint);
    }
    array_each (other, &outline->grids) {
        if (token_is(other->name, grid->name->text))
            return outline_fail(outline, grid->pragma, error, "the grid '%s' is declared twice",
                                grid->name->text);
        if (other->type == symbol)
            return outline_fail(outline, grid->pragma, error,
                                "the grid '%s' is of %s too: give each grid a struct of its own",
                                other->name->text, type->text);
    }
    if (outline->grids.count == OUTLINE_MAX_GRIDS)
        return outline_fail(outline, grid->pragma, error, "the limit is %d grids",
                            OUTLINE_MAX_GRIDS);
    grid->index = (uint32_t)outline->grids.count;
    grid->type = symbol;
    grid->declaration = (Span){symbol->first, symbol->body.end + 1};
    if (!declarations_read_struct(outline, symbol, &grid->layout, error)) return false;
    return grid->layout.count ||
           outline_fail(outline, symbol->name, error, "struct %s needs a field", type->text);
}

bool grid_specs_finish(const Outline *outline, const GridSpec *grid, Error *error) {
    double cells = 1;
    for (int axis = 0; axis < 3; axis++)
        if (!grid->size[axis].uniform) cells *= grid->size[axis].number;
    if (cells > GRID_MAX_CELLS)
        return outline_fail(outline, grid->pragma, error,
                            "the grid '%s' is too large: it has %.0f cells, and the limit is %d",
                            grid->name->text, cells, GRID_MAX_CELLS);
    return check_name(outline, grid, error);
}

bool grid_field_is(const Field *field, const char *name) {
    size_t length = strcspn(name, "[");
    return strcspn(field->name, "[") == length && !strncmp(field->name, name, length);
}

bool grid_specs_check_rule(const Outline *outline, const GridSpec *grid, const FieldRule *rule,
                           Error *error) {
    const char *name = rule->field->text;
    const Field *found = NULL;
    Nearest nearest = {.wrong = name};
    for (uint32_t i = 0; i < grid->layout.count; i++) {
        const Field *field = &grid->layout.fields[i];
        nearest_offer(&nearest, field->name);
        if (grid_field_is(field, name)) found = field;
    }
    if (!found)
        return outline_fail(outline, grid->pragma, error, "bad pragma: %s has no field '%s'%s",
                            grid->type->name->text, name, nearest.hint);
    array_each (earlier, &grid->rules)
        if (token_is(earlier->field, name))
            return outline_fail(outline, grid->pragma, error,
                                "bad pragma: '%s' can have only one of unit, min, max and warn",
                                name);
    Scalar scalar = found->type.scalar;
    if (rule->warns && (scalar == SCALAR_FLOAT || scalar == SCALAR_DOUBLE))
        return outline_fail(outline, grid->pragma, error,
                            "bad pragma: warn is for whole numbers and bools, and '%s' is a %s",
                            name, type_name(found->type));
    if (rule->combine != COMBINE_SUM && (scalar == SCALAR_DOUBLE || scalar == SCALAR_BOOL))
        return outline_fail(outline, grid->pragma, error,
                            "bad pragma: min and max are for floats and whole numbers, and '%s' is "
                            "a %s",
                            name, type_name(found->type));
    return true;
}

FieldRule grid_field_rule(const GridSpec *grid, const Field *field) {
    array_each (rule, &grid->rules)
        if (grid_field_is(field, rule->field->text)) return *rule;
    return (FieldRule){.combine = COMBINE_SUM, .unit = grid->unit};
}

const Token *grid_field_token(const GridSpec *grid, const Field *field) {
    const Token *token = grid->type->body.first;
    while (token + 1 < grid->type->body.end && !grid_field_is(field, token->text)) token++;
    return token;
}

bool outline_adds_to(const Outline *outline, const GridSpec *grid) {
    array_each (pass, &outline->passes)
        if (pass->uses & (grid ? grid_adds(grid) : USES_ADD_GRIDS)) return true;
    return false;
}

bool grid_specs_replace_particle(Outline *outline) {
    if (outline_symbol(outline, "Particle")) return false;
    array_each (pragma, &outline->source->pragmas) {
        if (!pragma->pieces.count || !token_is(pragma->pieces.items[0].written, "grid")) continue;
        outline->particle = (Span){pragma->directive, pragma->directive};
        layout_add(&outline->layout, "position", (Type){SCALAR_FLOAT, 3});
        return true;
    }
    return false;
}
