#include "glsl/outline.h"

#include <ctype.h>
#include <string.h>

const Token *token_after_group(const Token *open) {
    // Each branch of an #if may open the same block, so only the first branch is counted. That of
    // an `#if 0` is empty by now, and gives way to the next.
    int depth = 0, conditions = 0, skipping = 0;
    bool disabled = false;
    for (const Token *token = open; token->kind != TOKEN_END; token++) {
        if (open->in_directive && token->kind == TOKEN_DIRECTIVE_END) break;
        if (token_opens(token, "if ifdef ifndef")) conditions++;
        if (!skipping && !disabled && token_opens(token, "else elif")) skipping = conditions + 1000;
        if (token->kind == TOKEN_DIRECTIVE) disabled = token_opens_disabled(token);
        if (token_opens(token, "endif") && skipping == conditions-- + 1000) skipping = 0;
        if (skipping || token->in_directive != open->in_directive || token->kind != TOKEN_SYMBOL)
            continue;
        if (token_is(token, open->text)) depth++;
        char closer = (char)(open->text[0] == '(' ? ')' : open->text[0] + 2);
        if (token->text[0] == closer && !--depth) return token + 1;
    }
    return NULL;
}

static void add_symbol(Outline *outline, SymbolKind kind, const Token *name, const Token *first,
                       Span body) {
    array_push(&outline->symbols, (Symbol){kind, name, first, body, 0, 0});
}

static bool refuse_early(const Outline *outline, const Token *token, const char *where,
                         Error *error) {
    const char *what = token_is(token, "uniform") ? "a parameter" : "struct Particle";
    if (token->kind == TOKEN_DIRECTIVE) what = "#pragma motes";
    return source_fail(outline->source, token, error,
                       "%s cannot be %s: it is read before preprocessing", what, where);
}

bool outline_refuse_macro(const Outline *outline, const Token *name, Error *error) {
    return source_fail(outline->source, name, error,
                       "'%s' cannot be made by a macro: it is read before preprocessing",
                       name->text);
}

static bool check_version(const Source *source, Error *error) {
    const Token *first = source->header.items;
    if (!first || !token_opens(first, "version") || strtol(first[2].text, NULL, 10) >= 430)
        return true;
    return source_fail(source, first, error,
                       "motes needs #version 430 or later; the line can be left out");
}

// Reads the directives, and refuses what may appear nowhere or not under the preprocessor.
static bool check_tokens(Outline *outline, Error *error) {
    int conditions = 0;
    for (const Token *token = outline->source->tokens.items; token->kind != TOKEN_END; token++) {
        conditions += token_opens(token, "if ifdef ifndef") - token_opens(token, "endif");
        if (token_opens(token, "error"))
            while (token->kind != TOKEN_DIRECTIVE_END) token++;
        if (token->in_directive && token_in(token, "void vec4 float") &&
            token_in(token + 1, OUTLINE_ENTRIES) && token_is(token + 2, "("))
            return outline_refuse_macro(outline, token + 1, error);
        bool pragma = token_opens(token, "pragma") && token_is(token + 2, "motes");
        bool early = token_is(token, "uniform") ||
                     (token_is(token, "struct") && token_is(token + 1, "Particle"));
        if (early && token->in_directive)
            return refuse_early(outline, token, "made by a macro", error);
        if ((early || pragma) && conditions)
            return refuse_early(outline, token, "inside #if", error);
        if (pragma && !pragmas_read(outline, token, error)) return false;
        if (token_is(token, "buffer"))
            return source_fail(outline->source, token, error,
                               "`buffer` is reserved: a behaviour cannot declare buffers");
        if (token->text[0] & 0x80 && !conditions)
            return source_fail(outline->source, token, error,
                               "'%.12s' is not ASCII, so it can only be in a comment", token->text);
        if (iscntrl((unsigned char)token->text[0]) && token->text[0] && !conditions)
            return source_fail(outline->source, token, error,
                               "there is a control character (code %d) in this line",
                               token->text[0]);
        if (token_opens(token, "define") && token[2].kind == TOKEN_WORD) {
            const Token *end = token;
            while (end->kind != TOKEN_DIRECTIVE_END) end++;
            add_symbol(outline, SYMBOL_MACRO, token + 2, token, (Span){token + 3, end});
        }
    }
    return true;
}

static const Token *step_over(const Token *token) {
    return !token->in_directive && token_in(token, "( [ {") ? token_after_group(token) : token + 1;
}

// What follows the `=` after a declared name and its sizes. Empty if there is none.
static Span find_value(const Token *token, const Token *limit) {
    while (token && token < limit && token_is(token, "[")) token = step_over(token);
    if (!token || token >= limit || !token_is(token, "=")) return (Span){limit, limit};
    const Token *end = token + 1;
    while (end && end < limit && !token_in(end, ", ;")) end = step_over(end);
    return (Span){token + 1, end ? end : limit};
}

