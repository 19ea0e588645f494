#include "glsl/scanner.h"

#include "base/parts.h"
#include "glsl/calls.h"
#include "glsl/declarations.h"
#include "glsl/entries.h"
#include "glsl/loads.h"
#include "glsl/pragmas.h"
#include "glsl/syntax.h"

typedef ARRAY(Span) Spans;

static bool check_reserved(const Source *source, Error *error) {
    if (source->version && strtol(source->version[2].text, NULL, 10) < 430)
        return source_fail(source, source->version, error,
                           "motes needs #version 430 or later; the line can be left out");
    array_each (token, &source->tokens)
        if (token_is(token, "buffer"))
            return source_fail(
                source, token, error,
                "`buffer` is reserved: a behaviour cannot declare buffers. Put what each particle "
                "has in struct Particle, and any other array in a grid");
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

static bool read_declarations(Outline *outline, Error *error) {
    Spans uniforms = {0};
    for (const Token *token = outline->source->tokens.items; token->kind != TOKEN_END;)
        token = read_declaration(outline, token, &uniforms);
    outline_sort_symbols(outline);
    // These look up constants, so they wait until the symbols are sorted.
    const Token *table = NULL;
    array_each (active, &outline->features)
        if (!table && active->feature->pragma.declares_table) table = active->pragma;
    bool ok = true;
    if (table && !outline_symbol(outline, "Particle")) {
        outline->particle = (Span){table, table};
        layout_add(&outline->layout, "position", (Type){SCALAR_FLOAT, 3});
    } else {
        ok = declarations_read_particle(outline, error);
    }
    array_each (span, &uniforms)
        if (ok) ok = declarations_read_uniforms(outline, *span, error);
    array_free(&uniforms);
    return ok;
}

// Fails if the shader asks for a part that this build lacks.
static bool check_left_out(const Outline *outline, Error *error) {
    Error lack = {0};
    const Token *asking = NULL;
    array_each (pragma, &outline->source->pragmas) {
        char *words = string_format("#pragma motes %s", pragmas_name_of(pragma));
        if (!asking && parts_explain(words, &lack)) asking = pragma->directive;
        free(words);
    }
    array_each (token, &outline->source->tokens)
        if (!asking && string_starts(token->text, "motes_") && parts_explain(token->text, &lack))
            asking = token;
    if (asking) return outline_fail(outline, asking, error, "%s", lack.problems[0].message);
    return true;
}

// The first word of the shader that names one of the feature's functions, or null.
static const Token *find_mention(const Outline *outline, const Feature *feature) {
    array_each (token, &outline->source->tokens) {
        if (token->text[0] != 'm' || !string_starts(token->text, "motes_")) continue;
        for (const HostFunction *row = feature->functions; row && row->names; row++)
            if (token_in(token, row->names)) return token;
    }
    return NULL;
}

static void find_features(Outline *outline) {
    for (const Feature *const *feature = feature_list; *feature; feature++) {
        ActiveFeature active = {.feature = *feature};
        array_each (pragma, &outline->source->pragmas)
            if (!active.pragma && string_is(pragmas_name_of(pragma), (*feature)->pragma.name))
                active.pragma = pragma->directive;
        if (!active.pragma && !find_mention(outline, *feature)) continue;
        active.spec = memory_new(MAX((*feature)->spec_size, 1));
        array_push(&outline->features, active);
        for (const HostFunction *row = (*feature)->functions; row && row->names; row++)
            outline_add_use(outline, *row);
    }
}

// Some functions work only with a pragma.
static bool check_pragmas_given(const Outline *outline, Error *error) {
    array_each (token, &outline->source->tokens)
        if (!outline->neighbours && outline_is_walk(outline, token))
            return outline_fail(outline, token, error,
                                "%s needs `#pragma motes neighbours radius=R`", token->text);
    array_each (active, &outline->features) {
        const char *needed = active->feature->pragma.needed_as;
        if (active->pragma || !needed) continue;
        const Token *call = find_mention(outline, active->feature);
        return outline_fail(outline, call, error, "%s needs `#pragma motes %s`", call->text,
                            needed);
    }
    return true;
}

bool outline_scan(Outline *outline, Source *source, Error *error) {
    *outline = (Outline){.source = source};
    if (!check_reserved(source, error) || !syntax_check(source, error)) return false;
    if (!check_left_out(outline, error)) return false;
    calls_add_core_uses(outline);
    find_features(outline);
    if (!read_declarations(outline, error) || !pragmas_read(outline, error)) return false;
    if (!check_pragmas_given(outline, error)) return false;
    entries_mark(outline);
    if (!calls_trace(outline, error) || !entries_find_passes(outline, error)) return false;
    loads_find_fields(outline);
    array_each (active, &outline->features)
        if (active->feature->scan && !active->feature->scan(outline, active->spec, error))
            return false;
    return entries_check_rest(outline, error);
}
