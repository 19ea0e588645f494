// Finds the functions that the host calls. Each is known by its name and its parameter's type, so
// a helper may share the name.
#include "glsl/scanner.h"

typedef struct {
    const char *name, *returns;
    const char *takes; // The type of its one parameter, or null if it has none.
    bool writes;       // That parameter must be `inout`.
    unsigned allowed;  // What it may use, besides USES_ID.
    enum { FOR_SPAWNING, FOR_STEPPING, FOR_DRAWING } purpose;
} EntryPoint;

// A pass is as `update` is, under a name of its own.
static const EntryPoint table[ENTRY_COUNT] = {
    [ENTRY_SPAWN] = {"spawn", "void", "Particle", true, USES_READ_GRIDS, FOR_SPAWNING},
    [ENTRY_UPDATE] = {"update", "void", "Particle", true,
                      USES_NEIGHBOURS | USES_OWN_NEIGHBOURS | USES_LOAD | USES_FAR |
                          USES_READ_GRIDS | USES_ADD_GRIDS | USES_BIRTHS,
                      FOR_STEPPING},
    [ENTRY_MAIN] = {"main", "void", NULL, false,
                    ~(unsigned)(USES_SHAPES | USES_PICTURE | USES_PREVIOUS | USES_DERIVATIVE),
                    FOR_STEPPING},
    [ENTRY_SHADE] = {"shade", "vec4", "Particle", false, USES_LOAD | USES_READ_GRIDS, FOR_DRAWING},
    [ENTRY_DRAW] = {"draw", "void", "Particle", false,
                    USES_NEIGHBOURS | USES_OWN_NEIGHBOURS | USES_LOAD | USES_READ_GRIDS |
                        USES_SHAPES,
                    FOR_DRAWING},
    [ENTRY_DRAW_RADIUS] = {"draw_radius", "float", "Particle", false, USES_LOAD | USES_READ_GRIDS,
                           FOR_DRAWING},
};

static const EntryPoint post_pass = {
    "",         "vec4", "vec2", false, USES_PICTURE | USES_PREVIOUS | USES_LOAD | USES_READ_GRIDS,
    FOR_DRAWING};

// The row for a function that takes a grid's cell in place of a particle.
static EntryPoint for_cells(Entry entry, const GridSpec *grid) {
    EntryPoint row = table[entry];
    row.takes = grid->type->name->text;
    row.allowed &=
        entry == ENTRY_SPAWN ? 0 : ~(unsigned)(USES_OWN_NEIGHBOURS | USES_FAR | USES_DIE);
    return row;
}

const char *entry_name(Entry entry) {
    return table[entry].name;
}

static bool has_parameters_of(const Symbol *function, const EntryPoint *row) {
    if (function->parameters != (row->takes != NULL)) return false;
    const Token *token = function->body.first + 1;
    while (token_in(token, "const in out inout precise")) token++;
    return !row->takes || (token_is(token, row->takes) &&
                           token_is(token + 1 + (token[1].kind == TOKEN_WORD), ")"));
}

static bool is_well_formed(const Symbol *function, const EntryPoint *row) {
    const Token *open = function->body.first, *close = open + open->group;
    return function->name > function->first && token_is(function->name - 1, row->returns) &&
           (!row->writes || syntax_find(open + 1, close, "out inout") < close);
}

// A function counts as `name` too if it is written so, and a macro renames it.
static bool is_named(const Symbol *function, const char *name) {
    const Token *token = function->name;
    return token_is(token, name) || (string_is(token->macro, name) && !token[1].macro);
}

static bool is_entry_for_cells(const Outline *outline, const Symbol *function) {
    bool named =
        is_named(function, "spawn") || is_named(function, "shade") || is_named(function, "update");
    array_each (pass, &outline->passes) named |= is_named(function, pass->name->text);
    array_each (grid, &outline->grids) {
        EntryPoint row = for_cells(ENTRY_UPDATE, grid);
        if (named && has_parameters_of(function, &row)) return true;
    }
    return false;
}

