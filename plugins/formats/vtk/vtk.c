// Writes VTK's XML files with raw appended arrays: PolyData for particles, and ImageData for a
// grid. Rows come once and in order while the file wants one field after another, so each batch is
// split by field and written to several places.
#include "common/bridge.h"
#include "lib/number.h"

#include <iconv.h>
#include <inttypes.h>
#include <string.h>

// One array of the file: a field, or all the columns of a matrix, which ParaView takes as a tensor.
typedef struct {
    FlatName name;
    Scalar scalar;
    uint32_t components, words; // For each point.
    const Field *field;         // The first. With none, the array counts up from `first_number`.
    uint32_t first_number;
    uint64_t offset; // Among the appended arrays. Each is its size in eight bytes, then its values.
} DataArray;

typedef struct {
    FILE *out;
    motes_rows_out *rows;
    Layout layout;
    ARRAY(DataArray) arrays;
    uint64_t size; // Of all the appended arrays.
    off_t data;    // Where they start in the file.
} Writer;

static void add_array(Writer *writer, DataArray array) {
    array.words = array.components * scalar_words(array.scalar);
    array.offset = writer->size;
    writer->size += sizeof(uint64_t) + sizeof(Word) * array.words * writer->rows->count;
    array_push(&writer->arrays, array);
}

static void plan_arrays(Writer *writer) {
    const Layout *layout = &writer->layout;
    for (uint32_t i = 0, fields = 0; i < layout->count; i += fields) {
        const Field *field = &layout->fields[i];
        fields = CLAMP(field->columns, 1, layout->count - i);
        FlatName name = field_flat_name(field);
        bool clashes = false;
        array_each (other, &writer->arrays) clashes |= string_is(other->name.text, name.text);
        if (clashes) snprintf(name.text, sizeof name.text, "p.%s", field->name);
        add_array(writer, (DataArray){.name = name,
                                      .scalar = field->type.scalar,
                                      .components = fields * field->type.width,
                                      .field = field});
    }
}

// Writes ` name="value"`, escaped.
static void xml_attribute(FILE *out, const char *name, const char *value) {
    fprintf(out, " %s=\"", name);
    for (; *value; value++) {
        if (strchr("<>&\"'\t\r\n", *value))
            fprintf(out, "&#%d;", *value);
        else
            fputc(*value, out);
    }
    fputc('"', out);
}

static void describe_array(FILE *out, const DataArray *array) {
    static const char *const types[] = {[SCALAR_FLOAT] = "Float32",
                                        [SCALAR_INT] = "Int32",
                                        [SCALAR_UINT] = "UInt32",
                                        [SCALAR_BOOL] = "UInt32",
                                        [SCALAR_DOUBLE] = "Float64"};
    fprintf(out, "<DataArray type=\"%s\"", types[array->scalar]);
    xml_attribute(out, "Name", array->name.text);
    fprintf(out,
            " NumberOfComponents=\"%" PRIu32 "\" format=\"appended\" offset=\"%" PRIu64 "\"/>\n",
            array->components, array->offset);
}

static void begin_file(FILE *out, const char *type) {
    fprintf(out,
            "<?xml version=\"1.0\"?>\n<VTKFile type=\"%s\" version=\"1.0\" "
            "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n",
            type);
}

// Each cell is a point at its centre, since ParaView's contours and volumes work on points.
static void describe_image(const Writer *writer) {
    FILE *out = writer->out;
    const uint32_t *size = writer->rows->cells;
    double step[3], origin[3];
    for (int c = 0; c < 3; c++) {
        step[c] = 2.0 * writer->rows->box[c] / size[c];
        origin[c] = step[c] / 2 - writer->rows->box[c];
    }
    char *extent = string_format("0 %u 0 %u 0 %u", size[0] - 1, size[1] - 1, size[2] - 1);
    begin_file(out, "ImageData");
    fprintf(out,
            "<ImageData WholeExtent=\"%s\" Origin=\"%.17g %.17g %.17g\" "
            "Spacing=\"%.17g %.17g %.17g\">\n<Piece Extent=\"%s\">\n<PointData>\n",
            extent, origin[0], origin[1], origin[2], step[0], step[1], step[2], extent);
    array_each (array, &writer->arrays) describe_array(out, array);
    fputs("</PointData>\n</Piece>\n</ImageData>\n", out);
    free(extent);
}

static void describe_points(const Writer *writer, const Field *position) {
    FILE *out = writer->out;
    uint32_t count = writer->rows->count;
    begin_file(out, "PolyData");
    fputs("<PolyData>\n", out);
    fprintf(out, "<Piece NumberOfPoints=\"%" PRIu32 "\" NumberOfVerts=\"%" PRIu32 "\">\n", count,
            count);
    fputs("<PointData>\n", out);
    array_each (array, &writer->arrays)
        if (array->field && array->field != position) describe_array(out, array);
    fputs("</PointData>\n<Points>\n", out);
    array_each (array, &writer->arrays)
        if (array->field == position) describe_array(out, array);
    fputs("</Points>\n<Verts>\n", out);
    array_each (array, &writer->arrays)
        if (!array->field) describe_array(out, array);
    fputs("</Verts>\n</Piece>\n</PolyData>\n", out);
}

