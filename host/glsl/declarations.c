#include "glsl/declarations.h"

#include "base/parts.h"
#include "glsl/arithmetic.h"
#include "glsl/syntax.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const Token *skip_qualifiers(const Token *token) {
    while (token_in(token, "highp mediump lowp precise")) token++;
    return token;
}

static bool expected(const Outline *outline, const Token *token, const char *what, Error *error) {
    return outline_fail(outline, token - 1, error, "expected %s after '%s'", what, token[-1].text);
}

// The type of one member of a struct.
typedef struct {
    Type type;
    uint32_t columns;
    uint32_t lengths[NAME_SIZE / 3]; // Innermost first, and so starting with a matrix's columns.
    size_t depth;
} MemberType;

static bool refuse_size(const Outline *outline, const Token *token, Error *error) {
    return outline_fail(outline, token, error,
                        "the limits are %d fields, counting each item of an array and each column "
                        "of a matrix, %d bytes in all, and %d letters in a name",
                        LAYOUT_MAX_FIELDS, 4 * LAYOUT_MAX_WORDS, NAME_SIZE - 1);
}

// Reads any number of `[N]`, as arrays of the type so far. Returns what follows, or null.
static const Token *read_member_lengths(const Outline *outline, const Token *token,
                                        MemberType *member, Error *error) {
    if (!token_is(token, "[")) return token;
    int64_t length = 0;
    if (!arithmetic_array_length(outline, token, &length) || length < 1) {
        outline_fail(outline, token, error,
                     "an array field needs a size of 1 or more, made of whole numbers, const ints "
                     "and operators");
        return NULL;
    }
    if (length > LAYOUT_MAX_FIELDS || member->depth == COUNT_OF(member->lengths)) {
        refuse_size(outline, token, error);
        return NULL;
    }
    // The slot is taken before reading on, and filled after, since later brackets are inner ones.
    size_t slot = member->depth++;
    const Token *after = read_member_lengths(outline, token_skip(token), member, error);
    memmove(member->lengths + slot, member->lengths + slot + 1,
            (member->depth - slot - 1) * sizeof *member->lengths);
    member->lengths[member->depth - 1] = (uint32_t)length;
    return after;
}

// Adds a field for each item of the `depth` innermost arrays. False if they do not fit.
static bool add_items(Layout *layout, const char *name, const MemberType *member, size_t depth) {
    if (!depth) {
        Field *field = layout_add(layout, name, member->type);
        if (field) field->columns = member->columns;
        return field;
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < member->lengths[depth - 1]; i++) {
        char *item = string_format("%s[%u]", name, i);
        ok = add_items(layout, item, member, depth - 1);
        free(item);
    }
    return ok;
}

// Reads a name and its sizes, and moves `*token` past them.
static bool read_member(const Outline *outline, const Token **token, MemberType member,
                        Layout *layout, Error *error) {
    const Token *name = *token;
    if (name->kind != TOKEN_WORD) return expected(outline, name, "a field's name", error);
    for (uint32_t i = 0; i < layout->count; i++)
        if (field_belongs_to(&layout->fields[i], name->text))
            return outline_fail(outline, name, error, "the field '%s' is declared twice",
                                name->text);
    *token = read_member_lengths(outline, name + 1, &member, error);
    if (!*token) return false;
    if (!add_items(layout, name->text, &member, member.depth))
        return refuse_size(outline, name, error);
    return true;
}

bool declarations_read_struct(const Outline *outline, const Symbol *type, Layout *layout,
                              Error *error) {
    const Symbol *twin = outline_next_symbol(outline, type);
    if (twin)
        return outline_fail(outline, twin->name, error, "%s is declared twice", type->name->text);
    for (const Token *token = type->body.first + 1; token < type->body.end - 1; token++) {
        token = skip_qualifiers(token);
        MemberType member = {0};
        if (!type_parse_with_columns(token->text, &member.type, &member.columns))
            return outline_fail(outline, token, error,
                                "unsupported field type '%s': use float, double, int, uint, bool, "
                                "a vector, a matrix, or an array of one of those",
                                token->text);
        if (member.columns) member.lengths[member.depth++] = member.columns;
        token = read_member_lengths(outline, token + 1, &member, error);
        if (!token) return false;
        for (;; token++) {
            if (!read_member(outline, &token, member, layout, error)) return false;
            if (!token_is(token, ",")) break;
        }
        if (!token_is(token, ";")) return expected(outline, token, "';'", error);
    }
    if (!token_is(type->body.end, ";")) return expected(outline, type->body.end, "';'", error);
    return true;
}

