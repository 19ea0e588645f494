// Reads NumPy's .npy format: a Python dictionary that gives the type, order and shape of an array,
// and then its bytes.
#include "numpy/npy.h"

#include <ctype.h>
#include <string.h>

enum { HEADER_LIMIT = 1 << 20 };

static bool take(Npy *npy, const char *word) {
    npy->at += strspn(npy->at, " \t\n");
    bool found = string_starts(npy->at, word);
    if (found) npy->at += strlen(word);
    return found;
}

// Ends the string in place, and takes the comma or colon after it. Null if there is none.
static const char *take_string(Npy *npy) {
    char *end = take(npy, "'") || take(npy, "\"") ? strchr(npy->at, npy->at[-1]) : NULL;
    if (!end) return NULL;
    const char *string = npy->at;
    *end = '\0';
    npy->at = end + 1;
    if (!take(npy, ",")) take(npy, ":");
    return string;
}

static bool take_shape(Npy *npy, Shape *shape) {
    *shape = (Shape){.product = 1};
    if (!take(npy, "(")) return false;
    for (; !take(npy, ")"); take(npy, ",")) {
        if (!isdigit((unsigned char)*npy->at) || shape->count == DIMENSION_LIMIT) return false;
        shape->sizes[shape->count] = strtoull(npy->at, &npy->at, 10);
        shape->product *= (double)shape->sizes[shape->count++];
        take(npy, "L"); // From Python 2.
    }
    return true;
}

// Such as `trail[2][0]`.
static char *item_name(const char *member, const Shape *shape, uint64_t item) {
    Text name = {0};
    text_add(&name, member);
    uint64_t within = (uint64_t)shape->product;
    for (size_t i = 0; i < shape->count; item %= within, i++) {
        within /= shape->sizes[i];
        text_format(&name, "[%ju]", (uintmax_t)(item / within));
    }
    return text_take(&name);
}

// `type` is such as "<f4". A member that holds no plain numbers, such as text, is passed over.
static bool add_member(Npy *npy, const char *name, const char *type, const Shape *shape) {
    static const char *const codes[] = {"i1", "u1", "i2", "u2", "i4", "u4",
                                        "i8", "u8", "f2", "f4", "f8"}; // By NumberType.
    Records *records = &npy->records;
    const char *code = *type && strchr("<>|=", *type) ? type + 1 : type;
    if (*code == 'O')
        return fail(npy->error, "it holds pickled Python objects, which motes does not load; "
                                "save an array of numbers");
    size_t known = string_is(code, "b1") ? NUMBER_UINT8 : 0;
    while (known < COUNT_OF(codes) && !string_is(code, "b1") && !string_is(codes[known], code))
        known++;
    bool is_number = known < COUNT_OF(codes);
    if (!is_number && !name)
        return fail(npy->error, "its type, '%.20s', is not one of real numbers", type);
    double size = *code ? (double)strtoull(code + 1, NULL, 10) * (*code == 'U' ? 4 : 1) : 0;
    if (shape->product > RECORD_LIMIT ||
        (double)records->stride + size * shape->product > RECORD_LIMIT ||
        (double)records->columns.count + (is_number ? shape->product : 1) > COLUMN_LIMIT)
        return fail(npy->error, "a row is past the limit of %d columns or %d bytes", COLUMN_LIMIT,
                    RECORD_LIMIT);
    for (size_t i = 0; is_number && i < (size_t)shape->product; i++) {
        array_push(&records->columns, (RecordColumn){(NumberType)known, .big_endian = *type == '>',
                                                     .offset = records->stride + i * (size_t)size});
        if (name) array_push(&npy->names, item_name(name, shape, i));
    }
    records->stride += (size_t)(size * shape->product);
    return true;
}

