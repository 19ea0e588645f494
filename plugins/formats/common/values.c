#include "common/values.h"

#include "common/decimal.h"
#include "lib/number.h"
#include "lib/srgb.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static const double SH_CONSTANT = 0.28209479177387814; // 1 / (2 sqrt(pi))

bool value_parse(const char *text, double *value) {
    char *end = NULL;
    errno = 0;
    *value = decimal_read(text, &end);
    if (end == text || *end || (errno == ERANGE && isinf(*value))) return false;
    const char *digits = text;
    while (*digits && *digits < '.') digits++; // Blanks and a sign.
    bool is_hexadecimal = digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X');
    return !is_hexadecimal;
}

bool value_underflowed(const char *text, double value) {
    if (value != 0) return false;
    char first = text[strcspn(text, "123456789eE")];
    return first >= '1' && first <= '9';
}

void value_count_tiny(ValueSource *source) {
    __atomic_fetch_add(&source->tiny_count, 1, __ATOMIC_RELAXED);
}

bool value_scale_is_unknown(const ValueSource *source) {
    return (source->meaning == MEANING_COLOR || source->meaning == MEANING_ALPHA) &&
           source->full_scale == 0;
}

void value_note_range(ValueSource *source, double value) {
    source->largest = fmax(source->largest, value);
    source->fractional |= value != floor(value);
}

void values_choose_scales(ValueSource *sources, uint32_t count, motes_file *file) {
    double largest = 0;
    bool fractional = false;
    for (const ValueSource *source = sources; source < sources + count; source++) {
        if (source->meaning != MEANING_COLOR) continue;
        largest = fmax(largest, source->largest);
        fractional |= source->fractional;
    }
    double full_scale = largest <= 1 || fractional ? 1
                        : largest <= UINT8_MAX     ? UINT8_MAX
                                                   : UINT16_MAX;
    if (full_scale == UINT16_MAX)
        file->note(file, "colours pass 255, so they are read as 0 to 65535");
    if (largest > 1 && fractional)
        file->note(file, "colours pass 1 but are not whole numbers, so they are not scaled");
    for (ValueSource *source = sources; source < sources + count; source++) {
        if (!value_scale_is_unknown(source)) continue;
        // Alpha may run to 1 beside 8-bit colours, as it does in CSS.
        source->full_scale =
            source->meaning == MEANING_ALPHA && source->largest <= 1 ? 1 : full_scale;
    }
}

bool value_convert(ValueSource *source, double value, Word *word) {
    value -= source->origin;
    if (source->step != 0) {
        // Coordinates are often written with few digits.
        value /= source->step;
        if (fabs(value - round(value)) < 0.05) value = round(value);
    } else if (source->meaning == MEANING_SPLAT_COLOR) {
        value = srgb_to_linear(fmax(0.5 + SH_CONSTANT * value, 0));
    } else if (source->meaning == MEANING_SPLAT_OPACITY) {
        value = 1 / (1 + exp(-value));
    } else if (source->full_scale > 1) {
        if (!(value >= 0 && value <= source->full_scale)) return false;
        value /= source->full_scale;
        if (source->meaning == MEANING_COLOR) value = srgb_to_linear(value);
    }
    if (source->scalar == SCALAR_DOUBLE) {
        Word halves[2];
        memcpy(halves, &value, sizeof halves);
        *word = halves[source->half];
        return true;
    }
    if (source->scalar == SCALAR_FLOAT) {
        word->f = (float)value;
        if (isnormal(word->f) || source->meaning == MEANING_SPLAT_OPACITY) return true;
        if (!number_float_misfit(value)) return true;
        if (isinf(word->f)) return false;
        value_count_tiny(source);
        return true;
    }
    *word = word_from(value, source->scalar);
    return word_value(*word, source->scalar) == value;
}

const char *value_expected(const ValueSource *source) {
    if (source->step != 0)
        return "an evenly spaced value for each cell along that axis of the grid";
    if (source->full_scale == UINT8_MAX) return "a colour from 0 to 255";
    if (source->full_scale == UINT16_MAX) return "a colour from 0 to 65535";
    if (source->scalar == SCALAR_INT) return "a whole number from -2147483648 to 2147483647";
    if (source->scalar == SCALAR_UINT) return "a whole number from 0 to 4294967295";
    if (source->scalar == SCALAR_DOUBLE) return "a number that fits a double";
    if (source->scalar == SCALAR_BOOL) return "0 or 1";
    return "a number that fits a float";
}
