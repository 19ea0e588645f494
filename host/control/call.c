#include "control/call.h"

#include "base/number.h"

bool call_number(const Call *call, size_t index, double most, double *value) {
    return (number_parse_count(call->words[index], value) && *value <= most) ||
           fail(call->error, "'%.100s' is not a whole number from 0 to %.0f", call->words[index],
                most);
}

bool call_floats(const Call *call, size_t count, float *out) {
    for (size_t i = 0; i < count; i++) {
        double value = 0;
        const char *word = call->words[i];
        bool is_number = number_parse(word, &value);
        const char *misfit = is_number ? number_float_misfit(value) : number_double_misfit(word);
        if (!is_number || misfit)
            return fail(call->error, "'%.100s' is %s", word,
                        misfit ? misfit : "not a finite number");
        out[i] = (float)value;
    }
    return true;
}
