// Reads `struct Particle` and the uniforms into an outline.
#include "base/number.h"
#include "glsl/outline.h"

#include <string.h>
#include <strings.h>

static const Token *skip_qualifiers(const Token *token) {
    while (token_in(token, "highp mediump lowp precise")) token++;
    return token;
}

static bool expected(const Outline *outline, const Token *token, const char *what, Error *error) {
    return source_fail(outline->source, token - 1, error, "expected %s after '%s'", what,
                       token[-1].text);
}

// Whether the preprocessor would put something else in the token's place.
static bool is_replaced(const Outline *outline, const Token *token) {
    const Symbol *symbol = outline_symbol(outline, token->text);
    if (!symbol || symbol->kind != SYMBOL_MACRO || symbol->name > token) return false;
    bool has_parameters = token_is(symbol->body.first, "(") && !symbol->body.first->spaced;
    return !has_parameters || token_is(token + 1, "(");
}

static bool refuse_type(const Outline *outline, const Token *token, const char *of,
                        const char *more, Error *error) {
    if (is_replaced(outline, token))
        return source_fail(outline->source, token, error,
                           "a %s cannot be made by the macro '%s': it is read before preprocessing",
                           of, token->text);
    return source_fail(outline->source, token, error,
                       "unsupported %s type '%s': use float, int, uint, %svec2, vec3 or vec4", of,
                       token->text, more);
}

static bool read_field(Outline *outline, const Token *name, Type type, bool *has_position,
                       Error *error) {
    const Source *source = outline->source;
    if (token_is(name, "[") || token_is(name + 1, "["))
        return source_fail(source, name, error,
                           "unsupported field type: a field cannot be an array");
    if (name->kind != TOKEN_WORD) return expected(outline, name, "a field's name", error);
    if (is_replaced(outline, name)) return outline_refuse_macro(outline, name, error);
    if (token_is(name, "position") && !*has_position) {
        *has_position = true;
        return type.width == 3 || source_fail(source, name, error, "position must be a vec3");
    }
    if (layout_add(&outline->layout, name->text, type)) return true;
    if (layout_find(&outline->layout, name->text))
        return source_fail(source, name, error, "the field '%s' is declared twice", name->text);
    return source_fail(source, name, error, "the limits are %d fields, and %d letters in a name",
                       LAYOUT_MAX_FIELDS, NAME_SIZE - 1);
}

bool declarations_read_particle(Outline *outline, Span span, Error *error) {
    const Source *source = outline->source;
    if (outline->particle.first)
        return source_fail(source, span.first, error, "struct Particle is declared twice");
    const Token *token = span.first + 2;
    if (!token_is(token, "{")) return expected(outline, token, "'{'", error);
    layout_add(&outline->layout, "position", (Type){SCALAR_FLOAT, 3});
    bool has_position = false;
    for (token++; !token_is(token, "}"); token++) {
        if (token->in_directive)
            return source_fail(source, token, error,
                               "fields cannot be inside #if or beside other directives: they are "
                               "read before preprocessing");
        token = skip_qualifiers(token);
        Type type;
        if (!type_parse(token->text, &type) || type.scalar == SCALAR_BOOL)
            return refuse_type(outline, token, "field", "", error);
        do {
            if (!read_field(outline, token + 1, type, &has_position, error)) return false;
            token += 2;
        } while (token_is(token, ","));
        if (!token_is(token, ";")) return expected(outline, token, "';'", error);
    }
    if (!token_is(token + 1, ";")) return expected(outline, token + 1, "';'", error);
    outline->particle = (Span){span.first, token + 2};
    return has_position ||
           source_fail(source, span.first, error, "struct Particle needs a field `vec3 position`");
}

// Reads `[N]` if it is there, and returns what follows.
static const Token *read_length(const Outline *outline, const Token *token, uint32_t *length,
                                Error *error) {
    if (!token_is(token, "[")) return token;
    const Token *size = token + 1;
    for (int hops = 0; hops < 8 && size->kind == TOKEN_WORD; hops++) {
        const Symbol *symbol = outline_symbol(outline, size->text);
        if (!symbol || outline_next_symbol(outline, symbol) ||
            (symbol->kind != SYMBOL_MACRO && symbol->kind != SYMBOL_CONSTANT))
            break;
        Span value = symbol->body;
        if (value.end - value.first == 3 && token_is(value.first, "("))
            value = (Span){value.first + 1, value.end - 1};
        if (value.end - value.first == 1) size = value.first;
    }
    char *rest = NULL;
    unsigned long number = strtoul(size->text, &rest, 0);
    if (*length || size->kind != TOKEN_NUMBER || !token_is(token + 2, "]") ||
        (*rest && strcasecmp(rest, "u") != 0))
        source_fail(outline->source, token, error,
                    "an array parameter has one size: a literal, or a const int or #define of one");
    else if (number < 1 || number > OUTLINE_MAX_ARRAY)
        source_fail(outline->source, token, error, "an array parameter holds 1 to %d items",
                    OUTLINE_MAX_ARRAY);
    else
        return *length = (uint32_t)number, token + 3;
    return NULL;
}

