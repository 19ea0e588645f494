#include "common/columns.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    char text[COLUMN_NAME_SIZE];
} Name;

// Every field tries one kind of match before any tries the next, so that a loose match cannot take
// a column that has another field's exact name.
typedef enum {
    MATCH_EXACT,
    MATCH_USUAL, // The name that it is saved under.
    MATCH_LOOSE,
    MATCH_ALIAS,
    MATCH_LAST_RESORT, // Only for a field that has nothing else: beside x, `px` is a momentum.
    MATCH_COUNT
} Strictness;

// Short names for vec3 fields, as the text before x, y, z or 0, 1, 2.
static const struct {
    const char *field, *prefix;
    Strictness strictness;
} short_names[] = {
    {"position", "", MATCH_USUAL},         {"velocity", "v", MATCH_USUAL},
    {"normal", "n", MATCH_ALIAS},          {"position", "pos_", MATCH_ALIAS},
    {"position", "points_", MATCH_ALIAS},  {"velocity", "vel_", MATCH_ALIAS},
    {"velocity", "v_", MATCH_ALIAS},       {"position", "p", MATCH_LAST_RESORT},
    {"position", "p_", MATCH_LAST_RESORT}, {"normal", "n_", MATCH_LAST_RESORT},
    {"force", "f", MATCH_ALIAS},
};

static const struct {
    const char *names[4];
    Meaning color, alpha;
} color_names[] = {
    {{"red", "green", "blue", "alpha"}, MEANING_COLOR, MEANING_ALPHA},
    {{"r", "g", "b", "a"}, MEANING_COLOR, MEANING_ALPHA},
    {{"diffuse_red", "diffuse_green", "diffuse_blue", "diffuse_alpha"},
     MEANING_COLOR,
     MEANING_ALPHA},
    {{"color_r", "color_g", "color_b", "color_a"}, MEANING_COLOR, MEANING_ALPHA},
    {{"colour_r", "colour_g", "colour_b", "colour_a"}, MEANING_COLOR, MEANING_ALPHA},
    {{"cd_r", "cd_g", "cd_b", "alpha"}, MEANING_COLOR, MEANING_ALPHA},
    {{"cd_x", "cd_y", "cd_z", "alpha"}, MEANING_COLOR, MEANING_ALPHA},
    {{"f_dc_0", "f_dc_1", "f_dc_2", "opacity"}, MEANING_SPLAT_COLOR, MEANING_SPLAT_OPACITY},
};

// Such as `mass` or `spin_x`: `before`, the field's name, and for a vector `between` and a letter.
static Name long_name(const char *before, const Field *field, char between, const char *letters,
                      uint32_t component) {
    Name name = {0};
    char suffix[] = {between, letters[component], '\0'};
    snprintf(name.text, sizeof name.text, "%s%s%s", before, field->name,
             field->type.width > 1 ? suffix : "");
    return name;
}

static Name short_name(const char *prefix, char letter) {
    Name name;
    snprintf(name.text, sizeof name.text, "%s%c", prefix, letter);
    return name;
}

static bool is_vec3(const Field *field, const char *name) {
    return field->type.width == 3 && string_is(field->name, name);
}

static Name usual_name(const Field *field, uint32_t component, bool of_cell) {
    for (size_t i = 0; !of_cell && i < COUNT_OF(short_names); i++)
        if (short_names[i].strictness == MATCH_USUAL && is_vec3(field, short_names[i].field))
            return short_name(short_names[i].prefix, "xyz"[component]);
    Name name;
    string_put(name.text, sizeof name.text, field_component_name(field, component).text);
    return name;
}

// Such as `p.spin.x`, for a field whose usual name would clash. No usual name holds a dot.
static Name exact_name(const Field *field, uint32_t component, bool of_cell) {
    return long_name(of_cell ? "c." : "p.", field, '.', "xyzw", component);
}

// As GLSL reaches it, and as an item of a NumPy member is named: `spin[0]`.
static Name indexed_name(const char *before, const Field *field, uint32_t component) {
    Name name = long_name(before, field, '[', "0123", component);
    if (field->type.width > 1) name.text[strlen(name.text)] = ']';
    return name;
}

