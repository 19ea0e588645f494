// What a row is made of: typed fields, packed into 32-bit words.
#pragma once

#include "lib/error.h"

#include <stdint.h>

typedef enum { SCALAR_FLOAT, SCALAR_INT, SCALAR_UINT, SCALAR_BOOL, SCALAR_DOUBLE } Scalar;

// A scalar or a vector. A matrix is handled as a list of columns, each a vector.
typedef struct {
    Scalar scalar;
    uint32_t width; // 1 to 4 components.
} Type;

// As GLSL spells them.
const char *type_name(Type type);
const char *scalar_name(Scalar scalar);
bool type_parse(const char *name, Type *type);
// The same for matrices too. With `columns` at 0 it is no matrix, and otherwise `type` is a column.
const char *type_name_with_columns(Type type, uint32_t columns);
bool type_parse_with_columns(const char *name, Type *type, uint32_t *columns);

// A double takes two words, of which the low one is first.
static inline uint32_t scalar_words(Scalar scalar) {
    return scalar == SCALAR_DOUBLE ? 2 : 1;
}

static inline uint32_t type_words(Type type) {
    return type.width * scalar_words(type.scalar);
}

typedef union {
    float f;
    int32_t i;
    uint32_t u;
} Word;

// These two are for the scalars that take one word.
double word_value(Word word, Scalar scalar);
// Truncates toward zero and saturates; NaN gives an integer zero.
Word word_from(double value, Scalar scalar);

enum { NAME_SIZE = 64, LAYOUT_MAX_FIELDS = 256, LAYOUT_MAX_WORDS = 1024 };

// Each item of an array, and each column of a matrix, is a field of its own, which is named as GLSL
// reaches it: `trail[2]`, `stress[0]`.
typedef struct {
    char name[NAME_SIZE];
    Type type;
    uint32_t offset;  // In words, from the start of a row.
    uint32_t absent;  // Bit c is set if component c holds no value, as when a file lacks a column.
    uint32_t columns; // Of the matrix that it is a column of, or 0.
} Field;

// Where a component starts in a row.
static inline uint32_t field_word(const Field *field, uint32_t component) {
    return field->offset + component * scalar_words(field->type.scalar);
}

double field_value(const Field *field, const Word *row, uint32_t component);
// Whether the field is the struct's member of that name, or a part of it.
bool field_belongs_to(const Field *field, const char *member);

typedef struct {
    char text[NAME_SIZE + 8];
} FlatName;

// For files, with no brackets: `trail_2`. A matrix's column gives the name of the whole matrix.
FlatName field_flat_name(const Field *field);
// The same for one component: `mass`, `trail_2_x`, or for a matrix `stress_0` to `stress_8`.
FlatName field_component_name(const Field *field, uint32_t component);

// A plain value, of about 21 KiB. Fields are packed in order.
typedef struct {
    Field fields[LAYOUT_MAX_FIELDS];
    uint32_t count, words;
} Layout;

// Null if the layout is full, or the name is taken or too long.
Field *layout_add(Layout *layout, const char *name, Type type);
const Field *layout_find(const Layout *layout, const char *name);
bool layout_equal(const Layout *a, const Layout *b);