bool entries_include(const Outline *outline, const Symbol *function) {
    if (outline->grids.count && is_entry_for_cells(outline, function)) return true;
    for (const EntryPoint *row = table; row < table + ENTRY_COUNT; row++)
        if (is_named(function, row->name) && has_parameters_of(function, row)) return true;
    array_each (pass, &outline->passes)
        if (is_named(function, pass->name->text))
            return has_parameters_of(function, &table[ENTRY_UPDATE]);
    return false;
}

static const Symbol *find(const Outline *outline, const EntryPoint *row, const char *name) {
    const Symbol *found = NULL;
    array_each (symbol, &outline->symbols)
        if (is_named(symbol, name) && has_parameters_of(symbol, row) &&
            (!found || token_is(symbol->name, name)))
            found = symbol;
    return found;
}

static bool refuse_form(const Outline *outline, const Token *name, const EntryPoint *row,
                        Error *error) {
    return outline_fail(outline, name, error, "write it as `%s %s(%s%s%s)`", row->returns,
                        name->text, row->writes ? "inout " : "", row->takes ? row->takes : "",
                        row->takes ? " p" : "");
}

// Checks the function against its row, and adds what it uses to `*uses`.
static bool check(const Outline *outline, const Symbol *function, const EntryPoint *row,
                  unsigned *uses, Error *error) {
    if (!is_well_formed(function, row)) return refuse_form(outline, function->name, row, error);
    CallUses found = outline_uses(outline, function->body);
    *uses |= found.possible & row->allowed & ~(unsigned)USES_ID;
    unsigned forbidden = found.certain & ~(row->allowed | USES_ID);
    return !forbidden || outline_fail(outline, function->name, error, "in %s, %s",
                                      function->name->text, uses_rule(forbidden));
}

static bool refuse_missing(const Outline *outline, const Token *name, const EntryPoint *row,
                           Error *error) {
    Nearest nearest = {.wrong = name->text};
    array_each (symbol, &outline->symbols) {
        if (symbol->kind == SYMBOL_FUNCTION && token_is(symbol->name, name->text))
            return refuse_form(outline, symbol->name, row, error);
        if (has_parameters_of(symbol, row) && is_well_formed(symbol, row))
            nearest_offer(&nearest, symbol->name->text);
    }
    return outline_fail(outline, name, error, "there is no function for the pass '%s'%s",
                        name->text, nearest.hint);
}

static bool refuse_missing_pass(const Outline *outline, const Token *name, Error *error) {
    EntryPoint row = outline_has_particles(outline) ? table[ENTRY_UPDATE]
                                                    : for_cells(ENTRY_UPDATE, outline->grids.items);
    return refuse_missing(outline, name, &row, error);
}

static bool find_posts(Outline *outline, Error *error) {
    array_each (post, &outline->posts) {
        post->function = find(outline, &post_pass, post->name->text);
        if (!post->function) return refuse_missing(outline, post->name, &post_pass, error);
        if (!check(outline, post->function, &post_pass, &outline->post_uses, error)) return false;
    }
    outline->draw_uses |= outline->post_uses & USES_LOAD;
    return true;
}

// Finds the function of the pass's name that takes a particle or a cell, and checks it.
static bool find_pass(const Outline *outline, Pass *pass, Error *error) {
    EntryPoint row = table[outline->own_main ? ENTRY_MAIN : ENTRY_UPDATE];
    pass->function = find(outline, &row, pass->name->text);
    array_each (grid, &outline->grids) {
        EntryPoint other = for_cells(ENTRY_UPDATE, grid);
        const Symbol *function = outline->own_main ? NULL : find(outline, &other, pass->name->text);
        if (!function) continue;
        if (pass->function)
            return outline_fail(outline, function->name, error,
                                "the pass '%s' could be over %s or over %s: rename one of them",
                                pass->name->text, row.takes, other.takes);
        pass->function = function;
        pass->grid = grid;
        row = other;
    }
    return pass->function ? check(outline, pass->function, &row, &pass->uses, error)
                          : refuse_missing_pass(outline, pass->name, error);
}

static const Symbol *find_update(const Outline *outline) {
    const Symbol *found = outline->entries[ENTRY_UPDATE];
    array_each (grid, &outline->grids) {
        EntryPoint row = for_cells(ENTRY_UPDATE, grid);
        if (!found) found = find(outline, &row, row.name);
    }
    return found;
}

