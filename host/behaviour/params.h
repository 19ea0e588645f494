// Named values with defaults, ranges and help: a behaviour's parameters, and the settings too.
// What was suggested or chosen is kept as text, so it outlives any change to the declarations.
#pragma once

#include "base/rows.h"
#include "behaviour/texture.h"

// How a value is written, beyond its type.
typedef enum {
    FORM_PLAIN,
    FORM_COLOR,
    FORM_CHOICE, // One of `choices`; the value is its index.
    FORM_COUNT,  // 500k
    FORM_BYTES,  // 512MiB
    FORM_SIZE,   // 1280x720
    FORM_EXACT,  // A double, which may be written 1/60.
    FORM_FILE,   // A path. Such a parameter has no numbers.
    FORM_TEXT,   // Any text, and no numbers either.
    FORM_BUTTON, // A bool that stays false. To set it is to press it, which commands see to.
} Form;

typedef struct {
    char name[NAME_SIZE];
    Type type;
    uint32_t columns; // 0 unless it is a matrix, of which `type` is then one column.
    uint32_t length;  // 0 unless it is an array.
    Form form;
    const char *const *choices; // Static, and ends with null.
    bool has_range;
    double low, high;   // For a slider.
    double least, most; // What is accepted, if most > least.
    char *help, *group; // May be null.
    double *defaults, *values;
    double *settled; // The values that the ranks give, before params_drive has its say.
    double *driven;  // As last given to params_drive.
    // For FORM_TEXT and FORM_FILE. Paths are relative to the current folder, and empty for no file.
    char *default_text, *text;
    Texture *texture; // For a sampler's file, once it has been loaded.
} Param;

typedef enum { RANK_SUGGESTED, RANK_CHOSEN, RANK_COUNT } Rank;

// In a rank, a path or a text comes after one of these marks. So it lies dormant if its parameter
// is edited into a number, as a number does the other way round.
#define PARAMS_FILE_MARK "file:"
#define PARAMS_TEXT_MARK "text:"

static inline bool param_is_text(const Param *param) {
    return param->form == FORM_FILE || param->form == FORM_TEXT;
}

// Zeroed, it is empty.
typedef struct {
    ARRAY(Param) list;
    Pairs ranks[RANK_COUNT]; // Later wins. Names that fit no parameter lie dormant.
    uint64_t version;        // No other state of any Params has the same.
} Params;

// How many numbers make one value of its type. A matrix's go column by column.
static inline uint32_t param_item_size(const Param *param) {
    return param->type.width * MAX(param->columns, 1);
}

static inline uint32_t param_size(const Param *param) {
    return param_item_size(param) * MAX(param->length, 1);
}

// NAME[i] is an item of an array, or else a column of a matrix. These give how many such items a
// parameter has, which may be 0, and how many numbers are in each.
static inline uint32_t param_parts(const Param *param) {
    return param->length ? param->length : param->columns;
}

static inline uint32_t param_part_size(const Param *param) {
    return param->length ? param_item_size(param) : param->type.width;
}

// Copies the description, with defaults of zero. Fill them in, then call params_resolve.
Param *params_add(Params *params, const Param *description);
// Works out every value from the defaults and the ranks.
void params_resolve(Params *params);
Params params_copy(const Params *params);
void params_free(Params *params);

// Some of a parameter's numbers: all of them, or one item.
typedef struct {
    Param *param;
    uint32_t first, count;
} Slice;

static inline Slice slice_whole(Param *param) {
    Slice whole = {param, 0, param_size(param)};
    return whole;
}

// `name` is NAME or NAME[2], in any letter case if that is unambiguous.
bool params_slice(const Params *params, const char *name, Slice *slice, Error *error);
// The values of a parameter that is known to exist.
const double *params_values(const Params *params, const char *name);
// Whether the name is that of a parameter which takes a file.
bool params_takes_file(const Params *params, const char *name);
// The button of that name, or null.
const Param *params_find_button(const Params *params, const char *name);
// The path that a value means when the file `from` gives it. It is empty for no file, which may be
// written `none`. The caller frees it.
char *params_file_beside(const char *from, const char *value);
// Only params_choose can set a file or a text.
bool params_set(Params *params, Rank rank, const char *name, const char *text, Error *error);
bool params_unset(Params *params, Rank rank, const char *name, Error *error);
// Sets the user's own choice, or with null text takes it back.
bool params_choose(Params *params, const char *name, const char *text, Error *error);
// Puts numbers over those of every rank until the next call, as keyframes do. There is one for
// each of the parameter's, which is NaN to leave it alone. Null leaves all of them alone.
void params_drive(Params *params, Param *param, const double *numbers);
// Forgets all that a rank holds.
void params_clear(Params *params, Rank rank);
// Replaces all that a rank holds with a copy of `values`.
void params_replace(Params *params, Rank rank, const Pairs *values);
// Takes back one params_set. An array's items, or the array around an item, stay as they were set.
void params_withdraw(Params *params, Rank rank, const char *name);
// Takes back each chosen file that no longer exists.
void params_forget_missing_files(Params *params);
// Whether the rank has the parameter, or any item of it.
bool params_in_rank(const Params *params, Rank rank, const Param *param);

// Reads text as --set takes it, and says how many numbers it gave. One number fills a vector, or a
// matrix's diagonal, and a short list gives an array's first items. If `lenient`, any number of
// components will do.
bool slice_parse(Slice slice, const char *text, bool lenient, double *out, uint32_t *count,
                 Error *error);
// Writes the slice's share of `numbers`, which are the whole parameter's.
void slice_format(Slice slice, const double *numbers, Text *out);
