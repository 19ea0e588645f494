#include "base/layout.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    Type type;
} types[] = {
    {"float", {SCALAR_FLOAT, 1}}, {"vec2", {SCALAR_FLOAT, 2}}, {"vec3", {SCALAR_FLOAT, 3}},
    {"vec4", {SCALAR_FLOAT, 4}},  {"int", {SCALAR_INT, 1}},    {"uint", {SCALAR_UINT, 1}},
    {"bool", {SCALAR_BOOL, 1}},
};

const char *type_name(Type type) {
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type.scalar == type.scalar && types[i].type.width == type.width)
            return types[i].name;
    return "?";
}

bool type_parse(const char *name, Type *type) {
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (!string_is(types[i].name, name)) continue;
        *type = types[i].type;
        return true;
    }
    return false;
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

Field *layout_add(Layout *layout, const char *name, Type type) {
    if (layout->count == LAYOUT_MAX_FIELDS || strlen(name) >= NAME_SIZE ||
        layout_find(layout, name))
        return NULL;
    Field *field = &layout->fields[layout->count++];
    *field = (Field){.type = type, .offset = layout->words};
    string_put(field->name, sizeof field->name, name);
    layout->words += type.width;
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

void layout_match(const Layout *to, const Layout *from, WordSource *sources) {
    for (const Field *field = to->fields; field < to->fields + to->count; field++) {
        const Field *old = layout_find(from, field->name);
        for (uint32_t c = 0; c < field->type.width; c++) {
            WordSource source = {.word = -1};
            if (old && c < old->type.width && !(old->absent >> c & 1))
                source =
                    (WordSource){(int32_t)(old->offset + c), old->type.scalar, field->type.scalar};
            sources[field->offset + c] = source;
        }
    }
}

uint32_t rows_batch(const Layout *layout) {
    return (1U << 20) / MAX(layout->words, 1);
}
