#include "lib/layout.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const vectors[][4] = {
    [SCALAR_FLOAT] = {"float", "vec2", "vec3", "vec4"},
    [SCALAR_INT] = {"int", "ivec2", "ivec3", "ivec4"},
    [SCALAR_UINT] = {"uint", "uvec2", "uvec3", "uvec4"},
    [SCALAR_BOOL] = {"bool", "bvec2", "bvec3", "bvec4"},
    [SCALAR_DOUBLE] = {"double", "dvec2", "dvec3", "dvec4"},
};

// By columns and then rows. Without its first letter, each is the matrix of floats.
static const char *const matrices[3][3] = {{"dmat2", "dmat2x3", "dmat2x4"},
                                           {"dmat3x2", "dmat3", "dmat3x4"},
                                           {"dmat4x2", "dmat4x3", "dmat4"}};

const char *type_name(Type type) {
    return vectors[type.scalar][type.width - 1];
}

const char *scalar_name(Scalar scalar) {
    return vectors[scalar][0];
}

bool type_parse(const char *name, Type *type) {
    for (Scalar scalar = 0; scalar < COUNT_OF(vectors); scalar++) {
        for (uint32_t width = 1; width <= 4; width++) {
            if (!string_is(vectors[scalar][width - 1], name)) continue;
            *type = (Type){scalar, width};
            return true;
        }
    }
    return false;
}

const char *type_name_with_columns(Type type, uint32_t columns) {
    if (!columns) return type_name(type);
    return matrices[columns - 2][type.width - 2] + (type.scalar != SCALAR_DOUBLE);
}

static bool is_matrix_size(char digit) {
    return digit >= '2' && digit <= '4';
}

bool type_parse_with_columns(const char *name, Type *type, uint32_t *columns) {
    *columns = 0;
    if (type_parse(name, type)) return true;
    bool doubles = *name == 'd';
    if (!string_starts(name + doubles, "mat")) return false;
    const char *first = name + doubles + strlen("mat");
    if (!is_matrix_size(*first)) return false;
    const char *last = first[1] == 'x' ? first + 2 : first;
    if (!is_matrix_size(*last) || last[1]) return false;
    *type = (Type){doubles ? SCALAR_DOUBLE : SCALAR_FLOAT, (uint32_t)(*last - '0')};
    *columns = (uint32_t)(*first - '0');
    return true;
}

double word_value(Word word, Scalar scalar) {
    if (scalar == SCALAR_FLOAT) return (double)word.f;
    return scalar == SCALAR_INT ? (double)word.i : (double)word.u;
}

Word word_from(double value, Scalar scalar) {
    if (scalar == SCALAR_FLOAT) return (Word){.f = (float)value};
    if (isnan(value)) return (Word){.u = 0};
    if (scalar == SCALAR_INT) return (Word){.i = (int32_t)CLAMP(value, INT32_MIN, INT32_MAX)};
    return (Word){.u = scalar == SCALAR_BOOL ? value != 0 : (uint32_t)CLAMP(value, 0, UINT32_MAX)};
}

double field_value(const Field *field, const Word *row, uint32_t component) {
    const Word *word = row + field_word(field, component);
    if (field->type.scalar != SCALAR_DOUBLE) return word_value(*word, field->type.scalar);
    double value = 0;
    memcpy(&value, word, sizeof value);
    return value;
}

bool field_belongs_to(const Field *field, const char *member) {
    size_t length = strlen(member);
    return !strncmp(field->name, member, length) &&
           (!field->name[length] || field->name[length] == '[');
}

// Where the name of a matrix's column has its index. Null for any other field.
static const char *column_index(const Field *field) {
    return field->columns ? strrchr(field->name, '[') : NULL;
}

FlatName field_flat_name(const Field *field) {
    FlatName name = {0};
    char *out = name.text;
    for (const char *c = field->name, *end = column_index(field); *c && c != end; c++)
        if (*c != ']') *out++ = (char)(*c == '[' ? '_' : *c);
    return name;
}

FlatName field_component_name(const Field *field, uint32_t component) {
    FlatName name = field_flat_name(field);
    const char *index = column_index(field);
    size_t length = strlen(name.text), room = sizeof name.text - length;
    if (index)
        snprintf(name.text + length, room, "_%lu",
                 strtoul(index + 1, NULL, 10) * field->type.width + component);
    else if (field->type.width > 1)
        snprintf(name.text + length, room, "_%c", "xyzw"[component]);
    return name;
}

Field *layout_add(Layout *layout, const char *name, Type type) {
    if (layout->count == LAYOUT_MAX_FIELDS || layout->words + type_words(type) > LAYOUT_MAX_WORDS ||
        strlen(name) >= NAME_SIZE || layout_find(layout, name))
        return NULL;
    Field *field = &layout->fields[layout->count++];
    *field = (Field){.type = type, .offset = layout->words};
    string_put(field->name, sizeof field->name, name);
    layout->words += type_words(type);
    return field;
}

const Field *layout_find(const Layout *layout, const char *name) {
    for (uint32_t i = 0; i < layout->count; i++)
        if (string_is(layout->fields[i].name, name)) return &layout->fields[i];
    return NULL;
}

bool layout_equal(const Layout *a, const Layout *b) {
    return a->count == b->count && memcmp(a->fields, b->fields, a->count * sizeof(Field)) == 0;
}
