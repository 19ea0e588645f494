// Splits a shader into its declarations, and keeps the table of their names.
#include "glsl/scanner.h"
#include "parts/grids/add_methods.h"

#include <stdio.h>
#include <string.h>

typedef ARRAY(Span) Spans;

static bool check_reserved(const Source *source, Error *error) {
    if (source->version && strtol(source->version[2].text, NULL, 10) < 430)
        return source_fail(source, source->version, error,
                           "motes needs #version 430 or later; the line can be left out");
    array_each (token, &source->tokens)
        if (token_is(token, "buffer"))
            return source_fail(source, token, error,
                               "`buffer` is reserved: a behaviour cannot declare buffers");
    return true;
}

static void add_symbol(Outline *outline, SymbolKind kind, const Token *name, const Token *first,
                       Span body) {
    int parameters = kind == SYMBOL_FUNCTION ? syntax_count_arguments(body.first) : -1;
    array_push(&outline->symbols, (Symbol){kind, name, first, body, .parameters = parameters});
}

static void add_variables(Outline *outline, Span span) {
    SymbolKind kind = SYMBOL_VARIABLE;
    for (const Token *token = span.first; token < span.end; token = token_skip(token)) {
        if (token_is(token, "const")) kind = SYMBOL_CONSTANT;
        if (token_is(token, "uniform")) kind = SYMBOL_UNIFORM;
        if (token_is(token, "struct") && token[1].kind == TOKEN_WORD && token_is(token + 2, "{"))
            add_symbol(outline, SYMBOL_STRUCT, token + 1, token,
                       (Span){token + 2, token_skip(token + 2)});
        const Token *after = token + 1;
        while (token->kind == TOKEN_WORD && token_is(after, "[")) after = token_skip(after);
        if (token->kind != TOKEN_WORD || after >= span.end || !token_in(after, "= , ;")) continue;
        const Token *end = syntax_find(after, span.end, ", ;");
        add_symbol(outline, kind, token, span.first, (Span){MIN(after + 1, end), end});
        token = end - 1;
    }
}

// Whether a new declaration seems to start here, inside another: a semicolon must be missing.
static bool starts_declaration(const Token *token, const Token *first, bool in_value) {
    if (token_in(token, "struct void") ||
        (token_is(token, "uniform") && !token_is(first, "layout")))
        return token > first && !token_in(token - 1, "const uniform shared highp precise");
    return in_value && token_in(token, "const float int uint bool vec2 vec3 vec4 mat3 mat4") &&
           token[1].kind == TOKEN_WORD;
}

// Records the declaration at `first`, and returns what follows it.
static const Token *read_declaration(Outline *outline, const Token *first, Spans *uniforms) {
    const Token *token = first, *parameters = NULL;
    bool in_value = false;
    for (; token->kind != TOKEN_END && !token_is(token, ";") &&
           !starts_declaration(token, first, in_value);
         token = token_skip(token)) {
        in_value |= token_is(token, "=");
        if (token_is(token, "(") && token > first && !token_is(token - 1, "layout"))
            parameters = token;
        if (token_is(token, "{") && parameters && !in_value) {
            add_symbol(outline, SYMBOL_FUNCTION, parameters - 1, first,
                       (Span){parameters, token_skip(token)});
            return token_skip(token);
        }
    }
    Span span = {first, token + token_is(token, ";")};
    if (syntax_find(first, span.end, "uniform") < span.end) array_push(uniforms, span);
    if (token_is(first, "layout") && token_is(token - 1, "in"))
        array_push(&outline->group_sizes, span);
    else
        add_variables(outline, span);
    return span.end;
}

static int compare_keys(const Symbol *symbol, const char *name, int parameters) {
    int order = strcmp(symbol->name->text, name);
    return order ? order : symbol->parameters - parameters;
}

static int compare_symbols(const void *a, const void *b) {
    const Symbol *x = a, *y = b;
    int order = compare_keys(x, y->name->text, y->parameters);
    return order ? order : (x->name > y->name) - (x->name < y->name);
}

static bool read_declarations(Outline *outline, Error *error) {
    Spans uniforms = {0};
    for (const Token *token = outline->source->tokens.items; token->kind != TOKEN_END;)
        token = read_declaration(outline, token, &uniforms);
    if (outline->symbols.count)
        qsort(outline->symbols.items, outline->symbols.count, sizeof(Symbol), compare_symbols);
    // These look up constants, so they wait until the symbols are sorted.
    bool ok = grid_specs_replace_particle(outline) || declarations_read_particle(outline, error);
    array_each (span, &uniforms) ok = ok && declarations_read_uniforms(outline, *span, error);
    array_free(&uniforms);
    return ok;
}

// The first symbol of that name with at least so many parameters.
static const Symbol *search(const Outline *outline, const char *name, int parameters) {
    size_t low = 0, high = outline->symbols.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_keys(&outline->symbols.items[middle], name, parameters) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < outline->symbols.count && token_is(outline->symbols.items[low].name, name);
    return found ? &outline->symbols.items[low] : NULL;
}

const Symbol *outline_symbol(const Outline *outline, const char *name) {
    return search(outline, name, -1);
}

const Symbol *outline_callee(const Outline *outline, const Token *name) {
    if (name->kind != TOKEN_WORD || !token_is(name + 1, "(")) return NULL;
    int arguments = syntax_count_arguments(name + 1);
    const Symbol *symbol = search(outline, name->text, arguments);
    return symbol && symbol->parameters == arguments ? symbol : NULL;
}

bool outline_is_walk(const Outline *outline, const Token *token) {
    if (token->kind != TOKEN_WORD || !token_is(token + 1, "(")) return false;
    if (token_is(token, "for_each_near")) return !outline_symbol(outline, token->text);
    return token_is(token, "for_each_neighbour");
}

bool outline_has_still_pass(const Outline *outline) {
    array_each (pass, &outline->passes)
        if (pass->still) return true;
    return false;
}

const Symbol *outline_next_symbol(const Outline *outline, const Symbol *symbol) {
    const Symbol *next = symbol + 1;
    return next < outline->symbols.items + outline->symbols.count &&
                   token_is(next->name, symbol->name->text)
               ? next
               : NULL;
}

const Uniform *outline_uniform(const Outline *outline, const char *name) {
    array_each (uniform, &outline->uniforms)
        if (token_is(uniform->name, name)) return uniform;
    return NULL;
}

bool outline_scan(Outline *outline, Source *source, Error *error) {
    *outline = (Outline){.source = source};
    if (!check_reserved(source, error) || !syntax_check(source, error) ||
        !read_declarations(outline, error) || !pragmas_read(outline, error) ||
        !uses_find(outline, error) || !entries_find(outline, error))
        return false;
    grid_adds_prepare(outline);
    outline->has_lives = outline->births.pragma;
    outline->custom_draw = outline->entries[ENTRY_DRAW];
    array_each (table, &outline->tables) {
        snprintf(table->resource, sizeof table->resource, "grid.%s", table->name->text);
        table->shade.uses |= grid_reads(table);
    }
    return true;
}

void outline_free(Outline *outline) {
    array_each (uniform, &outline->uniforms) {
        free(uniform->help);
        free(uniform->file);
    }
    array_free(&outline->uniforms);
    array_free(&outline->symbols);
    array_free(&outline->passes);
    array_free(&outline->posts);
    array_free(&outline->repeats);
    array_each (grid, &outline->grids) array_free(&grid->rules);
    array_free(&outline->grids);
    array_free(&outline->group_sizes);
}