// A particle's position comes first in a file, then its velocity, and then the rest.
static int place_of(const Field *field, bool of_cell) {
    if (of_cell || is_vec3(field, "position")) return 0;
    return is_vec3(field, "velocity") ? 1 : 2;
}

static void order_fields(const Layout *layout, bool of_cell, const Field **order) {
    for (int place = 0; place < 3; place++)
        for (const Field *field = layout->fields; field < layout->fields + layout->count; field++)
            if (place_of(field, of_cell) == place) *order++ = field;
}

static uint32_t name_all(const Layout *layout, const char *const *taken, bool of_cell,
                         Column *columns) {
    const Field *order[LAYOUT_MAX_FIELDS + 1] = {0};
    order_fields(layout, of_cell, order);
    Column *column = columns;
    for (const Field **field = order; *field; field++) {
        for (uint32_t c = 0; c < (*field)->type.width; c++, column++) {
            Name name = usual_name(*field, c, of_cell);
            bool clashes = false;
            for (const char *const *other = taken; *other; other++)
                clashes |= !strcasecmp(*other, name.text);
            for (const Column *other = columns; other < column; other++)
                clashes |= !strcasecmp(other->name, name.text);
            if (clashes) name = exact_name(*field, c, of_cell);
            *column = (Column){.word = field_word(*field, c), .scalar = (*field)->type.scalar};
            string_put(column->name, sizeof column->name, name.text);
        }
    }
    return (uint32_t)(column - columns);
}

uint32_t columns_name(const Layout *layout, const char *const *taken, Column *columns) {
    return name_all(layout, taken, false, columns);
}

uint32_t columns_name_table(const Layout *layout, bool of_cell, Column *columns) {
    static const char *const id[] = {"id", NULL}, *const indices[] = {"i", "j", "k", NULL};
    return name_all(layout, of_cell ? indices : id, of_cell, columns);
}

const Field *columns_color_field(const Layout *layout) {
    const Field *field = layout_find(layout, "color");
    return field && field->type.scalar == SCALAR_FLOAT && field->type.width >= 3 ? field : NULL;
}

// Whether what follows a `[` is a component, and not a unit.
static bool is_component(const char *text) {
    return isdigit((unsigned char)*text) || (*text && strchr("xyzwXYZ", *text) && text[1] == ']');
}

// Lower case, with no unit in brackets and one "_" for any punctuation: "Pos X (m)" is "pos_x".
static Name loose_name(const char *text) {
    Name name = {0};
    size_t length = 0;
    bool gap = false;
    for (const char *c = text; *c && length + 2 < sizeof name.text; c++) {
        if (length && (*c == '(' || (*c == '[' && !is_component(c + 1)))) break;
        bool letter = isalnum((unsigned char)*c) || (unsigned char)*c >= 0x80;
        if (letter && gap && length) name.text[length++] = '_';
        if (letter) name.text[length++] = (char)tolower((unsigned char)*c);
        gap = !letter;
    }
    return name;
}

bool columns_are_alike(const char *a, const char *b) {
    return string_is(loose_name(a).text, loose_name(b).text);
}

typedef struct {
    const Strings *names;
    const Layout *wanted;
    bool of_cell;
    int keys[3]; // The columns i, j and k, or -1.
    bool used[COLUMN_LIMIT];
    bool renumbered[COLUMN_LIMIT];         // Only its loose name counts.
    ValueSource sources[LAYOUT_MAX_WORDS]; // By word of the wanted layout.
    Name loose[];                          // By column.
} Matcher;

// The first unused column with that name, or -1.
static int find(const Matcher *matcher, const char *name, bool loosely) {
    Name loose = loose_name(name);
    for (size_t i = 0; i < matcher->names->count; i++) {
        bool same = loosely ? loose.text[0] && string_is(matcher->loose[i].text, loose.text)
                            : string_is(matcher->names->items[i], name) && !matcher->renumbered[i];
        if (same && !matcher->used[i]) return (int)i;
    }
    return -1;
}

