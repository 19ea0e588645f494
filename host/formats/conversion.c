#include "formats/conversion.h"

#include "lib/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

// Whether a name in --columns means that component.
static bool names_component(const char *name, const Field *field, uint32_t c) {
    static const char *const prefixes[][2] = {{"position", ""}, {"velocity", "v"}, {"normal", "n"}};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        size_t length = strlen(prefixes[i][1]);
        if (string_is(field->name, prefixes[i][0]) && !strncasecmp(name, prefixes[i][1], length) &&
            !strcasecmp(name + length, (char[]){"xyzw"[c], '\0'}))
            return true;
    }
    static const char *const colors[] = {"red", "green", "blue", "alpha"};
    if (string_is(field->name, "color") && !strcasecmp(name, colors[c])) return true;
    return !strcasecmp(name, field_component_name(field, c).text);
}

// Finds the wanted component for a given one, by the name from --columns or else by the field's.
static bool find_target(ComponentMove *move, const Layout *wanted, const char *name) {
    const Field *from = move->from, *end = wanted->fields + wanted->count;
    if (!name) {
        move->to = layout_find(wanted, from->name);
        for (const Field *field = wanted->fields; !move->to && field < end; field++)
            if (!strcasecmp(field->name, from->name)) move->to = field;
        move->to_component = move->from_component;
        if (move->to || from->type.width > 1)
            return move->to && move->to_component < move->to->type.width;
    }
    // A lone number may name a component, as "vx" does. But only its format knows a colour's scale.
    for (move->to = wanted->fields; move->to < end; move->to++)
        for (move->to_component = 0; move->to_component < move->to->type.width;
             move->to_component++)
            if ((name || !string_is(move->to->name, "color")) &&
                names_component(name ? name : from->name, move->to, move->to_component))
                return true;
    move->to = NULL;
    return false;
}

// Adds the fields that say which row is meant, and which cells are empty, if they are given.
static void add_own_fields(Layout *wanted, const Layout *given, const PointOptions *options) {
    for (const Field *field = given->fields; field < given->fields + given->count; field++) {
        bool is_id = string_is(field->name, "id") && options->updates && !options->table_size;
        if (is_id || string_starts(field->name, "motes_"))
            layout_add(wanted, field->name, (Type){SCALAR_UINT, 1});
    }
}

static bool plan_moves(Conversion *conversion, const Layout *wanted, const char *columns,
                       Strings *unused, Error *error) {
    const Layout *given = &conversion->given;
    char *list = string_copy(columns), *rest = list;
    for (const Field *field = given->fields; field < given->fields + given->count; field++)
        for (uint32_t c = 0; c < field->type.width; c++) {
            const char *name = NULL;
            if (columns) name = rest ? string_trim(strsep(&rest, ",")) : "-";
            ComponentMove move = {field, .from_component = c};
            if (field->absent >> c & 1 || string_is(name, "-")) continue;
            if (find_target(&move, wanted, name)) {
                array_push(&conversion->moves, move);
                continue;
            }
            FlatName component = field_component_name(field, c);
            const char *label = name ? name : move.to ? component.text : field->name;
            // Starting particles are numbered in row order, so saved ids need no report.
            if (!strings_have(unused, label) && !string_is(label, "id")) strings_add(unused, label);
        }
    free(list);
    if (!rest) return true;
    return fail(error, "--columns names more columns than the file has");
}

// The wanted fields that some move fills. The moves then point at those.
static void lay_out_targets(Conversion *conversion, const Layout *wanted, Layout *layout) {
    for (const Field *field = wanted->fields; field < wanted->fields + wanted->count; field++) {
        Field *added = NULL;
        array_each (move, &conversion->moves) {
            if (move->to != field) continue;
            if (!added) {
                added = layout_add(layout, field->name, field->type);
                added->columns = field->columns;
                added->absent = (1U << field->type.width) - 1;
            }
            added->absent &= ~(1U << move->to_component);
            move->to = added;
        }
    }
}

static bool moves_anything(const Conversion *conversion, const Layout *layout) {
    if (conversion->given.words != layout->words) return true;
    array_each (move, &conversion->moves)
        if (move->from->type.scalar != move->to->type.scalar ||
            field_word(move->from, move->from_component) !=
                field_word(move->to, move->to_component))
            return true;
    return false;
}

bool conversion_plan(Conversion *conversion, PointFile *file, const Layout *wanted,
                     const PointOptions *options, Error *error) {
    Layout all = *wanted, *layout = &file->rows.layout;
    add_own_fields(&all, &conversion->given, options);
    if (!plan_moves(conversion, &all, options->columns, &file->unused, error)) return false;
    lay_out_targets(conversion, &all, layout);
    Field *id = (Field *)layout_find(layout, "id");
    if (id && !layout_find(wanted, "id")) string_put(id->name, sizeof id->name, points_keys[0]);
    conversion->words = layout->words;
    conversion->is_needed = moves_anything(conversion, layout);

    if (conversion->is_needed && layout_find(layout, FIELD_GAPS))
        return fail(error,
                    "its plugin gives " FIELD_GAPS " with other fields than the wanted ones");
    if (options->updates && !layout->count)
        return fail(error, "none of its columns has the name of a field");
    if (options->updates || layout_find(layout, "position")) return true;
    return fail(error, "it has no position");
}

// False if the field cannot hold the value.
static bool put_value(Conversion *conversion, const ComponentMove *move, double value, Word *row) {
    Word *word = row + field_word(move->to, move->to_component);
    Scalar scalar = move->to->type.scalar;
    if (scalar == SCALAR_DOUBLE) {
        memcpy(word, &value, sizeof value);
        return true;
    }
    *word = word_from(value, scalar);
    if (scalar != SCALAR_FLOAT) return word_value(*word, scalar) == value;
    if (isnormal(word->f) || !number_float_misfit(value)) return true;
    if (isinf(word->f)) return false;
    conversion->has_tiny = true;
    return true;
}

bool conversion_apply(Conversion *conversion, PointFile *file, const Word *in, uint32_t first,
                      uint32_t count, Word *out, Error *error) {
    bool had_tiny = conversion->has_tiny;
    memset(out, 0, sizeof(Word) * conversion->words * count);
    for (uint32_t i = 0; i < count; i++, in += conversion->given.words, out += conversion->words)
        array_each (move, &conversion->moves) {
            double value = field_value(move->from, in, move->from_component);
            if (put_value(conversion, move, value, out)) continue;
            return fail(error, "'%s' of row %u is %.15g, which a %s cannot hold", move->from->name,
                        first + i, value, scalar_name(move->to->type.scalar));
        }
    if (conversion->has_tiny && !had_tiny)
        strings_add(
            &file->notes,
            "some values are too small for a float, and are rounded to the nearest one, or to 0");
    return true;
}

void conversion_free(Conversion *conversion) {
    array_free(&conversion->moves);
}
