// The XYZ files of molecular dynamics: a count, a line of comment, and a row for each atom that
// starts with its element. In "extended XYZ" the comment names the columns. csv_read.c reads rows.
#include "lib/path.h"
#include "text/csv.h"

#include <ctype.h>
#include <string.h>

// From such as `species:S:1:pos:R:3`: a name, a type and a width for each property.
static void name_properties(const char *list, Strings *names, char *kinds) {
    list += strspn(list, " \"'");
    char *copy = string_before(list, " \t\"'"), *rest = copy;
    for (const char *name, *type;
         (name = strsep(&rest, ":")) && (type = strsep(&rest, ":")) && rest;) {
        long width = strtol(strsep(&rest, ":"), NULL, 10);
        for (long c = 0; c < width && names->count <= COLUMN_LIMIT; c++) {
            if (names->count < COLUMN_LIMIT)
                kinds[names->count] = (char)toupper((unsigned char)*type);
            array_push(names, width > 1 ? string_format("%s_%ld", name, c) : string_copy(name));
        }
    }
    free(copy);
}

// The value of the comment's key `Properties`, or null.
static const char *find_properties(const char *comment) {
    static const char key[] = "Properties";
    for (const char *at = comment; (at = strcasestr(at, key)); at++) {
        const char *after = at + strlen(key) + strspn(at + strlen(key), " ");
        if (*after == '=' && (at == comment || !is_word_letter(at[-1]))) return after + 1;
    }
    return NULL;
}

// Such as O, OW or 13C.
static bool is_label(const char *cell) {
    return isalpha((unsigned char)cell[strspn(cell, "0123456789")]) &&
           !value_parse(cell, &(double){0});
}

// A table of points may have a count too. Its second line is then a row, or names its columns.
static bool is_first_atom(CsvRow *row, const char *line, const char *comment) {
    csv_split(row, comment, ' ');
    Strings above = {.items = row->cells.items, .count = MIN(row->filled, COLUMN_LIMIT)};
    bool is_table = columns_have_position(&above) || csv_count_numbers(row) == row->filled;
    csv_split(row, line, ' ');
    if (row->filled < 4 || (is_table && above.count == row->filled)) return false;
    char **cells = row->cells.items;
    double value = 0;
    for (int i = 1; i < 4; i++)
        if (!value_parse(cells[i], &value)) return false;
    return is_label(cells[0]) || csv_count(cells[0], &(uint64_t){0});
}

bool xyz_read_header(PointReader *reader, CsvHeader *header, Error *error) {
    Lines *lines = &reader->lines;
    Strings *names = &reader->names;
    CsvHeader atoms = {.delimiter = ' ', .line = 2, .has_count = true, .has_atoms = true};
    Error ignored = {0}; // The search for a table's header meets the same problem.
    CsvRow row = {0};
    bool ok = lines_next(lines, &ignored) && csv_count(lines->text.data, &atoms.count) &&
              lines_next(lines, &ignored);
    char *comment = string_copy(text_string(&lines->text));
    const char *properties = find_properties(comment);
    atoms.data = lines->place;
    bool could_be_x = false;
    if (ok && properties) {
        name_properties(properties, names, atoms.kinds);
    } else if (ok && lines_next(lines, &ignored) &&
               is_first_atom(&row, lines->text.data, comment)) {
        // LAMMPS numbers its kinds of atom, and says what they are in the comment.
        could_be_x = !is_label(row.cells.items[0]) && !strcasestr(comment, "atom");
        if (!could_be_x || path_has_extension(lines->path, ".xyz") ||
            path_has_extension(lines->path, ".extxyz"))
            name_properties("species:S:1:pos:R:3", names, atoms.kinds);
        while (names->count && names->count < row.filled) strings_add(names, "");
    }
    // ASE may give atomic numbers as Z, in place of symbols.
    for (size_t i = 0; i < MIN(names->count, COLUMN_LIMIT); i++)
        if (atoms.kinds[i] == 'I' && string_is(names->items[i], "Z") &&
            !strings_have(names, "species") && point_reader_wants(reader, "species") &&
            !point_reader_wants(reader, "Z"))
            string_replace(&names->items[i], "species");
    point_reader_use_aliases(reader, names);
    atoms.columns = names->count;
    if (atoms.columns) *header = atoms;
    lines->place = (LinePlace){0};
    csv_row_free(&row);
    free(comment);
    if (!atoms.columns || !could_be_x || reader->in->columns) return true;
    return fail_at(error, lines->path, atoms.line + 1,
                   "the first column could be x, or the number of an element; name the columns "
                   "with --columns x,y,z or --columns species,x,y,z");
}

// Fills `columns` in the order of the properties, and returns how many there are.
static uint32_t write_properties(FILE *out, const Layout *layout, const Field *species,
                                 Column *columns) {
    uint32_t count = columns_name(layout, (const char *[]){"species", "pos", NULL}, columns);
    fputs("Properties=species:S:1", out);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count;) {
        const Field *field = layout->fields;
        while (field->offset != columns[i].word) field++;
        uint32_t width = field->type.width;
        char type =
            field->type.scalar == SCALAR_FLOAT || field->type.scalar == SCALAR_DOUBLE ? 'R' : 'I';
        // A vector is one property, unless it belongs to something larger or its name clashes.
        bool whole = width > 1 && !strchr(field->name, '[') && !strchr(columns[i].name, '.');
        if (whole) fprintf(out, ":%s:%c:%u", i ? field->name : "pos", type, width);
        for (uint32_t end = i + width; i < end; i++) {
            if (field == species) continue;
            if (!whole) fprintf(out, ":%s:%c:1", columns[i].name, type);
            columns[kept++] = columns[i];
        }
    }
    fputc('\n', out);
    return kept;
}

int xyz_write(motes_file *file, motes_rows_out *rows) {
    FILE *out = file->stream;
    Layout fields, *layout = &fields;
    bridge_layout(rows->fields, rows->field_count, layout);
    const Field *species = layout_find(layout, "species");
    if (species && (species->type.width > 1 ||
                    (species->type.scalar != SCALAR_INT && species->type.scalar != SCALAR_UINT)))
        species = NULL;
    fprintf(out, "%u\n", rows->count);
    Column columns[LAYOUT_MAX_WORDS];
    uint32_t count = write_properties(out, layout, species, columns);
    Batches batch = {rows};
    while (batches_next(&batch)) {
        for (uint32_t i = 0; i < batch.count; i++) {
            const Word *row = batch.words + (size_t)i * layout->words;
            double number = species ? field_value(species, row, 0) : 0;
            if (element_symbol(number))
                fprintf(out, "%.2s", element_symbol(number));
            else
                fprintf(out, "%.0f", number);
            csv_write_values(out, ' ', row, columns, count);
        }
    }
    return 1;
}