static int find_component(const Matcher *matcher, const Field *field, uint32_t c,
                          Strictness strictness) {
    Name names[3 + 2 * COUNT_OF(short_names)];
    size_t count = 0;
    if (strictness == MATCH_EXACT) {
        names[count++] = exact_name(field, c, matcher->of_cell);
        names[count++] = indexed_name(matcher->of_cell ? "c." : "p.", field, c);
        names[count] = indexed_name("", field, c);
        if (strchr(names[count].text, '[')) count++;
    } else if (strictness <= MATCH_LOOSE) {
        names[count++] = usual_name(field, c, matcher->of_cell);
    } else if (strictness == MATCH_ALIAS) {
        names[count++] = long_name("", field, '_', "xyzw", c);
        names[count++] = long_name("", field, '_', "0123", c);
        names[count++] = long_name("scalar_", field, '_', "xyzw", c); // CloudCompare's prefix.
    }
    for (size_t i = 0; strictness >= MATCH_ALIAS && i < COUNT_OF(short_names); i++) {
        const char *prefix = short_names[i].prefix;
        if (short_names[i].strictness > strictness || !is_vec3(field, short_names[i].field))
            continue;
        names[count++] = short_name(prefix, "xyz"[c]);
        if (strchr(prefix, '_')) names[count++] = short_name(prefix, "012"[c]);
    }
    int column = -1;
    for (size_t i = 0; column < 0 && i < count; i++)
        column = find(matcher, names[i].text, strictness >= MATCH_LOOSE);
    return column;
}

// A spelling counts only with all three colours, since a lone `r` is more likely a radius.
static void match_color(Matcher *matcher, const Field *field) {
    ValueSource *sources = matcher->sources + field->offset;
    for (size_t i = 0; i < COUNT_OF(color_names); i++) {
        int columns[4];
        for (int c = 0; c < 4; c++) columns[c] = find(matcher, color_names[i].names[c], true);
        if (columns[0] < 0 || columns[1] < 0 || columns[2] < 0) continue;
        // A file that motes saved has these as well as the exact colours, which matched earlier.
        // Marking them as used keeps them from being reported.
        for (uint32_t c = 0; c < field->type.width && columns[c] >= 0; c++) {
            matcher->used[columns[c]] = true;
            if (sources[c].column >= 0) continue;
            sources[c].column = columns[c];
            sources[c].meaning = c < 3 ? color_names[i].color : color_names[i].alpha;
        }
        return;
    }
}

static uint32_t count_matched(const Matcher *matcher, const Field *field) {
    uint32_t count = 0;
    for (uint32_t c = 0; field && c < field->type.width; c++)
        if (matcher->sources[field_word(field, c)].column >= 0) count++;
    return count;
}

// Beside pos_x, pos_y and pos_z, a lone `Z` is something else, such as an atomic number.
static void prefer_whole_alias(Matcher *matcher, const Field *field) {
    if (count_matched(matcher, field) == field->type.width) return;
    int columns[4];
    for (uint32_t c = 0; c < field->type.width; c++) {
        columns[c] = find_component(matcher, field, c, MATCH_ALIAS);
        if (columns[c] < 0) return;
    }
    for (uint32_t c = 0; c < field->type.width; c++) {
        ValueSource *source = &matcher->sources[field_word(field, c)];
        if (source->column >= 0) matcher->used[source->column] = false;
        source->column = columns[c];
        matcher->used[columns[c]] = true;
    }
}

