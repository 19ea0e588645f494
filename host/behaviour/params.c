#include "behaviour/params.h"

#include "behaviour/locate.h"
#include "lib/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static uint64_t last_version;

Param *params_add(Params *params, const Param *description) {
    Param param = *description;
    param.help = string_copy(param.help);
    param.group = string_copy(param.group);
    param.default_text = string_copy(param.default_text);
    param.text = string_copy(param.text);
    texture_share(param.texture);
    param.defaults = memory_new(param_size(&param) * sizeof(double));
    param.values = memory_new(param_size(&param) * sizeof(double));
    param.settled = memory_new(param_size(&param) * sizeof(double));
    param.driven = NULL;
    array_push(&params->list, param);
    return &params->list.items[params->list.count - 1];
}

// Whether a name in a rank is the parameter or one of its items.
static bool names(const char *name, const Param *param) {
    if (!string_starts(name, param->name)) return false;
    char next = name[strlen(param->name)];
    return next == '\0' || next == '[';
}

static const char *mark_of(const Param *param) {
    return param->form == FORM_FILE ? PARAMS_FILE_MARK : PARAMS_TEXT_MARK;
}

static void resolve_text(const Params *params, Param *param) {
    const char *value = param->default_text, *mark = mark_of(param);
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        const char *text = pairs_get(&params->ranks[rank], param->name);
        if (text && string_starts(text, mark)) value = text + strlen(mark);
    }
    string_replace(&param->text, value);
}

static void put_driven_over(Param *param) {
    for (uint32_t i = 0; i < param_size(param); i++)
        param->values[i] =
            param->driven && !isnan(param->driven[i]) ? param->driven[i] : param->settled[i];
}

static void resolve_numbers(const Params *params, Param *param) {
    memcpy(param->settled, param->defaults, param_size(param) * sizeof(double));
    double *numbers = memory_new(param_size(param) * sizeof(double));
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        array_each (pair, &params->ranks[rank]) {
            if (!names(pair->name, param)) continue;
            Slice slice;
            uint32_t count = 0;
            Error ignored = {0};
            if (params_slice(params, pair->name, &slice, &ignored) &&
                slice_parse(slice, pair->value, true, numbers, &count, &ignored))
                memcpy(param->settled + slice.first, numbers, count * sizeof(double));
        }
    }
    free(numbers);
    put_driven_over(param);
}

static void resolve(Params *params, Param *param) {
    if (param_is_text(param))
        resolve_text(params, param);
    else if (param->form != FORM_BUTTON)
        resolve_numbers(params, param);
    params->version = ++last_version;
}

void params_resolve(Params *params) {
    params->version = ++last_version;
    array_each (param, &params->list) resolve(params, param);
}

void params_drive(Params *params, Param *param, const double *numbers) {
    size_t size = param_size(param) * sizeof(double);
    if (!numbers && !param->driven) return;
    if (numbers && param->driven && !memcmp(numbers, param->driven, size)) return;
    free(param->driven);
    param->driven = numbers ? memory_copy(numbers, size) : NULL;
    put_driven_over(param);
    params->version = ++last_version;
}

Params params_copy(const Params *params) {
    Params copy = {.version = params->version};
    array_each (param, &params->list) {
        Param *added = params_add(&copy, param);
        size_t size = param_size(param) * sizeof(double);
        memcpy(added->defaults, param->defaults, size);
        memcpy(added->values, param->values, size);
        memcpy(added->settled, param->settled, size);
        if (param->driven) added->driven = memory_copy(param->driven, size);
    }
    for (int rank = 0; rank < RANK_COUNT; rank++)
        copy.ranks[rank] = pairs_copy(&params->ranks[rank]);
    return copy;
}

void params_free(Params *params) {
    array_each (param, &params->list) {
        free(param->help);
        free(param->group);
        free(param->defaults);
        free(param->values);
        free(param->settled);
        free(param->driven);
        free(param->default_text);
        free(param->text);
        texture_release(param->texture);
    }
    array_free(&params->list);
    for (int rank = 0; rank < RANK_COUNT; rank++) pairs_free(&params->ranks[rank]);
}

static Param *find(const Params *params, const char *name, size_t length) {
    Param *similar = NULL;
    int similar_count = 0;
    array_each (param, &params->list) {
        if (strncasecmp(param->name, name, length) != 0 || param->name[length]) continue;
        if (!strncmp(param->name, name, length)) return param;
        similar = param;
        similar_count++;
    }
    return similar_count == 1 ? similar : NULL;
}

bool params_slice(const Params *params, const char *name, Slice *slice, Error *error) {
    size_t length = strcspn(name, "[");
    Param *param = find(params, name, length);
    if (!param) {
        Nearest nearest = {.wrong = name};
        array_each (known, &params->list) nearest_offer(&nearest, known->name);
        fail(error, "unknown %s '%.200s'%s", strchr(name, '.') ? "setting" : "parameter", name,
             params->list.count ? nearest.hint : "; this behaviour has none");
        return false;
    }
    *slice = (Slice){param, 0, param_size(param)};
    if (!name[length]) return true;
    if (!param_parts(param)) return fail(error, "%s is not an array", param->name);
    char *end = NULL;
    unsigned long item = strtoul(name + length + 1, &end, 10);
    if (end == name + length + 1 || !string_is(end, "]") || item >= param_parts(param))
        return fail(error, "there is no %.200s: the items are %s[0] to %s[%u]", name, param->name,
                    param->name, param_parts(param) - 1);
    *slice = (Slice){param, (uint32_t)item * param_part_size(param), param_part_size(param)};
    return true;
}

const double *params_values(const Params *params, const char *name) {
    array_each (param, &params->list)
        if (string_is(param->name, name)) return param->values;
    abort();
}