static bool take_type(Npy *npy) {
    Shape shape = {.product = 1};
    if (!take(npy, "[")) {
        const char *type = take_string(npy);
        return type && add_member(npy, NULL, type, &shape);
    }
    for (; !take(npy, "]"); take(npy, ",")) {
        const char *name = take(npy, "(") ? take_string(npy) : NULL;
        if (name && take(npy, "["))
            return fail(npy->error, "its member '%.60s' has members of its own; flatten it", name);
        const char *type = name ? take_string(npy) : NULL;
        shape = (Shape){.product = 1};
        if (!type || !(take(npy, ")") || (take_shape(npy, &shape) && take(npy, ")"))) ||
            !add_member(npy, name, type, &shape))
            return false;
    }
    return true;
}

static bool take_dictionary(Npy *npy) {
    bool ok = take(npy, "{"), has_type = false;
    for (; ok && !take(npy, "}"); take(npy, ",")) {
        const char *key = take_string(npy);
        if (string_is(key, "descr") && !has_type) {
            has_type = take_type(npy);
            ok = has_type;
        } else if (string_is(key, "fortran_order")) {
            npy->by_column = take(npy, "True");
            if (!npy->by_column) ok = take(npy, "False");
        } else {
            ok = string_is(key, "shape") && take_shape(npy, &npy->shape);
        }
    }
    return ok && has_type;
}

bool npy_read_header(Npy *npy, FILE *stream, uint64_t size) {
    Error *error = npy->error;
    char start[8];
    uint32_t length = 0;
    if (!fread(start, sizeof start, 1, stream) || memcmp(start, "\x93NUMPY", 6) != 0)
        return fail(error, "it is not an array from numpy.save");
    if (start[6] < 1 || start[6] > 3)
        return fail(error, "it is version %d of .npy, and motes reads 1 to 3", start[6]);
    bool ok = fread(&length, start[6] == 1 ? 2 : 4, 1, stream) && length <= HEADER_LIMIT;
    char *text = npy->at = memory_new(MIN(length, HEADER_LIMIT) + 1);
    int problems = error->count;
    ok = ok && fread(text, length, 1, stream) && take_dictionary(npy);
    free(text);
    if (!ok && error->count > problems) return false;
    if (!ok) return fail(error, "its header is damaged, or is of a kind that motes does not read");
    if (!npy->shape.count) return fail(error, "it holds a single value, and no rows");
    if (!npy->records.columns.count || !npy->records.stride)
        return fail(error, "it holds no numbers");
    double needed = npy->shape.product * (double)npy->records.stride;
    double held = (double)size - (start[6] == 1 ? 10 : 12) - length;
    if (needed > held)
        return fail(error,
                    "it is truncated: its header claims %.0f bytes of data, but there are "
                    "only %.0f",
                    needed, held);
    return true;
}

bool npy_gather(const Npy *npy, FILE *stream, uint8_t *rows, size_t stride) {
    const Shape *shape = &npy->shape;
    size_t width = npy->width, item_size = npy->records.stride / width;
    size_t run = npy->by_column ? 1 : width;
    for (size_t item = 0; item < (size_t)shape->product; item += run) {
        size_t place = npy->by_column ? 0 : item; // With the last index fastest, as in C.
        for (size_t rest = item, i = 0; npy->by_column && i < shape->count;
             rest /= shape->sizes[i++])
            place = place * shape->sizes[i] + rest % shape->sizes[i];
        uint8_t *to = rows + place / width * stride + place % width * item_size;
        if (!(fread_unlocked)(to, item_size * run, 1, stream)) return false;
    }
    return true;
}

// These two take the axes that count rows from the front of the shape, and leave a row's own.
static bool take_particle_axis(Npy *npy, bool is_named, Shape *row) {
    const Shape *shape = &npy->shape;
    npy->records.count = shape->sizes[0];
    for (size_t i = 1; i < shape->count; i++) row->sizes[row->count++] = shape->sizes[i];
    if (!row->count || (!npy->names.count && (is_named || row->count == 1))) return true;
    return fail(npy->error,
                "it has %zu dimensions; particles are a list of records, or N rows of "
                "plain numbers; if it holds many frames, save one",
                shape->count);
}