static bool read_range(char *text, Uniform *uniform) {
    char *high = strchr(text, ',');
    if (!high) return false;
    *high++ = '\0';
    uniform->has_range = true;
    return number_parse(text, &uniform->low) && number_parse(high, &uniform->high) &&
           uniform->low <= uniform->high;
}

// The comment is `[min, max] help` or `[color] help`, and each part is optional.
static bool read_annotation(const Outline *outline, const Token *token, Uniform *uniform,
                            Error *error) {
    char copy[1024];
    string_put(copy, sizeof copy, token->comment);
    char *text = string_trim(copy + strspn(copy, "/*!<"));
    const char *problem = NULL;
    while (!problem && *text == '[') {
        char *close = strchr(text, ']');
        if (close) *close = '\0';
        char *inside = string_trim(text + 1);
        if (close && (!strcasecmp(inside, "color") || !strcasecmp(inside, "colour"))) {
            uniform->is_color = true;
            if (uniform->type.width < 3) problem = "[color] is for a vec3 or a vec4";
        } else if (!close || !read_range(inside, uniform)) {
            problem = "write [min, max] with min no more than max, or [color]";
        }
        if (close) text = string_trim(close + 1);
    }
    if (*text && !problem) uniform->help = string_copy(text);
    return !problem || source_fail(outline->source, token, error, "bad annotation: %s", problem);
}

static bool add_uniform(Outline *outline, Uniform *uniform, const Token *last, const Token *end,
                        Error *error) {
    const char *name = uniform->name->text;
    if (is_replaced(outline, uniform->name))
        return outline_refuse_macro(outline, uniform->name, error);
    if (string_starts(name, "motes_") || string_is(name, "sim"))
        return source_fail(outline->source, uniform->name, error,
                           "the name '%s' is reserved for motes", name);
    if (strlen(name) >= NAME_SIZE || outline->uniforms.count == OUTLINE_MAX_UNIFORMS)
        return source_fail(outline->source, uniform->name, error,
                           "the limits are %d parameters, and %d letters in a name",
                           OUTLINE_MAX_UNIFORMS, NAME_SIZE - 1);
    // The annotation follows the declaration. On one of several lines it may follow the first.
    const Token *noted = last->comment ? last : end - 1;
    for (const Token *token = uniform->name;
         !noted->comment && token->line == uniform->name->line && token < last; token++)
        if (token->comment && token->comment[strspn(token->comment, " ")] == '[') noted = token;
    if (noted->comment && !read_annotation(outline, noted, uniform, error)) return false;
    array_push(&outline->uniforms, *uniform);
    return true;
}

bool declarations_read_uniforms(Outline *outline, Span span, Error *error) {
    const Token *token = span.first;
    while (!token_is(token, "uniform")) token++;
    token = skip_qualifiers(token + 1);
    while (token_in(token, "readonly writeonly coherent volatile restrict")) token++;
    Uniform shared = {0};
    if (token_is(token + 1, "{") || strstr(token->text, "sampler") ||
        strstr(token->text, "image") || token_is(token, "atomic_uint"))
        return source_fail(
            outline->source, token, error,
            "uniform blocks, images and samplers are reserved: a behaviour cannot declare them");
    if (!type_parse(token->text, &shared.type))
        return refuse_type(outline, token, "parameter", "bool, ", error);
    token = read_length(outline, token + 1, &shared.length, error);
    for (; token; token++) {
        Uniform uniform = shared;
        uniform.name = token;
        if (token->kind != TOKEN_WORD) return expected(outline, token, "a parameter's name", error);
        if (!(token = read_length(outline, token + 1, &uniform.length, error))) break;
        uniform.has_default = token_is(token, "=");
        while (uniform.has_default && token && token < span.end && !token_in(token, ", ;"))
            token = !token->in_directive && token_in(token, "( [ {") ? token_after_group(token)
                                                                     : token + 1;
        if (!token || token >= span.end || !token_in(token, ", ;"))
            return expected(outline, token ? token : span.end, "';'", error);
        if (!add_uniform(outline, &uniform, token, span.end, error)) break;
        if (token_is(token, ";")) return true;
    }
    return false;
}
