// A parameter's numbers to and from text.
#include "base/number.h"
#include "behaviour/params.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool parse_choice(const Param *param, const char *text, double *value, Error *error) {
    Nearest nearest = {.wrong = text};
    Text all = {0};
    for (int i = 0; param->choices[i]; i++) {
        if (!strcasecmp(param->choices[i], text)) {
            *value = i;
            text_free(&all);
            return true;
        }
        nearest_offer(&nearest, param->choices[i]);
        text_format(&all, "%s%s", i ? " or " : "", param->choices[i]);
    }
    fail(error, "%s is %s, not '%.100s'%s", param->name, text_string(&all), text, nearest.hint);
    text_free(&all);
    return false;
}

static bool parse_bool(const char *text, double *value) {
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        *value = (double)(i % 2);
        if (!strcasecmp(words[i], text)) return true;
    }
    return false;
}

static bool parse_fraction(const char *text, double *value) {
    char *copy = string_copy(text), *below = copy;
    double divisor = 1;
    bool ok = number_parse(strsep(&below, "/"), value) &&
              (!below || number_parse(below, &divisor)) && divisor != 0;
    free(copy);
    if (!ok || *value == 0) return ok;
    *value /= divisor;
    return isfinite(*value) && *value != 0;
}

// Fails if `text` is a number that is too large or too small for the parameter's type.
static bool check_size(const Param *param, const char *text, bool may_vanish, Error *error) {
    double value = 0;
    const char *misfit = NULL;
    if (!number_parse(text, &value))
        misfit = number_double_misfit(text);
    else if (param->form != FORM_EXACT && param->type.scalar == SCALAR_FLOAT)
        misfit = number_float_misfit(value);
    if (!misfit || (may_vanish && fabs(value) < 1)) return true;
    return fail(error, "%s cannot be %.100s: that is %s", param->name, text, misfit);
}

static bool parse_one(const Param *param, const char *text, bool lenient, double *value,
                      Error *error) {
    if (param->form == FORM_CHOICE) return parse_choice(param, text, value, error);
    Scalar scalar = param->type.scalar;
    const char *wanted = NULL;
    if (param->form == FORM_COUNT) {
        if (!number_parse_count(text, value)) wanted = "a whole number such as 50000, 500k or 2M";
    } else if (param->form == FORM_BYTES) {
        if (!number_parse_bytes(text, value)) wanted = "a size such as 0, 256M or 2GiB";
    } else if (param->form == FORM_EXACT) {
        if (!parse_fraction(text, value))
            wanted = "a finite number that a double can hold";
        else if (scalar == SCALAR_INT && *value != trunc(*value))
            wanted = "a whole number";
    } else if ((scalar == SCALAR_BOOL || lenient) && parse_bool(text, value)) {
        return true;
    } else if (scalar == SCALAR_BOOL && !lenient) {
        wanted = "true or false";
    } else if (!number_parse(text, value)) {
        wanted = "a finite number";
    } else {
        double held = word_value(word_from(*value, scalar), scalar);
        if ((scalar != SCALAR_FLOAT || param->form == FORM_SIZE) && trunc(held) != *value &&
            !lenient)
            wanted = scalar == SCALAR_UINT ? "a whole number from 0 to 4294967295"
                                           : "a whole number that fits 32 bits";
        *value = held;
    }
    if (wanted) return fail(error, "%s takes %s, not '%.100s'", param->name, wanted, text);
    if (param->most > param->least && (*value < param->least || *value > param->most))
        return fail(error, "%s must be from %.10g to %.10g, not %.100s", param->name, param->least,
                    param->most, text);
    return true;
}

bool slice_parse(Slice slice, const char *text, bool lenient, double *out, uint32_t *count,
                 Error *error) {
    const Param *param = slice.param;
    uint32_t width = MIN(param_item_size(param), slice.count), rows = param->type.width, given = 0;
    if (!width) return fail(error, "%s takes no numbers", param->name);
    char *copy = string_copy(text), *rest = string_trim(copy);
    size_t length = strlen(rest);
    if (length > 1 &&
        ((*rest == '(' && rest[length - 1] == ')') || (*rest == '[' && rest[length - 1] == ']'))) {
        rest[length - 1] = '\0';
        rest = string_trim(rest + 1);
    }
    const char *marks = param->form == FORM_SIZE                ? "xX,"
                        : strchr(rest, ',') || slice.count == 1 ? ","
                                                                : " \t";
    // A value that a stored run has had already must not go back to its default, however small.
    bool may_vanish = lenient && out != param->defaults;
    bool ok = true;
    for (char *item; ok && (item = strsep(&rest, marks));) {
        if (!*item && *marks == ' ' && rest) continue;
        item = string_trim(item);
        if (given < slice.count)
            ok = check_size(param, item, may_vanish, error) &&
                 parse_one(param, item, lenient, &out[given], error);
        given++;
    }
    free(copy);
    if (!ok) return false;
    // A vector that is a point, such as the camera's, or a size, is never meant to be filled.
    bool fills = param->most <= param->least;
    for (; given == 1 && fills && slice.count == width && width > 1; given = width)
        for (uint32_t c = 1; c < width; c++)
            out[c] = width == rows || c % rows == c / rows ? out[0] : 0;
    *count = MIN(given, slice.count);
    if (lenient || (given <= slice.count && given % width == 0)) return true;
    if (param->form == FORM_SIZE)
        return fail(error, "%s takes WIDTHxHEIGHT, not '%.100s'", param->name, text);
    if (slice.count == 1)
        return fail(error, "%s takes one value, not '%.100s'; write decimals with a point",
                    param->name, text);
    return fail(error, "%s takes %s%u numbers, %u to a %s, but '%.100s' has %u", param->name,
                slice.count > width ? "up to " : "", slice.count, width,
                type_name_with_columns(param->type, width > rows ? param->columns : 0), text,
                given);
}

static void format_one(const Param *param, double value, Text *out) {
    if (param->form == FORM_CHOICE)
        text_add(out, param->choices[(int)value]);
    else if (param->type.scalar == SCALAR_BOOL)
        text_add(out, value != 0 ? "true" : "false");
    else if (param->type.scalar == SCALAR_FLOAT && param->form != FORM_EXACT)
        text_add(out, number_float((float)value).text);
    else
        text_add(out, number_double(value).text);
}

void slice_format(Slice slice, const double *numbers, Text *out) {
    if (slice.param->form == FORM_FILE) text_add(out, slice.param->file);
    for (uint32_t i = 0; i < slice.count; i++) {
        if (i) text_add(out, slice.param->form == FORM_SIZE ? "x" : ", ");
        format_one(slice.param, numbers[slice.first + i], out);
    }
}
