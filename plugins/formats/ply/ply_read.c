// Each element of a PLY file is a list of records, and each property a column.
#include "common/records.h"
#include "ply/ply.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { HEADER_LIMIT = 2 * LINE_LIMIT, ELEMENT_LIMIT = 256, WORD_LIMIT = 8 };

// The first two names are the official ones. Any may end in _t, as in C.
static const char *const type_names[][4] = {
    [NUMBER_INT8] = {"char", "int8", "sbyte"},
    [NUMBER_UINT8] = {"uchar", "uint8", "ubyte", "bool"},
    [NUMBER_INT16] = {"short", "int16"},
    [NUMBER_UINT16] = {"ushort", "uint16"},
    [NUMBER_INT32] = {"int", "int32", "integer"},
    [NUMBER_UINT32] = {"uint", "uint32"},
    [NUMBER_INT64] = {"int64", "longlong"},
    [NUMBER_UINT64] = {"uint64", "ulonglong"},
    [NUMBER_FLOAT16] = {"half", "float16"},
    [NUMBER_FLOAT32] = {"float", "float32", "single"},
    [NUMBER_FLOAT64] = {"double", "float64"},
};

typedef enum { PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyFormat;
static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};

typedef struct {
    ARRAY(Records) elements;
    Records *vertices;
    Strings names;                 // Of the vertices' properties.
    const char *words[WORD_LIMIT]; // Of the current line, padded with empty ones.
    size_t vertex_element;         // From 1, or 0 until there is one.
    bool has_format;
    PlyFormat format;
} PlyHeader;

static bool is(const char *word, const char *keyword) {
    return strcasecmp(word, keyword) == 0;
}

// Takes a word, or two for such as `unsigned char`.
static bool parse_type(const PlyHeader *header, const char ***words, NumberType *type,
                       Error *error) {
    bool is_unsigned = is(**words, "unsigned");
    if (is_unsigned) ++*words;
    const char *word = *(*words)++;
    char name[24];
    snprintf(name, sizeof name, "%s%.20s", is_unsigned || is(word, "byte") ? "u" : "", word);
    char *ending = strrchr(name, '_');
    if (ending && is(ending, "_t")) *ending = '\0';
    for (*type = 0; *type < COUNT_OF(type_names); ++*type)
        for (size_t i = 0; i < COUNT_OF(*type_names) && type_names[*type][i]; i++)
            if (is(name, type_names[*type][i])) return true;
    // Programs disagree on the size of these, which matters only in a binary file.
    *type = NUMBER_FLOAT64;
    if (!is(name, "long") && !is(name, "ulong") && !is(name, "real"))
        return fail(error, "'%.60s' is not a PLY type", word);
    if (header->has_format && header->format == PLY_ASCII) return true;
    return fail(error, "'%s' could be 4 bytes or 8; write a type such as int32 or float64", word);
}

static bool parse_format(PlyHeader *header, Error *error) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        header->format = (PlyFormat)i;
        header->has_format = is(header->words[1], formats[i]);
        if (header->has_format) return true;
    }
    return fail(error, "'%.60s' is not a PLY format", header->words[1]);
}

static bool parse_element(PlyHeader *header, Error *error) {
    const char *digits = header->words[2];
    if (!*digits || digits[strspn(digits, "0123456789")])
        return fail(error, "'%.60s' is not a count; expected 'element NAME COUNT'", digits);
    if (header->elements.count == ELEMENT_LIMIT)
        return fail(error, "it has more than the limit of %d elements", ELEMENT_LIMIT);
    array_push(&header->elements, (Records){.count = strtoull(digits, NULL, 10)});
    if (!is(header->words[1], "vertex")) return true;
    if (header->vertex_element) return fail(error, "this is a second vertex element");
    header->vertex_element = header->elements.count;
    return true;
}

static bool parse_property(PlyHeader *header, Error *error) {
    if (!header->elements.count) return fail(error, "this property belongs to no element");
    Records *element = &header->elements.items[header->elements.count - 1];
    if (element->columns.count == COLUMN_LIMIT)
        return fail(error, "it has more than the limit of %d properties", COLUMN_LIMIT);

    RecordColumn property = {.is_list = is(header->words[1], "list"), .offset = element->stride};
    const char **rest = header->words + (property.is_list ? 2 : 1);
    if ((property.is_list && !parse_type(header, &rest, &property.length_type, error)) ||
        !parse_type(header, &rest, &property.type, error))
        return false;
    if (!**rest) return fail(error, "this property has no name");
    if (is(*rest, "packed_position"))
        return fail(error, "it is a compressed Gaussian splat file, whose positions are packed; "
                           "export it as an uncompressed PLY");
    array_push(&element->columns, property);
    element->has_lists |= property.is_list;
    if (!property.is_list) element->stride += number_type_size(property.type);
    // A list's name is marked, so that it matches no field.
    if (header->vertex_element == header->elements.count)
        array_push(&header->names, string_format("%s%s", property.is_list ? "list " : "", *rest));
    return true;
}

