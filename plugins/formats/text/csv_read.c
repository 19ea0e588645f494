// A text table is read twice. This is the first time, which counts the rows and learns what only
// the whole file can tell: decimal commas, the scale of colours, and ids. csv_rows.c reads the
// values.
#include "lib/number.h"
#include "lib/path.h"
#include "text/csv.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { BOOKMARK_ROWS = 256 };

// A cell to quote in a message.
typedef struct {
    int line;
    char text[48];
} Example;

// What the first reading learns about the file.
typedef struct {
    Example point, comma;  // The first numbers with each.
    bool comma_is_decimal; // Some comma cannot be one that groups thousands.
    int id_column;         // Or -1.
    double first_id;
    bool ids_count_up;
    uint64_t gaps;
    int first_gap_line;
    bool ends_in_bytes; // Every row ends in three whole numbers up to 255, as colours do.
    bool passes_one;    // Some of those are above 1.
} Findings;

static void keep_first_example(Example *example, const Lines *lines, const char *cell) {
    if (example->line) return;
    example->line = lines->place.number;
    string_put(example->text, sizeof example->text, cell);
}

static bool may_group_thousands(const char *cell) {
    static const char digits[] = "0123456789";
    if (*cell == '-' || *cell == '+') cell++;
    size_t before = strspn(cell, digits);
    return before >= 1 && before <= 3 && *cell != '0' && cell[before] == ',' &&
           strspn(cell + before + 1, digits) == 3 && !cell[before + 4];
}

static bool scan_cell(PointReader *reader, ValueSource *source, Findings *findings, Error *error) {
    Csv *csv = reader->state;
    char *cell = csv->row.cells.items[source->column];
    if (csv->header.kinds[source->column] == 'S') csv->has_labels |= !element_is_symbol(cell);
    if (csv_lacks_value(csv, source)) {
        if (!findings->gaps) findings->first_gap_line = reader->lines.place.number;
        if (!source->half) findings->gaps++;
        if (!source->is_required) return true;
        return csv_fail_cell(reader, &reader->lines, csv, source, error);
    }
    bool has_comma = csv->row.may_have_commas && strchr(cell, ',');
    double value = 0;
    if (has_comma || value_scale_is_unknown(source)) {
        if (!csv_number(cell, &value))
            return csv_fail_cell(reader, &reader->lines, csv, source, error);
        value_note_range(source, value);
    }
    if (has_comma) {
        keep_first_example(&findings->comma, &reader->lines, cell);
        findings->comma_is_decimal |= !may_group_thousands(cell);
    } else if (!findings->point.line && strchr(cell, '.')) {
        keep_first_example(&findings->point, &reader->lines, cell);
    }
    return true;
}

static void scan_id(const Csv *csv, uint32_t row, Findings *findings) {
    double id = 0;
    if (!findings->ids_count_up) return;
    bool is_number = csv_number(csv->row.cells.items[findings->id_column], &id);
    if (row == 0) findings->first_id = id;
    findings->ids_count_up = is_number && id == findings->first_id + row;
}

static void scan_end_of_row(const Csv *csv, Findings *findings) {
    for (size_t i = csv->header.columns - 3; findings->ends_in_bytes && i < csv->header.columns;
         i++) {
        double value = 0;
        findings->ends_in_bytes = csv_number(csv->row.cells.items[i], &value) && value >= 0 &&
                                  value <= UINT8_MAX && value == floor(value);
        findings->passes_one |= value > 1;
    }
}

// A spreadsheet's closing row of sums would pass for one more particle.
static bool check_label(const Lines *lines, const Csv *csv, Error *error) {
    static const char *const summaries[] = {"total", "totals",  "grand total",
                                            "sum",   "average", "mean"};
    const char *label = csv->row.cells.items[0];
    for (size_t i = 0; *label >= 'A' && i < COUNT_OF(summaries); i++)
        if (!strcasecmp(label, summaries[i]))
            return lines_fail(
                lines, error,
                "the row '%s' looks like a summary, not a particle; remove or rename it", label);
    return true;
}

