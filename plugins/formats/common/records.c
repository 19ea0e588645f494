// Binary rows are converted a column at a time, in chunks that stay in the processor's cache.
#include "common/records.h"

#include "lib/number.h"

#include <math.h>
#include <string.h>

typedef struct {
    Records records;
    uint8_t chunk[RECORD_LIMIT];          // Binary rows, without their lists.
    double values[COLUMN_LIMIT];          // One row of text.
    bool underflowed[COLUMN_LIMIT];       // For each of `values`.
    Word *color_tables[LAYOUT_MAX_WORDS]; // For 8- and 16-bit colours: every value, converted.
    bool needs_no_conversion;             // Rows can be copied straight from the file.
} Reading;

_Static_assert(RECORD_LIMIT >= COLUMN_LIMIT * sizeof(double), "a chunk holds any row");

size_t number_type_size(NumberType type) {
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
    return sizes[type];
}

static void free_reading(void *state) {
    Reading *reading = state;
    array_free(&reading->records.columns);
    free(reading->records.bytes);
    for (size_t i = 0; i < COUNT_OF(reading->color_tables); i++) free(reading->color_tables[i]);
    free(reading);
}

static inline uint16_t load16(const uint8_t *bytes, bool swap) {
    uint16_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    return swap ? __builtin_bswap16(bits) : bits;
}

static inline Word load32(const uint8_t *bytes, bool swap) {
    uint32_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    return (Word){.u = swap ? __builtin_bswap32(bits) : bits};
}