static void add_variables(Outline *outline, Span span) {
    SymbolKind kind = SYMBOL_VARIABLE;
    bool in_value = false;
    for (const Token *token = span.first; token && token < span.end;) {
        if (token_is(token, "const")) kind = SYMBOL_CONSTANT;
        if (token_is(token, "uniform")) kind = SYMBOL_UNIFORM;
        if (!token->in_directive && token_in(token, "= ,")) in_value = token_is(token, "=");
        if (!in_value && !token->in_directive && token->kind == TOKEN_WORD &&
            token_in(token + 1, "= , ; [")) {
            add_symbol(outline, kind, token, span.first, find_value(token + 1, span.end));
        }
        token = step_over(token);
    }
}

// Finds the end of the declaration at `first`, and records it if it is a function.
static const Token *walk_declaration(Outline *outline, const Token *first, bool *is_function,
                                     Error *error) {
    const Token *parameters = NULL;
    bool has_value = false;
    for (const Token *token = first; token->kind != TOKEN_END;) {
        if (token->in_directive) {
            token++;
            continue;
        }
        if (token_is(token, ";")) return token + 1;
        if (token_in(token, ") ] }")) {
            source_fail(outline->source, token, error, "this '%s' closes nothing", token->text);
            return NULL;
        }
        // No declaration holds one of these after its start, so a semicolon is missing.
        if (token > first &&
            (token_in(token, "struct void") ||
             (token_is(token, "uniform") && !token_is(first, "layout"))) &&
            !token_in(token - 1, "const uniform shared highp precise"))
            return token;
        if (has_value && token_in(token, "const float int uint bool vec2 vec3 vec4 mat3 mat4") &&
            token[1].kind == TOKEN_WORD)
            return token;
        has_value |= token_is(token, "=");
        const Token *next = step_over(token);
        if (!next) {
            source_fail(outline->source, token, error, "this '%s' is never closed", token->text);
            return NULL;
        }
        if (token_is(token, "(") && token > first && !token_is(token - 1, "layout"))
            parameters = token;
        if (token_is(token, "{") && parameters && !has_value) {
            add_symbol(outline, SYMBOL_FUNCTION, parameters - 1, first, (Span){parameters, next});
            *is_function = true;
            return next;
        }
        token = next;
    }
    return &outline->source->tokens.items[outline->source->tokens.count - SOURCE_END_TOKENS];
}

static bool span_has(Span span, const char *text) {
    for (const Token *token = span.first; token < span.end; token++)
        if (token_is(token, text)) return true;
    return false;
}

static bool is_particle(Span span) {
    return token_is(span.first, "struct") && token_is(span.first + 1, "Particle");
}

static int compare_symbols(const void *a, const void *b) {
    const Symbol *x = a, *y = b;
    int order = strcmp(x->name->text, y->name->text);
    return order ? order : (x->name > y->name) - (x->name < y->name);
}

static bool read_declarations(Outline *outline, Error *error) {
    ARRAY(Span) later = {0};
    bool ok = true;
    for (const Token *token = outline->source->tokens.items; ok && token->kind != TOKEN_END;) {
        if (token->in_directive) {
            token++;
            continue;
        }
        bool is_function = false;
        Span span = {token, walk_declaration(outline, token, &is_function, error)};
        ok = span.end != NULL;
        token = span.end;
        if (!ok || is_function) continue;
        if (is_particle(span) || span_has(span, "uniform")) array_push(&later, span);
        if (token_is(span.first, "layout") && token_is(span.end - 2, "in"))
            array_push(&outline->group_sizes, span);
        else
            add_variables(outline, span);
    }
    if (outline->symbols.count)
        qsort(outline->symbols.items, outline->symbols.count, sizeof(Symbol), compare_symbols);
    // Last, because these look up constants and macros.
    array_each (span, &later)
        ok = ok && (is_particle(*span) ? declarations_read_particle(outline, *span, error)
                                       : declarations_read_uniforms(outline, *span, error));
    array_free(&later);
    return ok;
}