static bool scan_rows(PointReader *reader, int id_column, Findings *findings, Error *error) {
    Csv *csv = reader->state;
    Lines *lines = &reader->lines;
    ColumnMap *map = &reader->map;
    *findings = (Findings){.id_column = id_column, .ids_count_up = id_column >= 0};
    findings->ends_in_bytes = !reader->names.count && csv->header.columns >= 6;
    uint32_t count = 0;
    csv->bookmarks.count = 0;
    csv->spacing = csv->is_matrix ? (uint32_t)csv->header.columns : BOOKMARK_ROWS;
    if (csv->header.atom_ids) csv->spacing = 1;
    for (csv_go_to_rows(lines, csv);; count++) {
        Bookmark mark = {lines->place, csv->rows_left};
        if (!csv_next_row(lines, csv, error)) break;
        if (csv->header.atom_ids &&
            !number_parse(csv->row.cells.items[csv->header.atom_ids - 1], &mark.atom_id))
            return lines_fail(lines, error, "this atom's id is not a number");
        if (count % csv->spacing == 0) array_push(&csv->bookmarks, mark);
        if (count == UINT32_MAX) return lines_fail(lines, error, "there are too many rows");
        if (!check_label(lines, csv, error)) return false;
        scan_id(csv, count, findings);
        scan_end_of_row(csv, findings);
        for (ValueSource *source = map->sources; source < map->sources + map->layout.words;
             source++)
            if (source->column >= 0 && !scan_cell(reader, source, findings, error)) return false;
    }
    reader->count = count;
    if (lines->failed) return false;
    if (count || reader->in->is_update) return true;
    return fail(error, "it holds no points, only a header");
}

static bool check_commas(const char *path, const Findings *findings, Error *error) {
    const Example *comma = &findings->comma, *point = &findings->point;
    if (comma->line && point->line)
        return fail_at(error, path, comma->line,
                       "'%s' has a comma, but '%s' on line %d has a point; use one decimal mark, "
                       "and no thousands separator",
                       comma->text, point->text, point->line);
    if (comma->line && !findings->comma_is_decimal)
        return fail_at(error, path, comma->line,
                       "'%s' is ambiguous: a decimal comma, or a thousands separator; use a "
                       "decimal point, and no thousands separator",
                       comma->text);
    return true;
}

// With no header, columns are taken as motes writes them if their number fits. Otherwise they are
// x, y and z, with a colour at the end if they are laid out as scanners do it.
static bool assume_names(PointReader *reader, Error *error) {
    static const char *const colors[] = {"red", "green", "blue"};
    const Csv *csv = reader->state;
    const char *path = reader->lines.path;
    if (reader->in->cells[0]) return grid_assume_names(reader, error);
    if (reader->in->is_update) return fail(error, "it needs a header that names fields");
    size_t count = csv->header.columns;
    Column columns[LAYOUT_MAX_WORDS];
    size_t all = columns_name_table(&reader->wanted, false, columns);
    Findings findings;
    if (!scan_rows(reader, 0, &findings, error)) return false;
    bool is_pts = path_has_extension(path, ".pts"),
         is_scan = is_pts || path_has_extension(path, ".xyz");
    bool has_id = count > 3 && findings.ids_count_up && !is_pts &&
                  (findings.first_id == 0 || findings.first_id == 1) &&
                  (reader->count > 1 || count == all + 1);
    bool has_colors = findings.ends_in_bytes && findings.passes_one;
    if (has_id && (count == all || (is_scan && count == 6 && has_colors)))
        return fail_at(error, path, csv->header.data.number + 1,
                       "with no header, the first column could be an id or x; " COLUMNS_OFFER);
    if (csv->header.numbered_line && reader->count > 1)
        return fail_at(error, path, csv->header.numbered_line,
                       "this line could be a point, or a header that numbers the columns; put a "
                       "header above it, or to skip it " COLUMNS_OFFER);
    if (has_id) count--;
    size_t known = count == all && !is_scan ? all : MIN(3, all);
    has_colors &= count == 6 || (count == 7 && is_pts);
    if (known > 3) has_colors &= string_is(columns[3].name, "color_x");

    Text note = {0};
    text_add(&note, "there is no header, so the columns are read as ");
    if (has_id) strings_add(&reader->names, "id");
    for (size_t i = 0; i < count; i++)
        strings_add(&reader->names, has_colors && i >= count - 3 ? colors[i + 3 - count]
                                    : i < known                  ? columns[i].name
                                                                 : "");
    array_each (name, &reader->names)
        text_format(&note, "%s%s", name == reader->names.items ? "" : ",", **name ? *name : "-");
    if (reader->names.count > 3) text_add(&note, "; --columns names them otherwise");
    point_reader_note(reader, "%s", note.data);
    text_free(&note);
    return true;
}

