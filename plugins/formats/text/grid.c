// Works out which cell of a grid each row of a text table is for: by its indices or coordinates,
// or else by its place in the file.
#include "text/csv.h"

#include <math.h>
#include <string.h>

// For each axis, in order of preference. The matching of fields has already taken i, j and k.
static const char *const index_names[3][16] = {
    {"ix", "xi", "i_x", "x_index", "index_x", "x_idx", "idx_x", "cell_x", "grid_x", "col", "column",
     "x", "I"},
    {"iy", "yi", "i_y", "y_index", "index_y", "y_idx", "idx_y", "cell_y", "grid_y", "row", "y",
     "J"},
    {"iz", "zi", "i_z", "z_index", "index_z", "z_idx", "idx_z", "cell_z", "grid_z", "layer",
     "slice", "plane", "z", "K"}};
static const char *const key_names[] = {MOTES_FIELD_I, MOTES_FIELD_J, MOTES_FIELD_K};

enum { ROW_NUMBER = 3 }; // Treated as a fourth axis, along which every cell has a place of its own.

// What the values of a column are like.
typedef struct {
    double lowest, highest, last, sum;
    uint64_t rows_at_lowest, rows_at_highest;
    bool has_fractions;
    bool strays[4]; // It does not rise and fall with that axis, if rows are taken in order.
} Spread;

bool grid_assume_names(PointReader *reader, Error *error) {
    Csv *csv = reader->state;
    const uint32_t *size = reader->in->cells;
    Column columns[LAYOUT_MAX_WORDS];
    size_t all = columns_name_table(&reader->wanted, true, columns), rows = 0;
    for (csv_go_to_rows(&reader->lines, csv); csv_next_row(&reader->lines, csv, error);) rows++;
    if (reader->lines.failed) return false;
    size_t width = csv->header.columns, lines = (size_t)size[1] * size[2];
    csv->is_matrix = all == 1 && width == size[0] && rows == lines && width > 1;
    if (!csv->is_matrix && (width != all || rows != lines * size[0]))
        return fail(
            error,
            "it has %zu rows of %zu numbers and no header, but the grid needs %zu rows of %zu; "
            "give it that shape, or a header that names indices and fields",
            rows, width, all == 1 ? lines : lines * size[0], all == 1 ? size[0] : all);
    for (size_t i = 0; i < all; i++) strings_add(&reader->names, columns[i].name);
    if (!csv->is_matrix)
        point_reader_note(reader,
                          "there is no header, so each row is read as a cell, with x fastest");
    return true;
}

static int find_index(const PointReader *reader, int axis) {
    for (const char *const *name = index_names[axis]; *name; name++)
        for (size_t i = 0; i < reader->names.count; i++)
            if (!reader->map.used[i] && columns_are_alike(reader->names.items[i], *name))
                return (int)i;
    return -1;
}

// Other names than i, j and k count only if no axis is left without an index.
static bool add_indices(PointReader *reader, Error *error) {
    int columns[3];
    for (int axis = 0; axis < 3; axis++) {
        bool is_needed =
            reader->in->cells[axis] > 1 && !layout_find(&reader->map.layout, key_names[axis]);
        columns[axis] = is_needed ? find_index(reader, axis) : -1;
        if (is_needed && columns[axis] < 0) return true;
    }
    for (int axis = 0; axis < 3; axis++)
        if (columns[axis] >= 0 &&
            !columns_add_uint(&reader->map, key_names[axis], columns[axis], error))
            return false;
    return true;
}

// `moves` has the sign of the change along each axis since the row before.
static void note_value(Spread *spread, double value, bool is_first, const int moves[4]) {
    if (is_first || value < spread->lowest) {
        spread->lowest = value;
        spread->rows_at_lowest = 0;
    }
    if (is_first || value > spread->highest) {
        spread->highest = value;
        spread->rows_at_highest = 0;
    }
    spread->rows_at_lowest += value == spread->lowest;
    spread->rows_at_highest += value == spread->highest;
    spread->has_fractions |= value != floor(value);
    for (int axis = 0; axis <= ROW_NUMBER && !is_first; axis++)
        spread->strays[axis] |= (value > spread->last) - (value < spread->last) != moves[axis];
    spread->last = value;
    spread->sum += value;
}

// Returns the number of rows. It stops early if i, j and k are seen to count from 0.
static uint64_t measure(PointReader *reader, bool is_ijk, ValueSource *keys[3], Spread *spreads,
                        Error *error) {
    Csv *csv = reader->state;
    uint64_t count = 0;
    for (csv_go_to_rows(&reader->lines, csv); csv_next_row(&reader->lines, csv, error); count++) {
        int moves[4] = {[ROW_NUMBER] = 1};
        for (uint64_t axis = 0, rest = count; axis < 3; rest /= reader->in->cells[axis++]) {
            uint32_t size = reader->in->cells[axis];
            moves[axis] = rest % size ? 1 : size > 1 ? -1 : 0;
            if (rest % size) break;
        }
        for (size_t i = 0; i < reader->names.count; i++) {
            double value = 0;
            if (!csv_number(csv->row.cells.items[i], &value)) value = NAN;
            note_value(&spreads[i], value, !count, moves);
        }
        bool starts_at_zero = is_ijk;
        for (int axis = 0; axis < 3; axis++)
            if (keys[axis]) starts_at_zero &= spreads[keys[axis]->column].lowest == 0;
        if (starts_at_zero) break;
    }
    return count;
}