const Symbol *outline_symbol(const Outline *outline, const char *name) {
    size_t low = 0, high = outline->symbols.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(outline->symbols.items[middle].name->text, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < outline->symbols.count && token_is(outline->symbols.items[low].name, name);
    return found ? &outline->symbols.items[low] : NULL;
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

bool outline_takes_particle(const Symbol *function, const char *returns) {
    if (function->kind != SYMBOL_FUNCTION || function->name == function->first ||
        !token_is(function->name - 1, returns))
        return false;
    const Token *token = function->body.first + 1;
    bool writes = false;
    for (int i = 0; i < 4 && token_in(token, "const in out inout precise"); i++, token++)
        writes |= token_in(token, "out inout");
    return token_is(token, "Particle") &&
           token_is(token + 1 + (token[1].kind == TOKEN_WORD), ")") &&
           (writes || !string_is(returns, "void"));
}

// Checks one of the functions that the host calls, if the shader has it, and adds what it uses.
static bool check_entry(const Outline *outline, const char *name, const char *returns,
                        unsigned allowed, unsigned *uses, Error *error) {
    const Symbol *wrong = NULL, *right = NULL;
    for (const Symbol *s = outline_symbol(outline, name); s; s = outline_next_symbol(outline, s)) {
        if (s->kind != SYMBOL_FUNCTION) continue;
        if (!string_is(name, "main") && !outline_takes_particle(s, returns)) {
            wrong = s;
            continue;
        }
        right = s;
        *uses |= (s->uses | (outline->hidden_uses & allowed)) & ~(unsigned)USES_ID;
        unsigned bad = s->uses & ~(allowed | USES_ID);
        if (!bad) continue;
        const char *rule =
            bad & USES_NEIGHBOURS ? "for_each_neighbour is only for passes and their helpers"
            : bad & USES_LOAD     ? "motes_load has no particles to read yet"
                                  : "barrier and motes_store are only for a behaviour's own main";
        return source_fail(outline->source, s->name, error, "in %s, %s", name, rule);
    }
    if (right || !wrong) return true;
    return source_fail(outline->source, wrong->name, error, "write it as `%s %s(%sParticle p)`",
                       returns, name, string_is(returns, "void") ? "inout " : "");
}

static const Symbol *find_function(const Outline *outline, const char *name) {
    const Symbol *symbol = outline_symbol(outline, name);
    while (symbol && symbol->kind != SYMBOL_FUNCTION) symbol = outline_next_symbol(outline, symbol);
    return symbol;
}

static bool check_passes(Outline *outline, Error *error) {
    const Source *source = outline->source;
    const Symbol *main = find_function(outline, "main"),
                 *only = main ? main : find_function(outline, "update");
    outline->own_main = main != NULL;
    if (main && outline->passes.count)
        return source_fail(source, main->name, error,
                           "a behaviour has its own main or #pragma motes passes, not both");
    if (main && !outline->group_sizes.count)
        return source_fail(source, main->name, error,
                           "a behaviour with its own main chooses a work-group size: add "
                           "`layout(local_size_x = 256) in;`");
    if (!main && outline->group_sizes.count)
        return source_fail(source, outline->group_sizes.items[0].first, error,
                           "only a behaviour with its own main chooses a work-group size");
    if (!outline->passes.count && !only)
        return source_fail(source, outline->particle.first, error,
                           "there is no update function: add `void update(inout Particle p) { }`");
    if (!outline->passes.count) array_push(&outline->passes, (Pass){.name = only->name});

    array_each (pass, &outline->passes) {
        const char *name = pass->name->text;
        if (!find_function(outline, name)) {
            Nearest nearest = {.wrong = name};
            array_each (symbol, &outline->symbols)
                if (outline_takes_particle(symbol, "void"))
                    nearest_offer(&nearest, symbol->name->text);
            return source_fail(source, pass->name, error,
                               "there is no function for the pass '%s'%s", name, nearest.hint);
        }
        if (!check_entry(outline, name, "void", main ? ~0U : USES_NEIGHBOURS | USES_LOAD,
                         &pass->uses, error))
            return false;
        if (main) pass->uses |= USES_LOAD;
    }
    return true;
}

bool outline_scan(Outline *outline, const Source *source, Error *error) {
    *outline = (Outline){.source = source};
    if (!check_version(source, error) || !check_tokens(outline, error) ||
        !read_declarations(outline, error))
        return false;
    if (!outline->particle.first)
        return source_fail(
            source, &(Token){.line = 1}, error,
            "there is no struct Particle: add `struct Particle { vec3 position; };`");
    unsigned spawn_uses = 0;
    return uses_find(outline, error) && pragmas_check(outline, error) &&
           check_passes(outline, error) &&
           check_entry(outline, "spawn", "void", 0, &spawn_uses, error) &&
           check_entry(outline, "shade", "vec4", USES_LOAD, &outline->draw_uses, error) &&
           check_entry(outline, "draw_radius", "float", USES_LOAD, &outline->draw_uses, error);
}

void outline_free(Outline *outline) {
    array_each (uniform, &outline->uniforms) free(uniform->help);
    array_free(&outline->uniforms);
    array_free(&outline->symbols);
    array_free(&outline->passes);
    array_free(&outline->group_sizes);
}
