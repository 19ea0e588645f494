#include "parts/shapes/sampler_numbers.h"

#include "glsl/syntax.h"

#define SAMPLER_TYPES "sampler2D sampler3D"
#define NUMBER_OF "motes_numberOf%s" // With no underscore, since two in a row are reserved.

// The argument at that index between a pair of brackets. It is empty if there are too few.
static Span argument_at(const Token *open, int index) {
    const Token *close = open + open->group, *first = open + 1;
    for (; index > 0 && first < close; index--) first = syntax_find(first, close, ",") + 1;
    return first < close ? (Span){first, syntax_find(first, close, ",")} : (Span){close, close};
}

// The type's token if the span declares a sampler, and otherwise null.
static const Token *declared_sampler(Span parameter) {
    const Token *type = syntax_find(parameter.first, parameter.end, SAMPLER_TYPES);
    return type < parameter.end ? type : NULL;
}

// Whether the name is that of a sampler in the function, which may be null.
static bool is_sampler(const Outline *outline, const Symbol *function, const Token *name) {
    for (int i = 0; function && i < function->parameters; i++) {
        Span parameter = argument_at(function->body.first, i);
        if (parameter.first < parameter.end && token_is(parameter.end - 1, name->text))
            return declared_sampler(parameter);
    }
    const Uniform *uniform = outline_uniform(outline, name->text);
    return uniform && uniform->sampler;
}

// Whether a call of this name may take a sampler at that index, and pass it on to be drawn.
static bool needs_number(const Outline *outline, const Token *name, int index) {
    if (token_is(name, "motes_sprite")) return index == 3;
    if (token_is(name, "motes_mesh")) return index == 0;
    const Symbol *set = outline_callee(outline, name);
    if (!set || !outline_calls(outline, set->uses.possible, "motes_sprite")) return false;
    for (const Symbol *each = set; each && each->parameters == set->parameters;
         each = outline_next_symbol(outline, each))
        if (declared_sampler(argument_at(each->body.first, index))) return true;
    return false;
}

static const Symbol *function_round(const Outline *outline, const Token *token) {
    array_each (symbol, &outline->symbols)
        if (symbol->kind == SYMBOL_FUNCTION && token >= symbol->body.first &&
            token < symbol->body.end)
            return symbol;
    return NULL;
}

// For one argument of a call, or one parameter of a definition or a prototype.
static void add_number(Rewrite *rewrite, Span argument) {
    const Token *last = argument.end - 1, *type = declared_sampler(argument);
    if (type) {
        char *text =
            type == last ? string_copy(", uint") : string_format(", uint " NUMBER_OF, last->text);
        rewrite_insert_after(rewrite, last, text);
        return;
    }
    const Token *name = argument.first;
    while (token_is(name, "(")) name++;
    bool is_bare_name = name - argument.first == last - name;
    if (is_bare_name && is_sampler(rewrite->outline, function_round(rewrite->outline, name), name))
        rewrite_insert_after(rewrite, last, string_format(", " NUMBER_OF, name->text));
}

void sampler_numbers_pass(Rewrite *rewrite) {
    const Outline *outline = rewrite->outline;
    if (!outline_find_word(outline, "motes_sprite motes_mesh")) return;
    for (const Token *name = outline->source->tokens.items; name->kind != TOKEN_END; name++) {
        if (name->kind != TOKEN_WORD || !token_is(name + 1, "(")) continue;
        const Token *close = name + 1 + name[1].group, *first = name + 2;
        for (int index = 0; first < close; index++) {
            Span argument = {first, syntax_find(first, close, ",")};
            if (first < argument.end && needs_number(outline, name, index))
                add_number(rewrite, argument);
            first = argument.end + 1;
        }
    }
}

void sampler_numbers_declare(Wrapper *wrapper) {
    uint32_t number = 0;
    array_each (uniform, &wrapper->outline->uniforms)
        if (uniform->sampler)
            wrapper_line(wrapper, "const uint " NUMBER_OF " = %uu;", uniform->name->text, number++);
}

const Uniform *sampler_numbers_find(const Outline *outline, uint32_t number) {
    array_each (uniform, &outline->uniforms)
        if (uniform->sampler && number-- == 0) return uniform;
    return NULL;
}
