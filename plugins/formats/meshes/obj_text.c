#include "meshes/obj_text.h"

#include "common/decimal.h"
#include "common/lines.h"
#include "common/values.h"

#include <math.h>
#include <string.h>

static const double FAR_AWAY = 256;

// `origin` is null for a normal or a texture coordinate. A NaN in it has yet to be chosen.
static bool add_numbers(const Lines *lines, char *rest, double *origin, Text *text, Error *error) {
    const char *word = NULL;
    for (int i = 0; (word = strtok_r(NULL, " \t", &rest)) && *word != '#'; i++) {
        double value = 0;
        if (!value_parse(word, &value))
            return lines_fail(lines, error, "'%.60s' is not a number", word);
        if (origin && i < 3) {
            if (isnan(origin[i])) origin[i] = fabs(value) > FAR_AWAY ? value : 0;
            value -= origin[i];
        }
        char number[1 + DECIMAL_ROOM] = " ";
        text_add_bytes(text, number,
                       (size_t)(decimal_write_float(number + 1, (float)value) - number));
    }
    return true;
}

bool obj_text_read(const char *path, Text *text, double origin[3], Error *error) {
    Lines lines;
    origin[0] = origin[1] = origin[2] = NAN;
    bool ok = lines_open(&lines, path, error);
    while (ok && lines_next(&lines, error)) {
        char *line = string_trim(lines.text.data);
        size_t keyword = strcspn(line, " \t");
        bool has_numbers = *line == 'v' && keyword <= 2;
        text_add_bytes(text, line, has_numbers ? keyword : strlen(line));
        if (has_numbers)
            ok = add_numbers(&lines, line + keyword, keyword == 1 ? origin : NULL, text, error);
        text_add(text, "\n");
    }
    ok = ok && !lines.failed;
    lines_close(&lines);
    return ok;
}
