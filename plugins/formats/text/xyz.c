// The XYZ files of molecular dynamics: a count, a line of comment, and a row for each atom that
// starts with its element. In "extended XYZ" the comment names the columns. csv_read.c reads rows.
#include "lib/path.h"
#include "text/csv.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Two characters for each atomic number. X stands for no element.
static const char symbols[] =
    "X H HeLiBeB C N O F NeNaMgAlSiP S ClArK CaScTiV CrMnFeCoNiCuZnGaGeAsSeBrKrRbSrY ZrNbMoTcRuRh"
    "PdAgCdInSnSbTeI XeCsBaLaCePrNdPmSmEuGdTbDyHoErTmYbLuHfTaW ReOsIrPtAuHgTlPbBiPoAtRnFrRaAcThPa"
    "U NpPuAmCmBkCfEsFmMdNoLrRfDbSgBhHsMtDsRgCnNhFlMcLvTsOg";
enum { ELEMENTS = sizeof symbols / 2 };

bool xyz_atomic_number(const char *symbol, double *number) {
    if (!*symbol || strlen(symbol) > 2) return false;
    char padded[] = {symbol[0], (char)(symbol[1] ? symbol[1] : ' ')};
    for (size_t i = 0; i < ELEMENTS; i++) {
        *number = (double)i;
        if (!strncasecmp(symbols + 2 * i, padded, 2)) return true;
    }
    return false;
}

// From such as `species:S:1:pos:R:3`: a name, a type and a width for each property.
static void name_properties(const char *list, Strings *names) {
    if (*list == '"') list++;
    char *copy = string_format("%.*s", (int)strcspn(list, " \t\""), list), *rest = copy;
    for (const char *name; (name = strsep(&rest, ":")) && strsep(&rest, ":") && rest;) {
        long width = strtol(strsep(&rest, ":"), NULL, 10);
        if (string_is(name, "velo") || string_is(name, "velocities")) name = "velocity";
        if (string_is(name, "masses")) name = "mass";
        for (long c = 0; c < width && names->count <= COLUMN_LIMIT; c++)
            array_push(names, width > 1 ? string_format("%s_%ld", name, c) : string_copy(name));
    }
    free(copy);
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
    return isalpha((unsigned char)*cells[0]) || csv_count(cells[0], &(uint64_t){0});
}

// LAMMPS numbers its kinds of atom, and says what they are in the comment.
static bool could_be_x(const CsvRow *first, const char *comment) {
    return !isalpha((unsigned char)*first->cells.items[0]) && !strcasestr(comment, "atom");
}

bool xyz_read_header(Lines *lines, CsvHeader *header, Strings *names) {
    static const char key[] = "Properties=";
    CsvHeader atoms = {.delimiter = ' ', .line = 2, .has_count = true, .has_atoms = true};
    LinePlace start = lines->place;
    Error ignored = {0}; // The search for a table's header meets the same problem.
    CsvRow row = {0};
    bool ok = lines_next(lines, &ignored) && csv_count(lines->text.data, &atoms.count) &&
              lines_next(lines, &ignored);
    char *comment = string_copy(text_string(&lines->text));
    const char *properties = strcasestr(comment, key);
    atoms.data = lines->place;
    if (ok && properties) {
        name_properties(properties + strlen(key), names);
    } else if (ok && lines_next(lines, &ignored) &&
               is_first_atom(&row, lines->text.data, comment) &&
               (!could_be_x(&row, comment) || path_has_extension(lines->path, ".xyz"))) {
        atoms.element_could_be_x = could_be_x(&row, comment);
        name_properties("species:S:1:pos:R:3", names);
        while (names->count < row.filled) strings_add(names, "");
    }
    atoms.columns = names->count;
    if (atoms.columns) *header = atoms;
    lines_seek(lines, start);
    csv_row_free(&row);
    free(comment);
    return atoms.columns;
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
            if (number >= 0 && number < ELEMENTS)
                fprintf(out, "%.2s", symbols + 2 * (size_t)number);
            else
                fprintf(out, "%.0f", number);
            csv_write_values(out, ' ', row, columns, count);
        }
    }
    return 1;
}