static bool make_room_for_gaps(PointReader *reader, const Findings *findings, Error *error) {
    point_reader_note(reader, "%ju empty cell%s, from line %d on, take%s what %s",
                      (uintmax_t)findings->gaps, findings->gaps == 1 ? "" : "s",
                      findings->first_gap_line, findings->gaps == 1 ? "s" : "",
                      reader->in->is_update ? "was there" : "spawn gives");
    for (uint32_t i = 0, count = DIVIDE_UP(reader->map.layout.words, 32); i < count; i++) {
        char name[NAME_SIZE] = MOTES_FIELD_GAPS;
        if (i) snprintf(name, sizeof name, MOTES_FIELD_GAPS "_%u", i);
        if (!columns_add_uint(&reader->map, name, -1, error)) return false;
    }
    return true;
}

// Says which lines, other than titles and comments, are not read.
static void note_skipped_lines(PointReader *reader) {
    const CsvHeader *header = &((Csv *)reader->state)->header;
    if (header->numbered_line && reader->in->columns)
        point_reader_note(reader, "line %d numbers the columns, so it is taken as a header",
                          header->numbered_line);
    if (header->has_atoms && lines_next_filled(&reader->lines, &(Error){0}))
        point_reader_note(reader, "only the first frame is read; more follows on line %d",
                          reader->lines.place.number);
}

static int compare_atoms(const void *first, const void *second) {
    const Bookmark *a = first, *b = second;
    if (a->atom_id != b->atom_id) return a->atom_id < b->atom_id ? -1 : 1;
    return a->place.number - b->place.number;
}

static int find_id_column(const PointReader *reader) {
    for (size_t i = 0; i < reader->names.count; i++)
        if (!reader->map.used[i] && !strcasecmp(reader->names.items[i], "id")) return (int)i;
    return -1;
}

bool csv_start(PointReader *reader, Error *error) {
    Csv *csv = reader->state = memory_new(sizeof *csv);
    reader->free_state = csv_free;
    reader->read = csv_read_rows;
    Lines *lines = &reader->lines;
    if (!csv_read_header(reader, &csv->header, error) ||
        (!reader->names.count && !assume_names(reader, error)) ||
        !point_reader_match(reader, csv->is_matrix ? 1 : csv->header.columns, csv->header.line,
                            error))
        return false;
    if (csv->header.atom_ids) reader->map.used[csv->header.atom_ids - 1] = true;

    int id_column = find_id_column(reader);
    csv->first_column_unused = !reader->map.used[0] && id_column != 0;
    if (reader->in->cells[0] && !grid_find_indices(reader, error)) return false;
    Findings findings;
    if (!scan_rows(reader, id_column, &findings, error) ||
        !check_commas(lines->path, &findings, error) ||
        (findings.gaps && !make_room_for_gaps(reader, &findings, error)))
        return false;
    note_skipped_lines(reader);
    if (csv->header.atom_ids && reader->count)
        qsort(csv->bookmarks.items, reader->count, sizeof(Bookmark), compare_atoms);
    values_choose_scales(reader->map.sources, reader->map.layout.words, reader->file);
    if (findings.ids_count_up && findings.first_id == 0)
        reader->map.used[findings.id_column] = true;
    else if (findings.id_column >= 0)
        point_reader_note(reader,
                          "its ids do not count up from 0, so particles are numbered in row order");
    // motes writes an element for every particle, so one that no field takes is no surprise.
    reader->map.used[0] |= csv->header.kinds[0] == 'S';
    return true;
}
