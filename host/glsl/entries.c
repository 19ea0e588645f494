#include "glsl/entries.h"

#include "glsl/calls.h"
#include "glsl/changes.h"
#include "glsl/feature.h"
#include "glsl/syntax.h"

#include <string.h>
#include <strings.h>

// A pass is as `update` is, under a name of its own.
static const EntryPoint rows[ENTRY_COUNT] = {
    [ENTRY_SPAWN] = {"spawn", "void", "Particle", true, IN_SPAWN},
    [ENTRY_UPDATE] = {"update", "void", "Particle", true, IN_PARTICLE_PASS},
    [ENTRY_MAIN] = {"main", "void", NULL, false, IN_MAIN},
    [ENTRY_SHADE] = {"shade", "vec4", "Particle", false, IN_DRAWING},
    [ENTRY_DRAW_RADIUS] = {"draw_radius", "float", "Particle", false, IN_DRAWING},
    [ENTRY_TAIL] = {"motes_tail", "vec3", "Particle", false, IN_DRAWING},
};

// The row for a function that takes a table's struct in place of a particle.
static EntryPoint for_table(Entry entry, const TableSpec *table) {
    EntryPoint row = rows[entry];
    row.takes = table->type->name->text;
    if (entry == ENTRY_SPAWN) row.place = IN_TABLE_SPAWN;
    if (entry == ENTRY_UPDATE) row.place = IN_TABLE_PASS;
    return row;
}

const char *entry_name(Entry entry) {
    return rows[entry].name;
}