bool declarations_read_particle(Outline *outline, Error *error) {
    const Symbol *type = outline_symbol(outline, "Particle");
    if (!type || type->kind != SYMBOL_STRUCT)
        return outline_fail(
            outline, type ? type->name : &(Token){.line = 1}, error,
            "there is no struct Particle: add `struct Particle { vec3 position; };`");
    Layout written = {0};
    if (!declarations_read_struct(outline, type, &written, error)) return false;
    const Field *position = written.fields, *end = written.fields + written.count;
    while (position < end && !field_belongs_to(position, "position")) position++;
    if (position == end)
        return outline_fail(outline, type->first, error,
                            "struct Particle needs a field `vec3 position`");
    if (!string_is(position->name, "position") || position->type.scalar != SCALAR_FLOAT ||
        position->type.width != 3)
        return outline_fail(outline, syntax_find(type->body.first + 1, type->body.end, "position"),
                            error,
                            "position must be a vec3; give anything more a field of its own");
    layout_add(&outline->layout, position->name, position->type);
    for (const Field *field = written.fields; field < end; field++)
        if (field != position)
            layout_add(&outline->layout, field->name, field->type)->columns = field->columns;
    outline->particle = (Span){type->first, type->body.end + 1};
    return true;
}

// Reads `[N]` if it is there. Returns what follows, or null.
static const Token *read_length(const Outline *outline, const Token *token, uint32_t *length,
                                Error *error) {
    if (!token_is(token, "[")) return token;
    int64_t number = 0;
    bool ok = !*length && arithmetic_array_length(outline, token, &number);
    if (ok && number >= 1 && number <= OUTLINE_MAX_ARRAY) {
        *length = (uint32_t)number;
        return token_skip(token);
    }
    if (ok)
        outline_fail(outline, token, error, "an array parameter holds 1 to %d items",
                     OUTLINE_MAX_ARRAY);
    else
        outline_fail(outline, token, error,
                     "an array parameter has one size, made of whole numbers, const ints and "
                     "operators");
    return NULL;
}

static bool read_range(char *text, Uniform *uniform) {
    char *high = strchr(text, ',');
    if (!high) return false;
    *high++ = '\0';
    uniform->has_range = true;
    return lexer_number(text, &uniform->low) && lexer_number(high, &uniform->high) &&
           uniform->low <= uniform->high;
}

// A sampler's comment is `[image FILE] help`, and each part is optional.
static bool read_sampler_annotation(const Outline *outline, const Token *token, Uniform *uniform,
                                    Error *error) {
    const char *text = token->comment + strspn(token->comment, "/*!< \t");
    if (*text == '[') {
        SamplerAnnotation annotation;
        if (!sampler_read_annotation(text, &annotation) ||
            !sampler_same_type(annotation.kind, uniform->sampler)) {
            free(annotation.file);
            return outline_fail(outline, token, error, "bad annotation: write %s",
                                uniform->sampler == SAMPLER_MESH ? "[mesh FILE]"
                                                                 : "[image FILE] or [data FILE]");
        }
        uniform->sampler = annotation.kind;
        uniform->file = annotation.file;
        text += annotation.length;
    }
    char *copy = string_copy(text), *help = string_trim(copy);
    if (*help) uniform->help = string_copy(help);
    free(copy);
    return true;
}

// The comment is `[min, max] help` or `[color] help`, and each part is optional.
static bool read_annotation(const Outline *outline, const Token *token, Uniform *uniform,
                            Error *error) {
    if (uniform->sampler) return read_sampler_annotation(outline, token, uniform, error);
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
            if (uniform->type.width < 3 || uniform->type.scalar != SCALAR_FLOAT || uniform->columns)
                problem = "[color] is for a vec3 or a vec4";
        } else if (!close || !read_range(inside, uniform)) {
            problem = "write [min, max] with min no more than max, or [color]";
        }
        if (close) text = string_trim(close + 1);
    }
    if (*text && !problem) uniform->help = string_copy(text);
    if (problem) return outline_fail(outline, token, error, "bad annotation: %s", problem);
    return true;
}

// Reads a short decimal and its sign, if no rule of GLSL's could give it another value in that
// type. Returns what follows, or null.
static const Token *read_plain_number(const Token *token, Scalar scalar, double *number) {
    bool negative = token_is(token, "-");
    if (negative) token++;
    const char *text = token->text;
    size_t length = strspn(text, scalar == SCALAR_FLOAT ? "0123456789." : "0123456789");
    bool may_be_octal = text[0] == '0' && isdigit((unsigned char)text[1]);
    if (text[length] || length > 8 || may_be_octal || !lexer_number(text, number) ||
        (negative && (*number == 0 || scalar == SCALAR_UINT)))
        return NULL;
    *number = word_value(word_from(negative ? -*number : *number, scalar), scalar);
    return token + 1;
}

