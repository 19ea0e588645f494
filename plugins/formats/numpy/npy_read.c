// Reads NumPy's .npy format: a Python dictionary that gives the type, order and shape of an array,
// and then its bytes.
#include "common/records.h"
#include "numpy/npy.h"

#include <ctype.h>
#include <string.h>

enum { HEADER_LIMIT = 1 << 20, DIMENSION_LIMIT = 8 };

typedef struct {
    uint64_t sizes[DIMENSION_LIMIT];
    size_t count;
    double product;
} Shape;

typedef struct {
    char *at; // What is left of the header.
    Strings *names;
    Records records; // A plain array has one column at first, and no names.
    Shape shape;
    bool by_column;
    Error *error;
} Npy;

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
        if (name) array_push(npy->names, item_name(name, shape, i));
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
    return ok && npy->records.columns.count && npy->shape.count;
}

static bool read_header(Lines *lines, Npy *npy) {
    Error *error = npy->error;
    char start[8];
    uint32_t length = 0;
    if (!fread(start, sizeof start, 1, lines->stream) || memcmp(start, "\x93NUMPY", 6) != 0)
        return fail(error, "it is not an array from numpy.save");
    if (start[6] < 1 || start[6] > 3)
        return fail(error, "it is version %d of .npy, and motes reads 1 to 3", start[6]);
    bool ok = fread(&length, start[6] == 1 ? 2 : 4, 1, lines->stream) && length <= HEADER_LIMIT;
    char *text = npy->at = memory_new(MIN(length, HEADER_LIMIT) + 1);
    int problems = error->count;
    ok = ok && fread(text, length, 1, lines->stream) && take_dictionary(npy);
    free(text);
    if (!ok && error->count > problems) return false;
    if (!ok) return fail(error, "its header is damaged, or describes no rows of numbers");
    double needed = npy->shape.product * (double)npy->records.stride;
    double held = (double)lines->size - (double)ftello(lines->stream);
    if (needed > held)
        return fail(error,
                    "it is truncated: its header claims %.0f bytes of data, but there are "
                    "only %.0f",
                    needed, held);
    if (!npy->records.stride) return fail(error, "it holds no points");
    return true;
}

// Replaces the file with a copy in memory in which the last index runs fastest, as in C.
static bool transpose(Lines *lines, const Shape *shape, size_t item_size, Error *error) {
    size_t items = (size_t)shape->product;
    char *bytes = malloc(items * item_size);
    FILE *copy = fmemopen(NULL, items * item_size + 1, "w+b");
    bool ok = bytes && copy && fread(bytes, item_size, items, lines->stream) == items;
    for (size_t item = 0; ok && item < items; item++) {
        size_t from = 0;
        for (size_t rest = item, i = shape->count; i-- > 0; rest /= shape->sizes[i])
            from = from * shape->sizes[i] + rest % shape->sizes[i];
        fwrite_unlocked(bytes + from * item_size, item_size, 1, copy);
    }
    free(bytes);
    if (ok) {
        lines->stream = copy;
        lines->borrows = false;
    } else if (copy) {
        fclose(copy);
    }
    fseeko(lines->stream, 0, SEEK_SET);
    if (ok) return true;
    return fail(error, "there is too little memory to reorder it; save it in C order");
}

// Both of these say how many items of the array make a row, or 0 if its shape does not suit.
static size_t find_particle_width(const Npy *npy) {
    const Shape *shape = &npy->shape;
    if (shape->count == 1) return 1;
    if (shape->count == 2 && !npy->names->count) return shape->sizes[1];
    return fail(npy->error,
                "it has %zu dimensions; particles are a list of records, or N rows of "
                "plain numbers",
                shape->count);
}

// Axes of size 1 may be left out.
static size_t find_cell_width(const Npy *npy, const uint32_t size[3]) {
    const uint64_t *next = npy->shape.sizes, *end = next + npy->shape.count;
    bool fits = true;
    for (int axis = 2; axis >= 0; axis--) {
        while (next < end && *next == 1) next++;
        fits &= size[axis] == 1 || (next < end && *next++ == size[axis]);
    }
    double width = npy->shape.product / size[0] / size[1] / size[2];
    if (fits && (width == 1 || (!npy->names->count && next + 1 == end))) return (size_t)width;
    return fail(npy->error, "its shape is not the grid's, which as z, y, x is (%u, %u, %u)",
                size[2], size[1], size[0]);
}

// A plain array's columns are x, y and z, or else all that motes would save as CSV.
static bool name_plain_columns(PointReader *reader, Records *records, size_t width, Error *error) {
    bool cells = reader->options.table_size;
    Column columns[LAYOUT_MAX_WORDS];
    size_t all = cells ? columns_name_cells(&reader->wanted, columns)
                       : columns_name(&reader->wanted, (const char *[]){"id", NULL}, columns);
    bool has_id = !cells && width == all + 1;
    bool known = width == all || has_id || (!cells && (width == 2 || width == 3));
    if (width > COLUMN_LIMIT || !(known || reader->options.columns))
        return fail(error, "its rows have %zu number%s, and %s %zu; %s", width,
                    width == 1 ? "" : "s",
                    cells ? "a cell has" : "a position has 2 or 3, and a whole particle", all,
                    cells ? "give it named members" : COLUMNS_OFFER);
    RecordColumn column = records->columns.items[0];
    for (size_t i = 0; i < width; i++) {
        column.offset = i * records->stride;
        if (i) array_push(&records->columns, column);
        if (!known)
            strings_add(&reader->names, "");
        else if (has_id)
            strings_add(&reader->names, i ? columns[i - 1].name : "id");
        else
            strings_add(&reader->names, columns[i].name);
    }
    records->stride *= width;
    return true;
}

static bool describe_rows(PointReader *reader, Npy *npy, Error *error) {
    Records *records = &npy->records;
    const uint32_t *grid = reader->options.table_size;
    size_t width = grid ? find_cell_width(npy, grid) : find_particle_width(npy);
    size_t item_size = records->stride;
    if (!width || (!reader->names.count && !name_plain_columns(reader, records, width, error)))
        return false;
    // An array needs no columns for a cell's index, so a member named i, j or k is a field.
    array_each (name, &reader->names) {
        if (!grid || strcspn(*name, "[") != 1 || !strchr("ijk", **name)) continue;
        char *exact = string_format("c.%s", *name);
        free(*name);
        *name = exact;
    }
    records->count = (uint64_t)npy->shape.product / width;
    if (records->count > UINT32_MAX)
        return fail(error, "it has more than the limit of %u rows", UINT32_MAX);
    if (!npy->by_column) return true;
    return transpose(&reader->lines, &npy->shape, item_size, error);
}

bool npy_start(PointReader *reader, Error *error) {
    Npy npy = {.names = &reader->names, .error = error};
    bool ok = read_header(&reader->lines, &npy) && describe_rows(reader, &npy, error) &&
              records_open(reader, &npy.records, error);
    array_free(&npy.records.columns);
    if (!ok) return error_locate(error, reader->lines.path, 0);
    // Starting particles are numbered in row order, so the ids that motes saved need no report.
    for (size_t i = 0; i < reader->names.count; i++)
        reader->map.used[i] |=
            string_is(reader->names.items[i], "id") && !reader->options.table_size;
    return true;
}
