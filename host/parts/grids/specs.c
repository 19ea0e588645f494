#include "parts/grids/specs.h"

#include "glsl/declarations.h"
#include "glsl/pragmas.h"
#include "step/tables.h"

#include <stdio.h>
#include <string.h>

// What follows a grid's name in each name that the host declares for it.
static const struct {
    const char *suffix;
    bool reads, adds;
} members[] = {
    {"_cell", .reads = true},
    {"_at", .reads = true},
    {"_add", .adds = true},
    {"_size"},
    {"_index"},
    {"_centre"},
};

// The row of `members` that the word is for this grid, or -1.
static int member_of(const TableSpec *grid, const Token *word) {
    if (!string_starts(word->text, grid->name->text)) return -1;
    for (int i = 0; i < (int)COUNT_OF(members); i++)
        if (string_is(word->text + strlen(grid->name->text), members[i].suffix)) return i;
    return -1;
}

// A grid with no size is a variable too.
static bool is_variable(const TableSpec *grid, const Token *word) {
    return !grid->axes && token_is(word, grid->name->text);
}

Uses grids_find_uses(const Outline *outline, const Token *word) {
    Uses uses = {0};
    if (word->kind != TOKEN_WORD || word == outline->source->tokens.items ||
        token_is(word - 1, "."))
        return uses;
    array_each (grid, &outline->tables) {
        int member = token_is(word + 1, "(") ? member_of(grid, word) : -1;
        if (member >= 0 && members[member].reads) uses_add(&uses, grid->reads);
        if (member >= 0 && members[member].adds) uses_add(&uses, grid_details(grid)->adds);
        // After a type it is being declared as something else.
        if (is_variable(grid, word) &&
            (word[-1].kind != TOKEN_WORD || token_is(word - 1, "return")))
            uses_add(&uses, grid->reads);
    }
    return uses;
}