// Most defaults are like `0.5` or `vec3(1, -2, 0)`. Asking the driver for those as well would
// lengthen the wait after a save.
static bool read_plain_default(Uniform *uniform, const Token *type) {
    const Token *token = uniform->value.first + 1, *end = uniform->value.end;
    Scalar scalar = uniform->type.scalar;
    if (uniform->length || uniform->columns || scalar == SCALAR_BOOL) return false;
    if (uniform->type.width == 1) return read_plain_number(token, scalar, uniform->numbers) == end;
    if (!token_is(token++, type->text)) return false;
    for (uint32_t c = 0; token && c < uniform->type.width; c++) {
        if (c == 1 && token + 1 == end) {
            for (; c < uniform->type.width; c++) uniform->numbers[c] = uniform->numbers[0];
            break;
        }
        if (!token_is(token, c ? "," : "(")) return false;
        token = read_plain_number(token + 1, scalar, &uniform->numbers[c]);
    }
    return token && token + 1 == end;
}

static bool add_uniform(Outline *outline, Uniform *uniform, const Token *end, Error *error) {
    const Token *last = uniform->value.end;
    const char *name = uniform->name->text;
    if (string_starts(name, "motes_") || string_is(name, "sim"))
        return outline_fail(outline, uniform->name, error, "the name '%s' is reserved for motes",
                            name);
    if (strlen(name) >= NAME_SIZE || outline->uniforms.count == OUTLINE_MAX_UNIFORMS)
        return outline_fail(outline, uniform->name, error,
                            "the limits are %d parameters, and %d letters in a name",
                            OUTLINE_MAX_UNIFORMS, NAME_SIZE - 1);
    Error lack = {0};
    if (uniform->sampler && parts_explain("sampler parameters", &lack))
        return outline_fail(outline, uniform->name, error, "%s", lack.problems[0].message);
    if (uniform->sampler && (uniform->length || uniform->has_default))
        return outline_fail(outline, uniform->name, error,
                            "a sampler is one file, named in its comment: // [image FILE]");
    if (uniform->sampler && ++outline->sampler_count > SAMPLERS_MOST)
        return outline_fail(outline, uniform->name, error, "the limit is %d samplers",
                            SAMPLERS_MOST);
    for (const Token *token = uniform->value.first; token < last; token++)
        if (token_float_misfit(token))
            return outline_fail(outline, token, error, "%.100s is %s", token->text,
                                token_float_misfit(token));
    // The annotation follows the declaration. On one of several lines it may follow the first.
    const Token *noted = last->comment ? last : end - 1;
    for (const Token *token = uniform->name;
         !noted->comment && token->line == uniform->name->line && token < last; token++)
        if (token->comment && token->comment[strspn(token->comment, " ")] == '[') noted = token;
    if (noted->comment && !read_annotation(outline, noted, uniform, error)) return false;
    array_push(&outline->uniforms, *uniform);
    return true;
}

static bool read_parameter_type(const char *name, Uniform *uniform) {
    Type *type = &uniform->type;
    return type_parse_with_columns(name, type, &uniform->columns) &&
           type->scalar != SCALAR_DOUBLE && (type->scalar != SCALAR_BOOL || type->width == 1);
}

bool declarations_read_uniforms(Outline *outline, Span span, Error *error) {
    const Token *token = skip_qualifiers(syntax_find(span.first, span.end, "uniform") + 1);
    while (token_in(token, "readonly writeonly coherent volatile restrict")) token++;
    Uniform shared = {.sampler = sampler_of_type(token->text)};
    if (shared.sampler && token_is(span.first, "layout"))
        return outline_fail(outline, span.first, error,
                            "a sampler's binding is reserved for motes: leave out the layout");
    if (token_is(token + 1, "{") || (strstr(token->text, "sampler") && !shared.sampler) ||
        strstr(token->text, "image") || token_is(token, "atomic_uint"))
        return source_fail(
            outline->source, token, error,
            "uniform blocks, images, and samplers other than sampler2D and sampler3D are "
            "reserved: a behaviour cannot declare them. Put what each particle has in struct "
            "Particle, and any other array in a grid");
    if (!shared.sampler && !read_parameter_type(token->text, &shared))
        return outline_fail(outline, token, error,
                            "unsupported parameter type '%s': use float, int, uint, bool, a vec, "
                            "ivec, uvec or mat, sampler2D or sampler3D",
                            token->text);
    const Token *type = token;
    for (token = read_length(outline, type + 1, &shared.length, error); token; token++) {
        Uniform uniform = shared;
        uniform.name = token;
        if (token->kind != TOKEN_WORD) return expected(outline, token, "a parameter's name", error);
        token = read_length(outline, token + 1, &uniform.length, error);
        if (!token) break;
        uniform.has_default = token_is(token, "=");
        uniform.value =
            (Span){token, uniform.has_default ? syntax_find(token, span.end, ", ;") : token};
        token = uniform.value.end;
        if (token >= span.end || !token_in(token, ", ;"))
            return expected(outline, token, "';'", error);
        uniform.has_plain_default = uniform.has_default && read_plain_default(&uniform, type);
        if (!add_uniform(outline, &uniform, span.end, error)) break;
        if (token_is(token, ";")) return true;
    }
    return false;
}
