#include "lib/number.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Returns what follows the number, or null if there is no finite decimal one.
static const char *parse_prefix(const char *text, double *value) {
    char *end = NULL;
    errno = 0;
    *value = strtod(text, &end);
    if (end == text || !isfinite(*value) || strpbrk(text, "xX")) return NULL;
    if (*value == 0 && errno == ERANGE) return NULL;
    return end + strspn(end, " \t");
}

bool number_parse(const char *text, double *value) {
    const char *rest = parse_prefix(text, value);
    return rest && !*rest;
}

static const char *parse_scaled(const char *text, double base, double *value) {
    static const char units[] = "kmgt";
    const char *rest = parse_prefix(text, value);
    if (!rest || *value < 0) return NULL;
    const char *unit = *rest ? strchr(units, tolower((unsigned char)*rest)) : NULL;
    if (!unit) return rest;
    *value *= pow(base, (double)(unit - units + 1));
    return isfinite(*value) ? rest + 1 : NULL;
}

bool number_parse_count(const char *text, double *value) {
    const char *rest = parse_scaled(text, 1000, value);
    if (!rest || *rest || fabs(*value - round(*value)) > 1e-6) return false;
    *value = round(*value);
    return true;
}

bool number_parse_bytes(const char *text, double *value) {
    const char *rest = parse_scaled(text, 1024, value);
    if (!rest) return false;
    *value = floor(*value);
    return !*rest || !strcasecmp(rest, "b") || !strcasecmp(rest, "ib");
}

const char *number_float_misfit(double value) {
    double held = (double)(float)value, size = fabs(value);
    if (isinf(held) && !isinf(value)) return "too large for a float, which holds up to 3.4e38";
    // Floats below FLT_MIN have fewer digits, so only those very floats pass, written with 9 or
    // more.
    if (fabs(held) < (double)FLT_MIN && fabs(held - value) > 1e-8 * size)
        return "too small for a float, which holds down to 1.2e-38";
    return NULL;
}

bool number_zero_tiny_items(char *list) {
    bool found = false;
    for (char *item = list; *item; item += strspn(item, ", ")) {
        char *end = NULL;
        size_t length = strcspn(item, ", ");
        double value = strtod(item, &end);
        if (end == item + length && fabs(value) < 1 && number_float_misfit(value)) {
            memset(item, '0', length);
            found = true;
        }
        item += length;
    }
    return found;
}

const char *number_double_misfit(const char *text) {
    char *end = NULL;
    errno = 0;
    double value = strtod(text, &end);
    if (errno != ERANGE || end[strspn(end, " \t")]) return NULL;
    if (isinf(value)) return "too large for a double, which holds up to 1.8e308";
    return value == 0 ? "too small for a double, which holds down to 4.9e-324" : NULL;
}

NumberText number_float(float value) {
    NumberText out;
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(out.text, sizeof out.text, "%.*g", digits, (double)value);
        if (strtof(out.text, NULL) == value) break;
    }
    return out;
}

NumberText number_double(double value) {
    NumberText out;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(out.text, sizeof out.text, "%.*g", digits, value);
        if (strtod(out.text, NULL) == value) break;
    }
    return out;
}

NumberText number_bytes(double bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    int unit = 0;
    for (; bytes >= 1024 && unit < 4; unit++) bytes /= 1024;
    NumberText out;
    snprintf(out.text, sizeof out.text, "%.4g %s", bytes, units[unit]);
    return out;
}