static void match_fields(Matcher *matcher) {
    const Layout *wanted = matcher->wanted;
    memset(matcher->used, 0, sizeof matcher->used);
    // A cell's index wins over a field of that name, while a field named `id` wins over the id.
    for (int axis = 0; axis < 3; axis++) {
        const char name[] = {"ijk"[axis], '\0'};
        matcher->keys[axis] = matcher->of_cell ? find(matcher, name, false) : -1;
        if (matcher->keys[axis] >= 0) matcher->used[matcher->keys[axis]] = true;
    }
    for (uint32_t word = 0; word < wanted->words; word++)
        matcher->sources[word] = (ValueSource){.column = -1};
    const Field *order[LAYOUT_MAX_FIELDS + 1] = {0};
    order_fields(wanted, matcher->of_cell, order);
    for (Strictness strictness = MATCH_EXACT; strictness < MATCH_COUNT; strictness++) {
        for (const Field **field = order; *field; field++) {
            if (strictness == MATCH_ALIAS) prefer_whole_alias(matcher, *field);
            if (strictness == MATCH_LAST_RESORT && count_matched(matcher, *field)) continue;
            for (uint32_t c = 0; c < (*field)->type.width; c++) {
                ValueSource *source = &matcher->sources[field_word(*field, c)];
                if (source->column >= 0) continue;
                source->scalar = (*field)->type.scalar;
                source->column = find_component(matcher, *field, c, strictness);
                if (source->column >= 0) matcher->used[source->column] = true;
            }
        }
    }
    const Field *color = columns_color_field(wanted);
    if (color) match_color(matcher, color);
}

static Matcher *matcher_create(const Strings *names, const Layout *wanted, bool of_cell) {
    Matcher *matcher = memory_new(sizeof *matcher + names->count * sizeof(Name));
    matcher->names = names;
    matcher->wanted = wanted;
    matcher->of_cell = of_cell;
    for (size_t i = 0; i < names->count; i++) matcher->loose[i] = loose_name(names->items[i]);
    match_fields(matcher);
    return matcher;
}

size_t columns_count_used(const Strings *names, const Layout *wanted, bool of_cell) {
    Matcher *matcher = matcher_create(names, wanted, of_cell);
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++) count += matcher->used[i];
    free(matcher);
    return count;
}

bool columns_have_position(const Strings *names) {
    Layout wanted = {0};
    layout_add(&wanted, "position", (Type){SCALAR_FLOAT, 3});
    return columns_count_used(names, &wanted, false) >= 2;
}

// The number that follows the stem in a column's loose name, or -1.
static long number_after(const Name *name, const char *stem, size_t length, char **rest) {
    if (strncmp(name->text, stem, length) != 0 || !isdigit((unsigned char)name->text[length]))
        return -1;
    return strtol(name->text + length, rest, 10);
}

// MATLAB and R number components from 1. That is certain if the columns that start with the stem
// have no 0, and their highest number is too high for the field. They are then numbered from 0.
// A name that `is_exact` is the field's own, as in a shader, and is in no doubt if none is left
// over.
static bool count_from_zero(Matcher *matcher, const char *stem, size_t length, bool is_exact,
                            bool *changed, Error *error) {
    long lowest = LONG_MAX, highest = -1;
    size_t last = 0;
    for (size_t i = 0; i < matcher->names->count; i++) {
        long number = number_after(&matcher->loose[i], stem, length, NULL);
        if (number >= 0) lowest = MIN(lowest, number);
        if (number <= highest) continue;
        highest = number;
        last = i;
    }
    if (lowest == 0 || (is_exact && matcher->used[last])) return true;
    if (lowest > 1 || matcher->used[last])
        return fail(error, "'%.80s' could be numbered from 0 or from 1; " COLUMNS_OFFER,
                    matcher->names->items[last]);
    for (size_t i = 0; i < matcher->names->count; i++) {
        Name old = matcher->loose[i];
        char *rest = NULL;
        long number = number_after(&old, stem, length, &rest);
        if (number < 0) continue;
        snprintf(matcher->loose[i].text + length, sizeof old.text - length, "%ld%s", number - 1,
                 rest);
        matcher->renumbered[i] = true;
        *changed = true;
    }
    match_fields(matcher);
    return true;
}

// Looks at each number in the names of the columns that are used, unless it is in the field's name.
static bool check_numbering(Matcher *matcher, Error *error) {
    const Layout *wanted = matcher->wanted;
    for (const Field *field = wanted->fields; field < wanted->fields + wanted->count; field++) {
        Field member = *field;
        member.name[strcspn(member.name, "[")] = '\0';
        Name own = loose_name(member.name);
        for (uint32_t c = 0; c < field->type.width; c++) {
            int column = matcher->sources[field_word(field, c)].column;
            // If the first component was found, the others are not shifted.
            if (column < 0 || (c && matcher->sources[field->offset].column >= 0)) continue;
            Name name = matcher->loose[column];
            const char *at = strstr(name.text, own.text);
            bool changed = false, is_exact = strstr(matcher->names->items[column], field->name) &&
                                             strchr(field->name, '[') && field->type.width == 1;
            for (at = at ? at + strlen(own.text) : name.text; (at = strchr(at, '_')) && !changed;)
                if (isdigit((unsigned char)*++at) &&
                    !count_from_zero(matcher, name.text, (size_t)(at - name.text), is_exact,
                                     &changed, error))
                    return false;
            if (changed) return check_numbering(matcher, error);
        }
    }
    return true;
}