static bool parse_line(PlyHeader *header, Error *error) {
    const char *keyword = header->words[0];
    if (is(keyword, "format")) return parse_format(header, error);
    if (is(keyword, "element")) return parse_element(header, error);
    if (is(keyword, "property")) return parse_property(header, error);
    if (!*keyword || is(keyword, "comment") || is(keyword, "obj_info")) return true;
    // Any other line is a comment, unless it looks like data, or like a declaration that is
    // misspelt. To skip one of those would shift every value after it.
    const char **rest = header->words + 1;
    bool declares = is(*rest, "list") ||
                    (isdigit((unsigned char)*rest[1]) && !*rest[2] &&
                     (is(*rest, "vertex") || is(*rest, "face"))) ||
                    parse_type(header, &rest, &(NumberType){0}, &(Error){0});
    if (!declares && !value_parse(keyword, &(double){0})) return true;
    return fail(error, "'%.60s' does not belong in a PLY header; is %s?", keyword,
                declares ? "it misspelt" : "end_header missing");
}

static bool next_words(Lines *lines, PlyHeader *header, Error *error) {
    if (!lines_next(lines, error)) return false;
    char *rest = NULL;
    for (size_t i = 0; i < WORD_LIMIT; i++) {
        const char *word = strtok_r(i ? NULL : lines->text.data, " \t", &rest);
        header->words[i] = word ? word : "";
    }
    return true;
}

static bool parse_lines(Lines *lines, PlyHeader *header, Error *error) {
    if (!next_words(lines, header, error) || !is(header->words[0], "ply"))
        return fail(error, "it is not a PLY file: it does not start with 'ply'");
    // Where lines end in a bare "\r", a "\n" after the last one is the first byte of the data.
    bool bare_cr = !lines->had_lf;
    while (lines->place.offset < HEADER_LIMIT && next_words(lines, header, error)) {
        if (is(header->words[0], "end_header")) {
            if (bare_cr && lines->had_cr && lines->had_lf) lines->place.offset--;
            fseeko(lines->stream, lines->place.offset, SEEK_SET);
            return true;
        }
        if (!parse_line(header, error))
            return error_locate(error, lines->path, lines->place.number);
    }
    if (lines->failed) return false;
    return fail(error, "its header has no end_header line");
}

// The fewest bytes that the data could take: with every list empty, and one digit for each number.
static double least_size(const PlyHeader *header) {
    bool text = header->vertices->is_text;
    double size = text ? -1 : 0;
    array_each (element, &header->elements) {
        size_t row = 0;
        array_each (property, &element->columns)
            row +=
                text ? 2
                     : number_type_size(property->is_list ? property->length_type : property->type);
        size += (double)element->count * (double)row;
    }
    return size;
}

// Leaves `lines` at the first element. Checks that there are vertices, and that the file is large
// enough for what the header claims.
static bool read_header(Lines *lines, PlyHeader *header, Error *error) {
    if (!parse_lines(lines, header, error)) return false;
    if (!header->has_format) return fail(error, "its header has no format line");
    if (!header->vertex_element) return fail(error, "it has no vertex element");
    array_each (element, &header->elements) {
        element->is_text = header->format == PLY_ASCII;
        array_each (property, &element->columns)
            property->big_endian = header->format == PLY_BIG_ENDIAN;
    }
    header->vertices = &header->elements.items[header->vertex_element - 1];
    header->vertices->ends_file = header->vertex_element == header->elements.count;
    uint64_t count = header->vertices->count;
    double needed = least_size(header), held = (double)lines->size - (double)lines->place.offset;
    if (needed > held)
        return fail(error,
                    "it is truncated: its header claims %" PRIu64 " vertices and at least %.0f "
                    "bytes of data, but there are only %.0f",
                    count, needed, held);
    return true;
}

static void free_header(PlyHeader *header) {
    array_each (element, &header->elements) array_free(&element->columns);
    array_free(&header->elements);
    strings_free(&header->names);
}

bool ply_check_header(Lines *lines, Error *error) {
    PlyHeader header = {0};
    bool ok = read_header(lines, &header, error);
    free_header(&header);
    return ok;
}

bool ply_start(PointReader *reader, Error *error) {
    PlyHeader header = {0};
    bool ok = read_header(&reader->lines, &header, error);
    SWAP(reader->names, header.names);
    for (const Records *element = header.elements.items; ok && element < header.vertices; element++)
        ok = records_skip(reader, element, error);
    ok = ok && records_open(reader, header.vertices, error);
    free_header(&header);
    return ok;
}
