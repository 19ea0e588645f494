// Reads each `#pragma motes` into an outline.
#include "base/number.h"
#include "glsl/outline.h"

#include <string.h>

// A number above zero, as GLSL spells one, or a fraction of two. Returns what follows, or null.
static const Token *read_number(const Token *token, double *number) {
    char text[64];
    string_put(text, sizeof text, token->text);
    text[strcspn(text, "fF")] = '\0';
    if (token->kind != TOKEN_NUMBER || !number_parse(text, number) || *number < 1e-30 ||
        *number > 1e30)
        return NULL;
    if (!token_is(token + 1, "/")) return token + 1;
    double divisor = 1;
    if (token[2].kind != TOKEN_NUMBER || token_is(token + 3, "/") ||
        !read_number(token + 2, &divisor))
        return NULL;
    *number /= divisor;
    return token + 3;
}

static bool read_neighbours(Outline *outline, const Token *token) {
    int given = 0;
    while (token && token->kind != TOKEN_DIRECTIVE_END) {
        if (token_is(token, "wrap")) {
            outline->wrap = true;
            token++;
            continue;
        }
        int which = token_is(token, "radius") ? 1 : 2 * token_is(token, "box");
        if (!which || given & which || !token_is(token + 1, "=")) return false;
        given |= which;
        Quantity *quantity = which == 1 ? &outline->radius : &outline->box;
        if (token[2].kind == TOKEN_WORD) quantity->uniform = token + 2;
        token = quantity->uniform ? token + 3 : read_number(token + 2, &quantity->number);
    }
    return token && given == 3;
}

static bool read_passes(Outline *outline, const Token *token) {
    while (token->kind == TOKEN_WORD && outline->passes.count < OUTLINE_MAX_PASSES) {
        bool still = token_is(token + 1, ":") && token_is(token + 2, "still");
        array_push(&outline->passes, (Pass){.name = token, .still = still});
        token += still ? 3 : 1;
    }
    return outline->passes.count && token->kind == TOKEN_DIRECTIVE_END;
}

bool pragmas_read(Outline *outline, const Token *directive, Error *error) {
    const Token *name = directive + 3;
    const char *form = NULL;
    bool twice = false;
    if (token_is(name, "neighbours")) {
        twice = outline->neighbours;
        outline->neighbours = directive;
        if (!read_neighbours(outline, name + 1))
            form = "neighbours radius=R box=B [wrap], where R and B are uniforms or numbers above "
                   "zero";
    } else if (token_is(name, "passes")) {
        twice = outline->passes.count;
        if (!read_passes(outline, name + 1))
            form = "passes NAME[:still]..., with at most 256 names";
    } else if (token_is(name, "dt")) {
        twice = outline->dt > 0;
        const Token *end = read_number(name + 1, &outline->dt);
        if (!end || end->kind != TOKEN_DIRECTIVE_END) form = "dt SECONDS, with a number above zero";
    } else {
        Nearest nearest = {.wrong = name->text};
        nearest_offer(&nearest, "neighbours");
        nearest_offer(&nearest, "passes");
        nearest_offer(&nearest, "dt");
        return source_fail(outline->source, directive, error,
                           "the unknown #pragma motes '%s' is reserved%s", name->text,
                           nearest.hint);
    }
    if (twice)
        return source_fail(outline->source, directive, error, "#pragma motes %s is given twice",
                           name->text);
    return !form || source_fail(outline->source, directive, error,
                                "bad pragma: write #pragma motes %s", form);
}

static bool check_quantity(const Outline *outline, const Quantity *quantity, bool may_be_vector,
                           Error *error) {
    const Token *name = quantity->uniform;
    const Uniform *uniform = name ? outline_uniform(outline, name->text) : NULL;
    if (name && !uniform) {
        Nearest nearest = {.wrong = name->text};
        array_each (known, &outline->uniforms) nearest_offer(&nearest, known->name->text);
        return source_fail(
            outline->source, name, error,
            "bad pragma: '%s' is not a uniform, and a macro or constant will not do%s", name->text,
            nearest.hint);
    }
    if (!uniform || (!uniform->length && uniform->type.scalar != SCALAR_BOOL &&
                     (uniform->type.width == 1 || (may_be_vector && uniform->type.width == 3))))
        return true;
    return source_fail(outline->source, name, error, "bad pragma: '%s' must be a float%s",
                       name->text, may_be_vector ? " or a vec3" : "");
}

bool pragmas_check(Outline *outline, Error *error) {
    if (outline->neighbours)
        return check_quantity(outline, &outline->radius, false, error) &&
               check_quantity(outline, &outline->box, true, error);
    array_each (symbol, &outline->symbols) {
        unsigned uses = outline->hidden_uses | (symbol->kind == SYMBOL_FUNCTION ? symbol->uses : 0);
        if (!(uses & USES_NEIGHBOURS)) continue;
        const Token *token = outline->source->tokens.items;
        while (!token_is(token, "for_each_neighbour")) token++;
        return source_fail(outline->source, token, error,
                           "for_each_neighbour needs `#pragma motes neighbours radius=R box=B`");
    }
    return true;
}