static inline void gather_words(Word *out, const Word *in, size_t count, size_t words,
                                size_t width) {
    for (size_t i = 0; i < count; i++)
        memcpy(out + i * width, in + i * words, sizeof(Word) * width);
}

static void gather(const Batches *batch, const DataArray *array, Word *out) {
    size_t count = batch->count, words = batch->out->row_size / sizeof(Word);
    if (!array->field) {
        uint32_t first = batch->first + array->first_number;
        for (uint32_t i = 0; i < count; i++) out[i].u = first + i;
        return;
    }
    // A width that the compiler can see takes a move or two in place of a call.
    const Word *in = batch->words + array->field->offset;
    if (array->words == 1)
        gather_words(out, in, count, words, 1);
    else if (array->words == 3)
        gather_words(out, in, count, words, 3);
    else
        gather_words(out, in, count, words, array->words);
}

// Seeking fails only by failing to write what was buffered, which sets the stream's error flag.
static void write_at(const Writer *writer, uint64_t offset, const void *bytes, size_t size) {
    if (fseeko(writer->out, writer->data + (off_t)offset, SEEK_SET) == 0)
        fwrite(bytes, 1, size, writer->out);
}

// Also frees the writer's arrays.
static void write_arrays(Writer *writer) {
    motes_rows_out *rows = writer->rows;
    fputs("<AppendedData encoding=\"raw\">\n_", writer->out);
    writer->data = ftello(writer->out);
    array_each (array, &writer->arrays) {
        uint64_t size = sizeof(Word) * array->words * rows->count;
        write_at(writer, array->offset, &size, sizeof size);
    }
    Word *values = memory_new((size_t)rows->row_size * rows->batch);
    for (Batches batch = {rows}; batches_next(&batch);) {
        array_each (array, &writer->arrays) {
            size_t size = sizeof(Word) * array->words;
            gather(&batch, array, values);
            write_at(writer, array->offset + sizeof(uint64_t) + size * batch.first, values,
                     size * batch.count);
        }
    }
    array_free(&writer->arrays);
    free(values);
    static const char ending[] = "\n</AppendedData>\n</VTKFile>\n";
    write_at(writer, writer->size, ending, strlen(ending));
}

static int write_rows(motes_file *file, motes_rows_out *rows) {
    Writer writer = {.out = file->stream, .rows = rows};
    bridge_layout(rows->fields, rows->field_count, &writer.layout);
    const Field *position = layout_find(&writer.layout, "position");
    if (!rows->cells[0] && (!position || position->type.width != 3))
        return (file->fail)(file, 0, "VTK files need a vec3 position");
    plan_arrays(&writer);
    if (rows->cells[0]) {
        describe_image(&writer);
    } else {
        // These two make each point a cell, or ParaView would show nothing.
        add_array(&writer, (DataArray){{"connectivity"}, SCALAR_UINT, .components = 1});
        add_array(&writer,
                  (DataArray){{"offsets"}, SCALAR_UINT, .components = 1, .first_number = 1});
        describe_points(&writer, position);
    }
    write_arrays(&writer);
    return 1;
}

// XML has no way to write bytes that are not UTF-8, or most control characters.
static bool fits_xml(const char *name) {
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' && !strchr("\t\r\n", *c)) return false;
    char copy[1024], *in = (char *)name, *out = copy;
    iconv_t converter = iconv_open("UTF-8", "UTF-8");
    bool ok = iconv(converter, &in, &(size_t){strlen(name)}, &out, &(size_t){sizeof copy}) == 0;
    iconv_close(converter);
    return ok;
}

// The file through which ParaView opens numbered files as one.
static int write_index(motes_file *file, const motes_series_item *items, uint32_t count) {
    FILE *out = file->stream;
    if (count && !fits_xml(items->name))
        return (file->fail)(
            file, 0,
            "ParaView's index can only hold a name that is printable UTF-8; choose another");
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n",
          out);
    for (const motes_series_item *item = items; item < items + count; item++) {
        fputs("<DataSet", out);
        xml_attribute(out, "timestep", number_double(item->time).text);
        xml_attribute(out, "file", item->name);
        fputs("/>\n", out);
    }
    fputs("</Collection>\n</VTKFile>\n", out);
    return 1;
}

static const motes_format_info image_data = {
    .extensions = ".vti", .description = "VTK's ImageData", .write_cells = write_rows};

MOTES_FORMAT(.extensions = ".vtp", .description = "VTK's PolyData", .more = &image_data,
             .write_points = write_rows, .index_extension = ".pvd", .write_index = write_index);
