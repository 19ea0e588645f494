// Converts a number in a point file to one 32-bit word of a particle, scaling colours on the way.
#pragma once

#include "common/bridge.h"

typedef enum {
    MEANING_PLAIN,
    MEANING_COLOR, // Red, green or blue: sRGB if `full_scale` is above 1, else linear.
    MEANING_ALPHA,
    MEANING_SPLAT_COLOR,   // The constant term of a Gaussian splat's spherical harmonics.
    MEANING_SPLAT_OPACITY, // A logit.
} Meaning;

// The column that supplies one word of a particle, and how to convert it.
typedef struct {
    int column; // -1 if the file lacks it.
    Scalar scalar;
    uint32_t half; // 1 for the second word of a double. Both words have the same column.
    Meaning meaning;
    bool is_required;  // A cell in this column may not be empty.
    double origin;     // Taken from each value.
    double step;       // For the coordinate of a cell, how far apart cells are. Otherwise zero.
    double full_scale; // For colour and alpha, the value that stands for 1. Zero until known.
    // What value_note_range has seen.
    double largest;
    bool fractional;
    uint32_t tiny_count; // Values that were too small for the type. Threads add to it atomically.
} ValueSource;

// A whole string as a decimal number, nan or inf. False for one that is too large for a double.
bool value_parse(const char *text, double *value);
// Whether the text is no zero, though value_parse has had to make `value` one.
bool value_underflowed(const char *text, double value);
void value_count_tiny(ValueSource *source);
// Whether the column is a colour that could run to 1, 255 or 65535. If so, give all its values to
// value_note_range, and then call values_choose_scales.
bool value_scale_is_unknown(const ValueSource *source);
void value_note_range(ValueSource *source, double value);
// Sets each unknown `full_scale`, and adds a note for the user if the choice may surprise.
void values_choose_scales(ValueSource *sources, uint32_t count, motes_file *file);
// False if the word cannot hold the value. One that is too small for a float is rounded and
// counted.
bool value_convert(ValueSource *source, double value, Word *word);
// What value_convert takes, for a message.
const char *value_expected(const ValueSource *source);
