#include "glsl/changes.h"

#include "glsl/calls.h"
#include "glsl/syntax.h"

#include <string.h>

enum { ALL_COMPONENTS = 15 };

// The components that a mention of a field reaches: those of a swizzle such as `.xy`, or else all.
static unsigned components_named(const Token *name) {
    static const char letters[] = "xyzwrgbastpq";
    if (!token_is(name + 1, ".")) return ALL_COMPONENTS;
    unsigned components = 0;
    for (const char *letter = name[2].text; *letter; letter++) {
        const char *found = strchr(letters, *letter);
        components |= found ? 1U << (found - letters) % 4 : ALL_COMPONENTS;
    }
    return components;
}

// Whether a word is followed by an assignment, once components, indices and brackets are passed.
static bool is_assigned_to(const Token *word) {
    const Token *next = word + 1;
    while (token_in(next, ". [ )"))
        next = token_is(next, ".") && next[1].kind == TOKEN_WORD ? next + 2 : token_skip(next);
    return token_in(next, SYNTAX_ASSIGNMENTS);
}

// Whether some function of that name has `out` or `inout` on the parameter with that index.
static bool writes_parameter(const Outline *outline, const Token *name, int index) {
    if (token_in(name, SYNTAX_WRITERS)) return true;
    for (const Symbol *function = outline_symbol(outline, name->text); function;
         function = outline_next_symbol(outline, function)) {
        if (index >= function->parameters) continue;
        const Token *first = function->body.first, *close = first + first->group;
        for (int i = 0; i < index; i++) first = syntax_find(first + 1, close, ",");
        const Token *end = syntax_find(first + 1, close, ",");
        if (syntax_find(first + 1, end, "out inout") < end) return true;
    }
    return false;
}

static void mark_field(const Layout *layout, const Token *name, Change *changes) {
    for (uint32_t i = 0; i < layout->count; i++)
        if (field_belongs_to(&layout->fields[i], name->text))
            changes[i].components |= components_named(name);
}

static void mark_every_field(const Layout *layout, Span span, Change *changes) {
    for (const Token *token = span.first; token < span.end; token++)
        if (token_is(token - 1, ".")) mark_field(layout, token, changes);
}

static void mark_arguments(const Outline *outline, const Layout *layout, const Token *name,
                           Change *changes) {
    const Token *open = name + 1, *close = open + open->group;
    for (int index = 0; open < close; index++) {
        Span argument = {open + 1, syntax_find(open + 1, close, ",")};
        if (writes_parameter(outline, name, index)) mark_every_field(layout, argument, changes);
        open = argument.end;
    }
}

static void mark_written(const Outline *outline, const Layout *layout, Span span, Change *changes) {
    for (const Token *token = span.first; token < span.end; token++) {
        if (token_in(token, "++ --"))
            mark_every_field(layout, (Span){token, syntax_find(token, span.end, "; )")}, changes);
        if (token->kind != TOKEN_WORD) continue;
        if (token_is(token + 1, "(")) mark_arguments(outline, layout, token, changes);
        if (token_is(token - 1, ".") && is_assigned_to(token)) mark_field(layout, token, changes);
    }
}

// Whether a function may change a row that it is given without naming a field, as `p = q` does.
static bool replaces_a_row(const Symbol *function, const char *type) {
    if (function->kind != SYMBOL_FUNCTION) return false;
    const Token *open = function->body.first, *close = open + open->group;
    for (const Token *start = open, *end = NULL; start < close; start = end) {
        end = syntax_find(start + 1, close, ",");
        const Token *found = syntax_find(start + 1, end, type);
        if (found == end || syntax_find(start + 1, end, "out inout") == end) continue;
        if (syntax_find(start + 1, end, "out") < end) return true;
        for (const Token *token = close; token < function->body.end; token++)
            if (token_is(token, found[1].text) && !token_is(token + 1, ".") &&
                is_assigned_to(token))
                return true;
    }
    return false;
}

static void mark_expected(const Layout *layout, const Pass *pass, Change *changes) {
    const Symbol *function = pass->function;
    int depth = 0;
    for (const Token *token = function->body.first; token < function->body.end; token++) {
        if (token_is(token, "{")) depth++;
        if (token_is(token, "}")) depth--;
        if (depth != 1 || !token_in(token, "; { }") || !token_is(token + 2, ".")) continue;
        if (!token_in(token + 4, "+= -= *=")) continue;
        for (uint32_t i = 0; i < layout->count; i++)
            if (field_belongs_to(&layout->fields[i], token[3].text)) changes[i].is_expected = true;
    }
}

void changes_of_pass(const Outline *outline, const Pass *pass, Change *changes) {
    const Layout *layout = pass_layout(outline, pass);
    const char *type = pass->table ? pass->table->type->name->text : "Particle";
    bool is_replaced = outline->own_main && !pass->table;
    Symbols reached = calls_reached(outline, pass->function);
    array_each (symbol, &reached) is_replaced |= replaces_a_row(*symbol, type);
    for (uint32_t i = 0; i < layout->count; i++)
        changes[i] = (Change){is_replaced ? ALL_COMPONENTS : 0};
    array_each (symbol, &reached) mark_written(outline, layout, (*symbol)->body, changes);
    array_free(&reached);
    mark_expected(layout, pass, changes);
}

bool changes_position(const Outline *outline, const Pass *pass) {
    if (pass->table) return false;
    Change changes[LAYOUT_MAX_FIELDS] = {0};
    changes_of_pass(outline, pass, changes);
    return changes[0].components;
}