static bool has_parameters_of(const Symbol *function, const EntryPoint *row) {
    if (function->parameters != (row->takes != NULL)) return false;
    const Token *token = function->body.first + 1;
    while (token_in(token, "const in out inout precise")) token++;
    if (!row->takes) return true;
    const Token *close = token[1].kind == TOKEN_WORD ? token + 2 : token + 1;
    return token_is(token, row->takes) && token_is(close, ")");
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

static bool matches(const Symbol *function, const EntryPoint *row) {
    return is_named(function, row->name) && has_parameters_of(function, row);
}

static bool is_entry(const Outline *outline, const Symbol *function) {
    for (Entry entry = 0; entry < ENTRY_COUNT; entry++)
        if (matches(function, &rows[entry])) return true;
    array_each (active, &outline->features)
        if (active->feature->entry && matches(function, active->feature->entry)) return true;
    bool is_pass = is_named(function, "update");
    array_each (pass, &outline->passes)
        if (is_named(function, pass->name->text)) is_pass = true;
    if (is_pass && has_parameters_of(function, &rows[ENTRY_UPDATE])) return true;
    if (!is_pass && !is_named(function, "spawn") && !is_named(function, "shade")) return false;
    array_each (table, &outline->tables) {
        EntryPoint row = for_table(ENTRY_UPDATE, table);
        if (has_parameters_of(function, &row)) return true;
    }
    return false;
}

void entries_mark(Outline *outline) {
    array_each (symbol, &outline->symbols)
        symbol->is_entry = symbol->kind == SYMBOL_FUNCTION && is_entry(outline, symbol);
}

static bool is_nearly(const Symbol *function, const EntryPoint *row) {
    const char *name = function->name->text;
    if (!strcasecmp(name, row->name)) return true;
    Nearest nearest = {.wrong = name};
    nearest_offer(&nearest, row->name);
    return *nearest.hint && has_parameters_of(function, row);
}

static bool is_mentioned_elsewhere(const Outline *outline, const Token *name) {
    array_each (token, &outline->source->tokens)
        if (token != name && token_is(token, name->text)) return true;
    return false;
}

void entries_warn(const Outline *outline, Error *warnings) {
    array_each (function, &outline->symbols) {
        if (function->kind != SYMBOL_FUNCTION || function->is_entry) continue;
        if (token_is(function->name, "mainImage") && warnings->count < ERROR_MAX_PROBLEMS &&
            !is_mentioned_elsewhere(outline, function->name))
            outline_fail(outline, function->name, warnings,
                         "nothing calls mainImage; a particle's colour is what `vec4 "
                         "shade(Particle p)` returns");
        for (Entry entry = 0; entry < ENTRY_COUNT && warnings->count < ERROR_MAX_PROBLEMS;
             entry++) {
            const EntryPoint *row = &rows[entry];
            if (!row->takes || outline->entries[entry] || !is_nearly(function, row) ||
                is_mentioned_elsewhere(outline, function->name))
                continue;
            outline_fail(outline, function->name, warnings,
                         "nothing calls %s; did you mean `%s %s(%s%s p)`?", function->name->text,
                         row->returns, row->name, row->writes ? "inout " : "", row->takes);
        }
    }
}

static const Symbol *find(const Outline *outline, const EntryPoint *row, const char *name) {
    const Symbol *found = NULL;
    array_each (symbol, &outline->symbols)
        if (is_named(symbol, name) && has_parameters_of(symbol, row) &&
            (!found || token_is(symbol->name, name)))
            found = symbol;
    return found;
}

const Symbol *entry_find(const Outline *outline, const EntryPoint *row) {
    return find(outline, row, row->name);
}

static bool refuse_form(const Outline *outline, const Token *name, const EntryPoint *row,
                        Error *error) {
    return outline_fail(outline, name, error, "write it as `%s %s(%s%s%s)`", row->returns,
                        name->text, row->writes ? "inout " : "", row->takes ? row->takes : "",
                        row->takes ? " p" : "");
}

static bool may_call(const EntryPoint *row, const HostFunction *function) {
    if (function->places & row->place) return true;
    return row->also && function->names && strstr(row->also, function->names);
}

bool entry_check(const Outline *outline, const Symbol *function, const EntryPoint *row, Uses *uses,
                 Error *error) {
    if (!is_well_formed(function, row)) return refuse_form(outline, function->name, row, error);
    CallUses found = outline_uses(outline, function->body);
    uses_remove(&found.possible, USE_ID); // Nothing has to be made or bound for an id.
    for (Use use = 0; use < outline->host_functions.count; use++) {
        const HostFunction *host = &outline->host_functions.items[use];
        if (may_call(row, host)) {
            if (uses_have(found.possible, use)) uses_add(uses, use);
        } else if (uses_have(found.certain, use)) {
            return outline_fail(outline, function->name, error, "in %s, %s", function->name->text,
                                host->rule ? host->rule : "a host function is out of place");
        }
    }
    return true;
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

const Symbol *entry_require(const Outline *outline, const EntryPoint *row, const Token *name,
                            Error *error) {
    const Symbol *function = find(outline, row, name->text);
    if (!function) refuse_missing(outline, name, row, error);
    return function;
}

// Finds the function of the pass's name that takes a particle or a table's row, and checks it.
static bool find_pass(const Outline *outline, Pass *pass, Error *error) {
    EntryPoint row = rows[outline->own_main ? ENTRY_MAIN : ENTRY_UPDATE];
    pass->function = find(outline, &row, pass->name->text);
    array_each (table, &outline->tables) {
        EntryPoint other = for_table(ENTRY_UPDATE, table);
        const Symbol *function = outline->own_main ? NULL : find(outline, &other, pass->name->text);
        if (!function) continue;
        if (pass->function)
            return outline_fail(outline, function->name, error,
                                "the pass '%s' could be over %s or over %s: rename one of them",
                                pass->name->text, row.takes, other.takes);
        pass->function = function;
        pass->table = table;
        row = other;
    }
    if (pass->function) return entry_check(outline, pass->function, &row, &pass->uses, error);
    if (!outline_has_particles(outline)) row = for_table(ENTRY_UPDATE, outline->tables.items);
    return refuse_missing(outline, pass->name, &row, error);
}

static const Symbol *find_update(const Outline *outline) {
    const Symbol *found = outline->entries[ENTRY_UPDATE];
    array_each (table, &outline->tables) {
        EntryPoint row = for_table(ENTRY_UPDATE, table);
        if (!found) found = entry_find(outline, &row);
    }
    return found;
}

// The pass is named after the table's struct, since several tables may each have such a function.
static bool find_for_table(const Outline *outline, const TableSpec *table, Entry entry, Pass *found,
                           Error *error) {
    EntryPoint row = for_table(entry, table);
    *found =
        (Pass){.name = table->type->name, .function = entry_find(outline, &row), .table = table};
    if (!found->function) return true;
    return entry_check(outline, found->function, &row, &found->uses, error);
}

// What works on particles makes no sense in a behaviour that has none.
static bool check_needs_no_particles(const Outline *outline, Error *error) {
    const Token *needs = outline->neighbours;
    array_each (active, &outline->features)
        if (!needs && active->feature->pragma.needs_particles) needs = active->pragma;
    if (!needs) needs = outline_find_word(outline, "Particle motes_load main");
    if (!needs) return true;
    return outline_fail(outline, needs, error,
                        "there is no struct Particle: add `struct Particle { vec3 position; };`");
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
        array_each (function, &outline->symbols)
            if (!helper && function->kind == SYMBOL_FUNCTION &&
                is_nearly(function, &rows[ENTRY_UPDATE]))
                return outline_fail(outline, function->name, error,
                                    "there is no update function; rename %s to `update`",
                                    function->name->text);
        return outline_fail(
            outline, helper ? helper->name : outline->particle.first, error,
            "there is no update function: add `void update(inout %s p) { }`",
            outline_has_particles(outline) ? "Particle" : outline->tables.items->type->name->text);
    }
    if (!outline->passes.count) array_push(&outline->passes, (Pass){only->name});
    array_each (pass, &outline->passes) {
        if (main) uses_add(&pass->uses, USE_LOAD);
        if (pass->still) outline->can_fault = true;
        if (!find_pass(outline, pass, error)) return false;
        pass->moves = !pass->still && changes_position(outline, pass);
    }
    return true;
}

bool entries_find_passes(Outline *outline, Error *error) {
    for (Entry entry = 0; entry < ENTRY_COUNT; entry++)
        outline->entries[entry] = entry_find(outline, &rows[entry]);
    if (!outline_has_particles(outline) && !check_needs_no_particles(outline, error)) return false;
    if (!find_passes(outline, error)) return false;
    array_each (table, &outline->tables) {
        if (!find_for_table(outline, table, ENTRY_SPAWN, &table->spawn, error)) return false;
        if (!find_for_table(outline, table, ENTRY_SHADE, &table->shade, error)) return false;
        uses_add(&table->shade.uses, table->reads);
        if (uses_have(table->shade.uses, USE_LOAD)) uses_add(&outline->draw_uses, USE_LOAD);
    }
    return true;
}

bool entries_check_rest(Outline *outline, Error *error) {
    for (Entry entry = ENTRY_SHADE; outline->custom_draw && entry < ENTRY_COUNT; entry++)
        outline->entries[entry] = NULL;
    for (Entry entry = 0; entry < ENTRY_COUNT; entry++) {
        const Symbol *function = outline->entries[entry];
        if (!function || rows[entry].place & IN_PASSES) continue;
        Uses *uses = entry == ENTRY_SPAWN ? &outline->spawn_uses : &outline->draw_uses;
        if (!entry_check(outline, function, &rows[entry], uses, error)) return false;
    }
    return true;
}