static char *proper_name(Slice slice, bool is_item) {
    const Param *param = slice.param;
    return is_item ? string_format("%s[%u]", param->name, slice.first / param_part_size(param))
                   : string_copy(param->name);
}

// Forgets what a new value for the slice would cover, and returns the slice's proper name.
static char *clear(Pairs *rank, Slice slice, bool is_item) {
    const Param *param = slice.param;
    char *name = proper_name(slice, is_item);
    for (size_t i = rank->count; i-- > 0;)
        if (is_item ? string_is(rank->items[i].name, name) : names(rank->items[i].name, param))
            pairs_remove(rank, rank->items[i].name);
    return name;
}

bool params_takes_file(const Params *params, const char *name) {
    const Param *param = find(params, name, strlen(name));
    return param && param->form == FORM_FILE;
}

char *params_file_beside(const char *from, const char *value) {
    return *value && !string_is(value, "none") ? locate_beside(from, value) : string_copy("");
}

const Param *params_find_button(const Params *params, const char *name) {
    const Param *param = find(params, name, strlen(name));
    return param && param->form == FORM_BUTTON ? param : NULL;
}

static void choose_text(Params *params, Param *param, const char *value) {
    char *plain = param->form == FORM_FILE ? params_file_beside(".", value) : string_copy(value);
    char *marked = string_format("%s%s", mark_of(param), plain);
    pairs_set(&params->ranks[RANK_CHOSEN], param->name, marked);
    resolve(params, param);
    free(marked);
    free(plain);
}

bool params_set(Params *params, Rank rank, const char *name, const char *text, Error *error) {
    Slice slice;
    if (!params_slice(params, name, &slice, error)) return false;
    if (slice.param->form == FORM_FILE)
        return fail(error, "%s takes a file, not numbers", slice.param->name);
    if (slice.param->form == FORM_TEXT)
        return fail(error, "%s takes text, not numbers", slice.param->name);
    if (slice.param->form == FORM_BUTTON)
        return fail(error, "%s is a button, which has no value; `key %s` presses it",
                    slice.param->name, slice.param->name);
    double *numbers = memory_new(slice.count * sizeof(double));
    uint32_t count = 0;
    bool ok = slice_parse(slice, text, false, numbers, &count, error);
    free(numbers);
    if (!ok) return false;
    char *proper = clear(&params->ranks[rank], slice, strchr(name, '['));
    pairs_set(&params->ranks[rank], proper, text);
    free(proper);
    resolve(params, slice.param);
    return true;
}

bool params_unset(Params *params, Rank rank, const char *name, Error *error) {
    Slice slice;
    if (!params_slice(params, name, &slice, error)) return false;
    char *proper = clear(&params->ranks[rank], slice, strchr(name, '['));
    // An item that was set as part of the whole array goes back by taking the value from below.
    if (pairs_get(&params->ranks[rank], slice.param->name)) {
        Pairs kept = params->ranks[rank];
        params->ranks[rank] = (Pairs){0};
        resolve(params, slice.param);
        Text below = {0};
        slice_format(slice, slice.param->settled, &below);
        pairs_set(&kept, proper, below.data);
        params->ranks[rank] = kept;
        text_free(&below);
    }
    free(proper);
    resolve(params, slice.param);
    return true;
}

bool params_choose(Params *params, const char *name, const char *text, Error *error) {
    Param *param = find(params, name, strlen(name));
    if (text && param && param_is_text(param)) {
        choose_text(params, param, text);
        return true;
    }
    return text ? params_set(params, RANK_CHOSEN, name, text, error)
                : params_unset(params, RANK_CHOSEN, name, error);
}

void params_replace(Params *params, Rank rank, const Pairs *values) {
    pairs_free(&params->ranks[rank]);
    params->ranks[rank] = pairs_copy(values);
    params_resolve(params);
}

void params_clear(Params *params, Rank rank) {
    params_replace(params, rank, &(Pairs){0});
}

void params_withdraw(Params *params, Rank rank, const char *name) {
    Slice slice;
    if (!params_slice(params, name, &slice, &(Error){0})) {
        Pairs *dormant = &params->ranks[rank];
        for (size_t i = dormant->count; i-- > 0;)
            if (!strcasecmp(dormant->items[i].name, name))
                pairs_remove(dormant, dormant->items[i].name);
        return;
    }
    char *proper = proper_name(slice, strchr(name, '['));
    pairs_remove(&params->ranks[rank], proper);
    free(proper);
    resolve(params, slice.param);
}

bool params_in_rank(const Params *params, Rank rank, const Param *param) {
    array_each (pair, &params->ranks[rank])
        if (names(pair->name, param)) return true;
    return false;
}

// A parameter's numbers to and from text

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
    const char *marks = strchr(rest, ',') || slice.count == 1 ? "," : " \t";
    if (param->form == FORM_SIZE) marks = "xX,";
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
    if (given == 1 && fills && slice.count == width) {
        for (uint32_t c = 1; c < width; c++) {
            bool is_vector = width == rows, is_diagonal = c % rows == c / rows;
            out[c] = is_vector || is_diagonal ? out[0] : 0;
        }
        given = width;
    }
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
    if (param_is_text(slice.param)) text_add(out, slice.param->text);
    for (uint32_t i = 0; i < slice.count; i++) {
        if (i) text_add(out, slice.param->form == FORM_SIZE ? "x" : ", ");
        format_one(slice.param, numbers[slice.first + i], out);
    }
}

void params_forget_missing_files(Params *params) {
    array_each (param, &params->list)
        if (param->form == FORM_FILE && *param->text && access(param->text, F_OK) != 0)
            params_withdraw(params, RANK_CHOSEN, param->name);
}