static double half_value(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static inline double load(const uint8_t *bytes, NumberType type, bool swap) {
    switch (type) {
    case NUMBER_INT8: return (int8_t)*bytes;
    case NUMBER_UINT8: return *bytes;
    case NUMBER_INT16: return (int16_t)load16(bytes, swap);
    case NUMBER_UINT16: return load16(bytes, swap);
    case NUMBER_INT32: return load32(bytes, swap).i;
    case NUMBER_UINT32: return load32(bytes, swap).u;
    case NUMBER_FLOAT16: return half_value(load16(bytes, swap));
    case NUMBER_FLOAT32: return load32(bytes, swap).f;
    default: break;
    }
    union {
        uint64_t u;
        int64_t i;
        double f;
    } wide;
    memcpy(&wide, bytes, sizeof wide);
    if (swap) wide.u = __builtin_bswap64(wide.u);
    return type == NUMBER_FLOAT64 ? wide.f : type == NUMBER_INT64 ? (double)wide.i : (double)wide.u;
}

static const RecordColumn *column_of(const Reading *reading, const ValueSource *source) {
    return &reading->records.columns.items[source->column];
}

// Whether the column's bits are the word's, byte order aside.
static bool is_same_type(const RecordColumn *column, const ValueSource *source) {
    if (source->meaning != MEANING_PLAIN || source->origin != 0) return false;
    return (column->type == NUMBER_FLOAT32 && source->scalar == SCALAR_FLOAT) ||
           (column->type == NUMBER_INT32 && source->scalar == SCALAR_INT) ||
           (column->type == NUMBER_UINT32 && source->scalar == SCALAR_UINT);
}

static bool fail_truncated(Error *error) {
    return fail(error, "it is truncated or corrupt: it holds less than its header claims");
}

static bool read_bytes(PointReader *reader, void *out, size_t size, Error *error) {
    if (fread(out, 1, size, reader->lines.stream) != size) return fail_truncated(error);
    return true;
}

static bool skip_list(PointReader *reader, const RecordColumn *list, Error *error) {
    uint8_t bytes[1024];
    if (!read_bytes(reader, bytes, number_type_size(list->length_type), error)) return false;
    double length = load(bytes, list->length_type, list->big_endian);
    if (!(length >= 0 && length <= (double)reader->lines.size)) return fail_truncated(error);
    for (size_t left = (size_t)length * number_type_size(list->type); left;) {
        size_t size = MIN(left, sizeof bytes);
        if (!read_bytes(reader, bytes, size, error)) return false;
        left -= size;
    }
    return true;
}

static bool read_chunk(PointReader *reader, const Records *records, size_t count, Error *error) {
    Reading *reading = reader->state;
    if (!records->has_lists)
        return read_bytes(reader, reading->chunk, count * records->stride, error);
    for (size_t i = 0; i < count; i++) {
        array_each (column, &records->columns) {
            uint8_t *out = reading->chunk + i * records->stride + column->offset;
            if (column->is_list ? !skip_list(reader, column, error)
                                : !read_bytes(reader, out, number_type_size(column->type), error))
                return false;
        }
    }
    return true;
}

// `*underflowed` is as value_underflowed gives it.
static bool next_text_value(Lines *lines, char **rest, double *value, bool *underflowed,
                            Error *error) {
    const char *word = strtok_r(NULL, " \t", rest);
    if (!word) return lines_fail(lines, error, "this row has fewer values than the header lists");
    if (value_parse(word, value)) {
        *underflowed = value_underflowed(word, *value);
        return true;
    }
    const char *misfit = number_double_misfit(word);
    return lines_fail(lines, error, "'%.60s' is %s", word, misfit ? misfit : "not a number");
}

static bool read_text_row(PointReader *reader, const Records *records, Error *error) {
    Reading *reading = reader->state;
    Lines *lines = &reader->lines;
    if (!lines_next_filled(lines, error)) return !lines->failed && fail_truncated(error);
    char *rest = lines->text.data;
    for (size_t c = 0; c < records->columns.count; c++) {
        double *value = &reading->values[c];
        if (!next_text_value(lines, &rest, value, &reading->underflowed[c], error)) return false;
        for (uint32_t i = 0; records->columns.items[c].is_list && i < *value; i++)
            if (!next_text_value(lines, &rest, &(double){0}, &(bool){false}, error)) return false;
    }
    if (strtok_r(NULL, " \t", &rest))
        return lines_fail(lines, error, "this row has more values than the header lists");
    return true;
}

// Reads up to `most` rows into the chunk, or one row of text. Returns how many, or 0 on failure.
static size_t read_some(PointReader *reader, const Records *records, uint64_t most, Error *error) {
    if (records->is_text) return read_text_row(reader, records, error);
    size_t count = MIN(most, RECORD_LIMIT / MAX(records->stride, 1));
    return read_chunk(reader, records, count, error) ? count : 0;
}

static inline double value_at(const Reading *reading, const ValueSource *source, size_t row) {
    if (reading->records.is_text) return reading->values[source->column];
    const RecordColumn *column = column_of(reading, source);
    const uint8_t *bytes = reading->chunk + row * reading->records.stride + column->offset;
    return load(bytes, column->type, column->big_endian);
}

// The common binary cases, with no conversion for each value. False if none applies.
static bool copy_column(const PointReader *reader, uint32_t word, size_t count, Word *out) {
    const Reading *reading = reader->state;
    const ValueSource *source = &reader->map.sources[word];
    const RecordColumn *column = column_of(reading, source);
    const uint8_t *in = reading->chunk + column->offset;
    const Word *color_table = reading->color_tables[word];
    size_t stride = reading->records.stride, words = reader->map.layout.words;
    bool swap = column->big_endian,
         is_double = column->type == NUMBER_FLOAT64 && source->scalar == SCALAR_DOUBLE;
    if (is_double) in += sizeof(Word) * (swap ? 1 - source->half : source->half);
    if (is_double || is_same_type(column, source))
        for (size_t i = 0; i < count; i++) out[i * words] = load32(in + i * stride, swap);
    else if (color_table && column->type == NUMBER_UINT8)
        for (size_t i = 0; i < count; i++) out[i * words] = color_table[in[i * stride]];
    else if (color_table)
        for (size_t i = 0; i < count; i++)
            out[i * words] = color_table[load16(in + i * stride, swap)];
    else
        return false;
    return true;
}

static bool convert_rows(PointReader *reader, size_t first, size_t count, Word *out, Error *error) {
    const Reading *reading = reader->state;
    size_t words = reader->map.layout.words;
    bool text = reading->records.is_text;
    for (uint32_t word = 0; word < words; word++, out++) {
        ValueSource *source = &reader->map.sources[word];
        if (source->column < 0) {
            for (size_t i = 0; i < count; i++) out[i * words].u = 0;
            continue;
        }
        if (text && reading->underflowed[source->column]) value_count_tiny(source);
        if (!text && copy_column(reader, word, count, out)) continue;
        for (size_t i = 0; i < count; i++) {
            double value = value_at(reading, source, i);
            if (value_convert(source, value, &out[i * words])) continue;
            return fail_at(error, reader->lines.path, text ? reader->lines.place.number : 0,
                           "'%s' of row %zu needs %s, not %.15g",
                           reader->names.items[source->column], first + i, value_expected(source),
                           value);
        }
    }
    return true;
}

static bool read_rows(PointReader *reader, uint32_t first, uint32_t count, Word *out,
                      Error *error) {
    const Reading *reading = reader->state;
    size_t words = reader->map.layout.words;
    if (reading->needs_no_conversion)
        return read_bytes(reader, out, sizeof(Word) * words * count, error);
    for (size_t done = 0, got = 0; done < count; done += got) {
        got = read_some(reader, &reading->records, count - done, error);
        if (!got || !convert_rows(reader, first + done, got, out + done * words, error))
            return false;
    }
    bool is_last = reading->records.ends_file && first + count == reader->count;
    if (reading->records.is_text && is_last && lines_next_filled(&reader->lines, &(Error){0}))
        point_reader_note(
            reader, "the rows from line %d on are more than its header counts, and are not read",
            reader->lines.place.number);
    return true;
}

static Reading *start_reading(PointReader *reader) {
    if (!reader->state) reader->state = memory_new(sizeof(Reading));
    reader->free_state = free_reading;
    return reader->state;
}

bool records_skip(PointReader *reader, const Records *records, Error *error) {
    start_reading(reader);
    for (uint64_t left = records->columns.count ? records->count : 0; left;) {
        size_t got = read_some(reader, records, left, error);
        if (!got) return false;
        left -= got;
    }
    return true;
}

// A colour that is not a uchar or ushort may run to 1 or to 255, so this reads ahead to find out.
static bool find_color_scales(PointReader *reader, Error *error) {
    const Reading *reading = reader->state;
    ValueSource *sources = reader->map.sources;
    LinePlace start = reader->lines.place;
    off_t offset = ftello(reader->lines.stream);
    for (uint64_t left = reading->records.count; left;) {
        size_t got = read_some(reader, &reading->records, left, error);
        if (!got) return false;
        for (ValueSource *source = sources; source < sources + reader->map.layout.words; source++)
            for (size_t i = 0; i < got && value_scale_is_unknown(source); i++)
                value_note_range(source, value_at(reading, source, i));
        left -= got;
    }
    values_choose_scales(sources, reader->map.layout.words, reader->file);
    reader->lines.place = start;
    fseeko(reader->lines.stream, offset, SEEK_SET);
    return true;
}

static bool scale_colors(PointReader *reader, Error *error) {
    Reading *reading = reader->state;
    bool unknown = false;
    for (uint32_t word = 0; word < reader->map.layout.words; word++) {
        ValueSource *source = &reader->map.sources[word];
        if (!value_scale_is_unknown(source)) continue;
        NumberType type = column_of(reading, source)->type;
        size_t full_scale = type == NUMBER_UINT8    ? UINT8_MAX
                            : type == NUMBER_UINT16 ? UINT16_MAX
                                                    : 0;
        source->full_scale = (double)full_scale;
        unknown |= !full_scale;
        if (!full_scale) continue;
        reading->color_tables[word] = memory_new((full_scale + 1) * sizeof(Word));
        for (size_t i = 0; i <= full_scale; i++)
            value_convert(source, (double)i, &reading->color_tables[word][i]);
    }
    if (!unknown) return true;
    return find_color_scales(reader, error);
}

static bool rows_match_layout(const Records *records, const ColumnMap *map) {
    bool same = !records->is_text && !records->has_lists &&
                records->stride == sizeof(Word) * map->layout.words;
    for (uint32_t i = 0; same && i < map->layout.words; i++) {
        const ValueSource *source = &map->sources[i];
        const RecordColumn *column = &records->columns.items[MAX(source->column, 0)];
        same = source->column >= 0 && column->offset == sizeof(Word) * i && !column->big_endian &&
               is_same_type(column, source);
    }
    return same;
}

bool records_open(PointReader *reader, Records *records, Error *error) {
    Reading *reading = start_reading(reader);
    SWAP(reading->records, *records);
    records = &reading->records;
    if (records->count > UINT32_MAX)
        return fail(error, "it has more than the limit of %u rows", UINT32_MAX);
    if (records->bytes) {
        reader->lines.stream = fmemopen(records->bytes, records->count * records->stride + 1, "r");
        reader->lines.borrows = false;
        if (!reader->lines.stream) return fail(error, "there is too little memory to read it");
    }
    if (!point_reader_match(reader, reader->names.count, 0, error)) return false;
    reader->count = (uint32_t)records->count;
    reader->read = read_rows;
    reading->needs_no_conversion = rows_match_layout(records, &reader->map);
    return scale_colors(reader, error);
}