// With a row for every cell, an index runs from one end of its axis to the other, whatever it
// starts at and whatever its unit.
static void span_axes(PointReader *reader, bool is_ijk, ValueSource *keys[3],
                      const Spread *spreads) {
    for (int axis = 0; axis < 3; axis++) {
        if (!keys[axis]) continue;
        const Spread *spread = &spreads[keys[axis]->column];
        double span = spread->highest - spread->lowest, steps = reader->in->cells[axis] - 1;
        if (is_ijk && span != steps) continue;
        keys[axis]->origin = spread->lowest;
        keys[axis]->step = steps > 0 ? span / steps : 0;
    }
}

// With only some cells, it takes an index at one end of the grid to show where they count from.
static bool choose_first_index(PointReader *reader, bool is_ijk, ValueSource *keys[3],
                               const Spread *spreads, Error *error) {
    bool has_zero = false, has_size = false;
    for (int axis = 0; axis < 3; axis++) {
        has_zero |= keys[axis] && !(spreads[keys[axis]->column].lowest > 0);
        has_size |= keys[axis] && spreads[keys[axis]->column].highest == reader->in->cells[axis];
    }
    if (has_zero) return true;
    if (!is_ijk && !has_size)
        return fail(
            error,
            "its indices could count from 0 or from 1; name them i, j and k, and count from 0");
    for (int axis = 0; axis < 3; axis++)
        if (keys[axis] && !is_ijk) keys[axis]->origin = 1;
    point_reader_note(reader, "its indices are taken to count from %d", !is_ijk);
    return true;
}

// Rows with no index are taken in order, unless a column that is left over says that they are in
// another. Such a column has each extreme in just one slice of the grid, and its mean halfway.
static bool check_order(const PointReader *reader, const Spread *spreads, uint64_t count,
                        Error *error) {
    const uint32_t *size = reader->in->cells;
    int last_axis = -1;
    for (size_t i = 0; i < reader->names.count; i++) {
        const Spread *spread = &spreads[i];
        if (reader->map.used[i] || spread->rows_at_lowest != spread->rows_at_highest) continue;
        double span = spread->highest - spread->lowest;
        if (fabs(spread->sum / (double)count - spread->lowest - span / 2) > span / 100) continue;
        bool is_index = false, is_in_order = false;
        for (int axis = 0; axis <= ROW_NUMBER && !is_in_order; axis++) {
            uint64_t length = axis == ROW_NUMBER ? count : size[axis];
            bool counts = !spread->has_fractions && span + 1 == (double)length;
            if (length < 2 || spread->rows_at_lowest * length != count ||
                (length == count && !counts))
                continue;
            is_index = true;
            if (spread->strays[axis]) continue;
            // On a square grid, only the order of the columns tells which is x.
            is_in_order = axis == ROW_NUMBER || axis >= last_axis || size[axis] != size[last_axis];
            if (axis != ROW_NUMBER) last_axis = axis;
        }
        if (is_index && !is_in_order)
            return fail(
                error,
                "column %zu ('%.60s') looks like an index, so the rows may not have x fastest; "
                "name the indices along x, y and z as i, j and k, or remove the column",
                i + 1, reader->names.items[i]);
    }
    return true;
}

bool grid_find_indices(PointReader *reader, Error *error) {
    ColumnMap *map = &reader->map;
    uint32_t words = map->layout.words;
    if (!add_indices(reader, error)) return false;
    ValueSource *keys[3];
    for (int axis = 0; axis < 3; axis++) {
        const Field *key = layout_find(&map->layout, key_names[axis]);
        keys[axis] = key ? &map->sources[key->offset] : NULL;
    }
    bool has_keys = keys[0] || keys[1] || keys[2], is_ijk = has_keys && words == map->layout.words;
    if (!has_keys && !memchr(map->used, false, reader->names.count)) return true;

    Spread *spreads = memory_new(reader->names.count * sizeof *spreads);
    const uint32_t *size = reader->in->cells;
    uint64_t count = measure(reader, is_ijk, keys, spreads, error);
    bool ok = !reader->lines.failed, has_all = count == (uint64_t)size[0] * size[1] * size[2];
    if (ok && has_keys && has_all) span_axes(reader, is_ijk, keys, spreads);
    if (ok && has_keys && !has_all) ok = choose_first_index(reader, is_ijk, keys, spreads, error);
    if (ok && !has_keys && has_all) ok = check_order(reader, spreads, count, error);
    free(spreads);
    return ok;
}
