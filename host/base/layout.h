// What a particle is made of, and the form in which particles pass between files and the GPU:
// rows of 32-bit words, in id order.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef enum { SCALAR_FLOAT, SCALAR_INT, SCALAR_UINT, SCALAR_BOOL } Scalar;

typedef struct {
    Scalar scalar;
    uint32_t width; // 1 to 4 components. Only floats have more than one.
} Type;

// As GLSL spells it.
const char *type_name(Type type);
bool type_parse(const char *name, Type *type);

typedef union {
    float f;
    int32_t i;
    uint32_t u;
} Word;

double word_value(Word word, Scalar scalar);
// Truncates toward zero and saturates; NaN gives an integer zero.
Word word_from(double value, Scalar scalar);

enum { NAME_SIZE = 64, LAYOUT_MAX_FIELDS = 64, LAYOUT_MAX_WORDS = 4 * LAYOUT_MAX_FIELDS };

typedef struct {
    char name[NAME_SIZE];
    Type type;
    uint32_t offset; // In words, from the start of a row.
    uint32_t absent; // Bit c is set if component c holds no value, as when a file lacks a column.
} Field;

// A plain value. Fields are packed in order.
typedef struct {
    Field fields[LAYOUT_MAX_FIELDS];
    uint32_t count, words;
} Layout;

// Null if the layout is full, or the name is taken or too long.
Field *layout_add(Layout *layout, const char *name, Type type);
const Field *layout_find(const Layout *layout, const char *name);
bool layout_equal(const Layout *a, const Layout *b);

// Where a word of one layout comes from in another.
typedef struct {
    int32_t word; // -1 if nowhere.
    Scalar from, to;
} WordSource;

// The rule by which state carries over: same name, same component. Fills `to->words` entries.
void layout_match(const Layout *to, const Layout *from, WordSource *sources);

// Particles to be read once, in order, a batch at a time.
typedef struct Rows {
    Layout layout;
    uint32_t count;
    // Fills `out` with rows `first` to `first + count - 1`. Each call starts where the last ended.
    bool (*read)(struct Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error);
    void *context;
} Rows;

// How many rows to read at once: a few megabytes.
uint32_t rows_batch(const Layout *layout);