// Axes of size 1 may be left out.
static bool take_cell_axes(Npy *npy, const uint32_t size[3], bool is_named, Shape *row) {
    const uint64_t *next = npy->shape.sizes, *end = next + npy->shape.count;
    npy->records.count = (uint64_t)size[0] * size[1] * size[2];
    bool fits = true;
    for (int axis = 2; axis >= 0; axis--) {
        while (next < end && *next == 1) next++;
        fits &= size[axis] == 1 || (next < end && *next++ == size[axis]);
    }
    while (next < end) row->sizes[row->count++] = *next++;
    if (fits && (!row->count || (!npy->names.count && (is_named || row->count == 1)))) return true;
    if (fits && npy->shape.product == (double)npy->records.count) return true;
    return fail(npy->error, "its shape is not the grid's, which as z, y, x is (%u, %u, %u)",
                size[2], size[1], size[0]);
}

// With no name, a plain array's columns are x, y and z, or else all that motes would save as CSV.
static bool name_plain_columns(Npy *npy, const PointReader *reader) {
    bool cells = reader->in->cells[0];
    Column columns[LAYOUT_MAX_WORDS];
    size_t all = columns_name_table(&reader->wanted, cells, columns), width = npy->width;
    bool has_id = !cells && width == all + 1;
    bool known = width == all || has_id || (!cells && (width == 2 || width == 3));
    if (!known && !reader->in->columns)
        return fail(npy->error, "its rows have %zu number%s, and %s %zu; %s", width,
                    width == 1 ? "" : "s",
                    cells ? "a cell has" : "a position has 2 or 3, and a whole particle", all,
                    cells ? "give it named members" : COLUMNS_OFFER);
    if (has_id) strings_add(&npy->names, "id");
    for (size_t i = 0; npy->names.count < width; i++)
        strings_add(&npy->names, known && i < all ? columns[i].name : "");
    return true;
}

bool npy_describe_rows(Npy *npy, const PointReader *reader, const char *name) {
    Records *records = &npy->records;
    const uint32_t *grid = reader->in->cells[0] ? reader->in->cells : NULL;
    Shape row = {.product = 1};
    if (grid ? !take_cell_axes(npy, grid, name, &row) : !take_particle_axis(npy, name, &row))
        return false;
    for (size_t i = 0; i < row.count; i++) row.product *= (double)row.sizes[i];
    if (row.product < 1 || row.product > COLUMN_LIMIT)
        return fail(npy->error, "its rows have %.0f numbers, and may have 1 to %d", row.product,
                    COLUMN_LIMIT);
    npy->width = (size_t)row.product;
    if (npy->width == 1) row.count = 0;
    if (!npy->names.count) {
        RecordColumn column = records->columns.items[0];
        for (size_t i = 0; i < npy->width; i++, column.offset += records->stride) {
            if (i) array_push(&records->columns, column);
            if (name) array_push(&npy->names, item_name(name, &row, i));
        }
        records->stride *= npy->width;
        if (!name && !name_plain_columns(npy, reader)) return false;
    }
    // An array needs no columns for a cell's index, so a member named i, j or k is a field.
    array_each (column, &npy->names) {
        if (!grid || strcspn(*column, "[") != 1 || !strchr("ijk", **column)) continue;
        char *exact = string_format("c.%s", *column);
        free(*column);
        *column = exact;
    }
    return true;
}

bool npy_open_rows(PointReader *reader, Records *records, Error *error) {
    if (!records_open(reader, records, error)) return false;
    // Starting particles are numbered in row order, so the ids that motes saved need no report.
    for (size_t i = 0; i < reader->names.count; i++)
        reader->map.used[i] |= string_is(reader->names.items[i], "id") && !reader->in->cells[0];
    return true;
}

void npy_free(Npy *npy) {
    strings_free(&npy->names);
    array_free(&npy->records.columns);
    free(npy->records.bytes);
}