// It is named after the grid's struct, since several grids may each have one.
static bool find_for_cells(const Outline *outline, const GridSpec *grid, Entry entry, Pass *found,
                           Error *error) {
    EntryPoint row = for_cells(entry, grid);
    *found =
        (Pass){.name = grid->type->name, .function = find(outline, &row, row.name), .grid = grid};
    return !found->function || check(outline, found->function, &row, &found->uses, error);
}

// What works on particles makes no sense in a behaviour that has none.
static bool check_needs_no_particles(const Outline *outline, Error *error) {
    const Token *needs = outline->neighbours;
    if (!needs) needs = outline->births.pragma;
    if (!needs) needs = outline->far.pragma;
    array_each (token, &outline->source->tokens)
        if (!needs && token_in(token, "Particle motes_load main")) needs = token;
    return !needs || outline_fail(outline, needs, error,
                                  "there is no struct Particle: add `struct Particle { vec3 "
                                  "position; };`");
}

// A step runs the behaviour's own main, or the passes that the pragma lists, or else `update`.
static bool find_passes(Outline *outline, Error *error) {
    const Symbol *main = outline->entries[ENTRY_MAIN];
    const Symbol *only = main ? main : find_update(outline);
    outline->own_main = main != NULL;
    if (main && outline->passes.count)
        return outline_fail(outline, main->name, error,
                            "a behaviour has its own main or #pragma motes passes, not both");
    if (main && !outline->group_sizes.count)
        return outline_fail(outline, main->name, error,
                            "a behaviour with its own main chooses a work-group size: add "
                            "`layout(local_size_x = 256) in;`");
    if (!main && outline->group_sizes.count)
        return outline_fail(outline, outline->group_sizes.items[0].first, error,
                            "only a behaviour with its own main chooses a work-group size");
    if (!outline->passes.count && !only) {
        const Symbol *helper = outline_symbol(outline, "update");
        return outline_fail(
            outline, helper ? helper->name : outline->particle.first, error,
            "there is no update function: add `void update(inout %s p) { }`",
            outline_has_particles(outline) ? "Particle" : outline->grids.items->type->name->text);
    }
    if (!outline->passes.count)
        array_push(&outline->passes, (Pass){only->name, .uses = main ? USES_LOAD : 0});

    array_each (pass, &outline->passes)
        if (!find_pass(outline, pass, error)) return false;
    return true;
}

// A `draw` that makes shapes takes the place of the dot. One that makes none is only a helper.
static void choose_drawing(Outline *outline) {
    const Symbol **entries = outline->entries, *draw = entries[ENTRY_DRAW];
    if (draw && outline_uses(outline, draw->body).possible & USES_SHAPES)
        entries[ENTRY_SHADE] = entries[ENTRY_DRAW_RADIUS] = NULL;
    else
        entries[ENTRY_DRAW] = NULL;
}

bool entries_find(Outline *outline, Error *error) {
    for (Entry entry = 0; entry < ENTRY_COUNT; entry++)
        outline->entries[entry] = find(outline, &table[entry], table[entry].name);
    if (!outline_has_particles(outline) && !check_needs_no_particles(outline, error)) return false;
    choose_drawing(outline);
    if (!find_passes(outline, error) || !find_posts(outline, error)) return false;
    array_each (grid, &outline->grids)
        if (!find_for_cells(outline, grid, ENTRY_SPAWN, &grid->spawn, error) ||
            !find_for_cells(outline, grid, ENTRY_SHADE, &grid->shade, error))
            return false;
    array_each (grid, &outline->grids) outline->draw_uses |= grid->shade.uses & USES_LOAD;
    for (Entry entry = 0; entry < ENTRY_COUNT; entry++) {
        const EntryPoint *row = &table[entry];
        unsigned uses = 0;
        if (outline->entries[entry] && row->purpose != FOR_STEPPING &&
            !check(outline, outline->entries[entry], row, &uses, error))
            return false;
        if (row->purpose == FOR_SPAWNING) outline->spawn_uses |= uses;
        if (row->purpose == FOR_DRAWING) outline->draw_uses |= uses;
    }
    return true;
}
