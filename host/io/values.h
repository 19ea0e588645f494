// How a number in a point file becomes a word of a particle.
#pragma once

#include "base/layout.h"

typedef enum {
    MEANING_PLAIN,
    MEANING_COLOR, // Red, green or blue: sRGB if `full` is above 1, else linear.
    MEANING_ALPHA,
    MEANING_SPLAT_COLOR,   // The constant term of a Gaussian splat's spherical harmonics.
    MEANING_SPLAT_OPACITY, // A logit.
} Meaning;

// Where one word comes from.
typedef struct {
    int column; // -1 if the file lacks it.
    Scalar scalar;
    Meaning meaning;
    double full; // For colour and alpha, the value that stands for 1. Zero until known.
    // What value_survey has seen.
    double largest;
    bool fractional;
} ValueSource;

// A whole string as a decimal number, nan or inf.
bool value_parse(const char *text, double *value);
// Whether the source's scale can only be told from its values, which must all be surveyed.
bool value_needs_survey(const ValueSource *source);
void value_survey(ValueSource *source, double value);
// Settles every `full` that is not known yet.
void values_settle(ValueSource *sources, uint32_t count, Strings *notes);
// False if the word cannot hold the value.
bool value_convert(const ValueSource *source, double value, Word *word);
// What value_convert takes, for a message.
const char *value_expected(const ValueSource *source);
