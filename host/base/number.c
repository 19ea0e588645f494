#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Returns what follows the number, or null if there is no finite decimal one.
static const char *parse_prefix(const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    if (end == text || !isfinite(*value) || strpbrk(text, "xX")) return NULL;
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