static bool check_repeats(const Matcher *matcher, Error *error) {
    char **names = matcher->names->items;
    for (size_t i = 0; i < matcher->names->count; i++) {
        int duplicate = matcher->used[i] ? find(matcher, names[i], true) : -1;
        if (duplicate >= 0)
            return fail(error,
                        "columns %zu ('%.80s') and %d ('%.80s') have the same name; "
                        "rename or remove one, or " COLUMNS_OFFER,
                        i + 1, names[i], duplicate + 1, names[duplicate]);
    }
    return true;
}

static void fill_map(const Matcher *matcher, const motes_rows_in *in, ColumnMap *map) {
    const Layout *wanted = matcher->wanted;
    memset(map, 0, sizeof *map);
    memcpy(map->used, matcher->used, sizeof map->used);
    for (const Field *field = wanted->fields; field < wanted->fields + wanted->count; field++) {
        if (!count_matched(matcher, field)) continue;
        Field *supplied = layout_add(&map->layout, field->name, field->type);
        supplied->columns = field->columns;
        bool is_position = !matcher->of_cell && is_vec3(field, "position");
        for (uint32_t word = 0; word < type_words(field->type); word++) {
            uint32_t c = word / scalar_words(field->type.scalar);
            ValueSource *source = &map->sources[supplied->offset + word];
            *source = matcher->sources[field_word(field, c)];
            source->half = word % scalar_words(field->type.scalar);
            source->is_required = is_position;
            if (is_position && source->column >= 0) source->origin = in->origin[c];
            if (source->column < 0) supplied->absent |= 1U << c;
        }
    }
}

bool columns_add_uint(ColumnMap *map, const char *name, int column, Error *error) {
    const Field *field = layout_add(&map->layout, name, (Type){SCALAR_UINT, 1});
    if (!field) return fail(error, "it has too many columns in use to have ids or empty cells too");
    map->sources[field->offset] = (ValueSource){column, SCALAR_UINT, .is_required = true};
    if (column >= 0) map->used[column] = true;
    return true;
}

static bool find_keys(const Matcher *matcher, ColumnMap *map, Error *error) {
    static const char *const keys[] = {MOTES_FIELD_I, MOTES_FIELD_J, MOTES_FIELD_K};
    for (int axis = 0; axis < 3; axis++) {
        int column = axis || matcher->of_cell ? matcher->keys[axis] : find(matcher, "id", true);
        if (column >= 0 && !columns_add_uint(map, keys[axis], column, error)) return false;
    }
    return true;
}

static bool check_and_map(Matcher *matcher, const motes_rows_in *in, ColumnMap *map, Error *error) {
    if (!in->columns && !check_numbering(matcher, error)) return false;
    if (!check_repeats(matcher, error)) return false;
    fill_map(matcher, in, map);
    if (in->is_update) {
        if (!map->layout.count) return fail(error, "none of its columns has the name of a field");
        return find_keys(matcher, map, error);
    }
    if (count_matched(matcher, layout_find(matcher->wanted, "position")) >= 2) return true;
    return fail(error, "there are no position columns; name them x, y and z%s",
                in->columns ? " in --columns" : ", or " COLUMNS_OFFER);
}

bool columns_match(const Strings *names, const Layout *wanted, const motes_rows_in *in,
                   ColumnMap *map, Error *error) {
    Matcher *matcher = matcher_create(names, wanted, in->cells[0]);
    bool ok = check_and_map(matcher, in, map, error);
    free(matcher);
    return ok;
}