static bool check_name(const Outline *outline, const TableSpec *grid, Error *error) {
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

static bool find_struct(Outline *outline, TableSpec *grid, const Token *type, Error *error) {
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
    array_each (other, &outline->tables) {
        if (token_is(other->name, grid->name->text))
            return outline_fail(outline, grid->pragma, error, "the grid '%s' is declared twice",
                                grid->name->text);
        if (other->type == symbol)
            return outline_fail(outline, grid->pragma, error,
                                "the grid '%s' is of %s too: give each grid a struct of its own",
                                other->name->text, type->text);
    }
    if (outline->tables.count == GRIDS_MOST)
        return outline_fail(outline, grid->pragma, error, "the limit is %d grids", GRIDS_MOST);
    grid->index = (uint32_t)outline->tables.count;
    grid->type = symbol;
    grid->declaration = (Span){symbol->first, symbol->body.end + 1};
    if (!declarations_read_struct(outline, symbol, &grid->layout, error)) return false;
    if (grid->layout.count) return true;
    return outline_fail(outline, symbol->name, error, "struct %s needs a field", type->text);
}

static bool check_size(const Outline *outline, const TableSpec *grid, Error *error) {
    double cells = 1;
    for (int axis = 0; axis < 3; axis++)
        if (!grid->size[axis].uniform) cells *= grid->size[axis].number;
    if (cells > TABLE_MOST_CELLS)
        return outline_fail(outline, grid->pragma, error,
                            "the grid '%s' is too large: it has %.0f cells, and the limit is %d",
                            grid->name->text, cells, TABLE_MOST_CELLS);
    return true;
}

bool grid_field_is(const Field *field, const char *name) {
    size_t length = strcspn(name, "[");
    return strcspn(field->name, "[") == length && !strncmp(field->name, name, length);
}

static bool check_rule(const Outline *outline, const TableSpec *grid, const FieldRule *rule,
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
    array_each (earlier, &grid_details(grid)->rules)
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

FieldRule grid_field_rule(const TableSpec *grid, const Field *field) {
    array_each (rule, &grid_details(grid)->rules)
        if (grid_field_is(field, rule->field->text)) return *rule;
    return (FieldRule){.combine = COMBINE_SUM, .unit = grid_details(grid)->unit};
}

const Token *grid_field_token(const TableSpec *grid, const Field *field) {
    const Token *token = grid->type->body.first;
    while (token + 1 < grid->type->body.end && !grid_field_is(field, token->text)) token++;
    return token;
}

bool grids_are_added_to(const Outline *outline, Uses uses) {
    array_each (grid, &outline->tables)
        if (grid_is_added_to(grid, uses)) return true;
    return false;
}

bool outline_adds_to(const Outline *outline, const TableSpec *grid) {
    array_each (pass, &outline->passes)
        if (grid_is_added_to(grid, pass->uses)) return true;
    return false;
}

static bool read_grid_size(PragmaReader *reader, void *target) {
    TableSpec *grid = target;
    if (grid->axes || !pragma_accept(reader, "=")) return false;
    // A uniform or a constant of the shader's own may be called `count`.
    const Symbol *own = outline_symbol(reader->outline, "count");
    if (!(own && own->kind != SYMBOL_FUNCTION) && pragma_accept(reader, "count")) {
        grid->follows_count = true;
        grid->axes = 1;
        if (outline_has_particles(reader->outline)) return true;
        return outline_fail(reader->outline, reader->directive, reader->error,
                            "size=count needs a struct Particle");
    }
    do {
        if (token_in(reader->token, "0 -"))
            return outline_fail(reader->outline, reader->directive, reader->error,
                                "the size of the grid '%s' must be at least 1", grid->name->text);
        if (!pragma_read_count(reader, 1, &grid->size[grid->axes++])) return false;
    } while (grid->axes < 3 && pragma_accept(reader, ","));
    return true;
}

// Reads the name of one of the grid's fields, and gives that field the rule.
static FieldRule *read_field_rule(PragmaReader *reader, TableSpec *grid, FieldRule rule) {
    rule.field = pragma_read_word(reader);
    if (!rule.field) return NULL;
    if (!check_rule(reader->outline, grid, &rule, reader->error)) return NULL;
    GridDetails *details = grid_details(grid);
    array_push(&details->rules, rule);
    return &details->rules.items[details->rules.count - 1];
}

// `unit=U` or `unit.FIELD=U`.
static bool read_grid_unit(PragmaReader *reader, void *target) {
    TableSpec *grid = target;
    Quantity *unit = &grid_details(grid)->unit;
    if (pragma_accept(reader, ".")) {
        FieldRule *rule = read_field_rule(reader, grid, (FieldRule){0});
        if (!rule) return false;
        unit = &rule->unit;
    }
    if (unit->uniform || unit->number != 0) return false;
    return pragma_accept(reader, "=") && pragma_read_scalar(reader, unit);
}

// `min=FIELD[,FIELD...]`, or the same with `max` or `warn`.
static bool read_grid_fields(PragmaReader *reader, void *target) {
    const Token *key = reader->token - 1;
    FieldRule rule = {.warns = token_is(key, "warn")};
    if (!rule.warns) rule.combine = token_is(key, "min") ? COMBINE_MIN : COMBINE_MAX;
    if (!pragma_accept(reader, "=")) return false;
    do {
        if (!read_field_rule(reader, target, rule)) return false;
    } while (pragma_accept(reader, ","));
    return true;
}

static bool read_grid_clear(PragmaReader *reader, void *target) {
    (void)reader;
    TableSpec *grid = target;
    grid->is_cleared = true;
    return true;
}

bool grids_read_pragma(PragmaReader *reader, void *spec) {
    static const PragmaKey keys[] = {
        {"size", KEY_OTHER, .read = read_grid_size},
        {"unit", KEY_OTHER, .read = read_grid_unit},
        {"min", KEY_OTHER, .read = read_grid_fields},
        {"max", KEY_OTHER, .read = read_grid_fields},
        {"warn", KEY_OTHER, .read = read_grid_fields},
        {"box", KEY_VECTOR, offsetof(TableSpec, box), false},
        {"wrap", KEY_FLAG, offsetof(TableSpec, wrap), false},
        {"clear", KEY_OTHER, .read = read_grid_clear},
    };
    Outline *outline = reader->outline;
    const Token *type = reader->token;
    if (type->kind != TOKEN_WORD || type[1].kind != TOKEN_WORD || token_is(type + 2, "="))
        return false;
    reader->token += 2;
    TableSpec begun = {.pragma = reader->directive,
                       .name = type[1].written,
                       .feature = &grids_feature,
                       .size = {{.number = 1}, {.number = 1}, {.number = 1}},
                       .box = {.number = 1}};
    if (!find_struct(outline, &begun, type, reader->error)) return false;
    snprintf(begun.resource, sizeof begun.resource, RESOURCE_GRID ".%s", begun.name->text);
    GridDetails *details = &((GridsSpec *)spec)->grids[begun.index];
    begun.details = details;
    details->adds = outline_add_use(
        outline,
        (HostFunction){NULL, IN_PASSES, "a grid cannot be added to: adds are only for passes"});
    begun.reads = outline_add_use(outline, (HostFunction){NULL, IN_SPAWN | IN_PASSES | IN_DRAWING,
                                                          "there are no cells to read yet"});
    array_push(&outline->tables, begun);
    TableSpec *grid = &outline->tables.items[begun.index];
    if (!pragma_read_keys(reader, keys, COUNT_OF(keys), grid)) return false;
    return check_size(outline, grid, reader->error) && check_name(outline, grid, reader->error);
}

void grids_free_spec(void *spec) {
    GridsSpec *grids = spec;
    for (size_t i = 0; i < GRIDS_MOST; i++) array_free(&grids->grids[i].rules);
}
