// The text dumps of LAMMPS. A frame is a list of items, each under a line that starts with "ITEM:".
// The last is a table of atoms, whose rows csv_read.c reads.
#include "text/csv.h"

#include <math.h>
#include <string.h>
#include <strings.h>

// Takes the line of an item apart. False for any other line.
static bool split_item(CsvRow *row, const char *line) {
    csv_split(row, line, ' ');
    return row->filled >= 2 && string_is(row->cells.items[0], "ITEM:");
}

static bool read_box(Lines *lines, CsvRow *row, double box[4][3], Error *error) {
    size_t width = 0;
    double given[3][4] = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (!lines_next(lines, error) && lines->failed) return false;
        csv_split(row, lines->text.data, ' ');
        if (!axis) width = CLAMP(row->filled, 2, 4);
        for (size_t i = 0; i < width; i++)
            if (row->filled != width || !csv_number(row->cells.items[i], &given[axis][i]))
                return lines_fail(lines, error, "this line of the box needs %zu numbers", width);
        memcpy(box[axis], given[axis], sizeof box[axis]);
        box[3][axis] = given[axis][3];
    }
    // Lines of four numbers give the edges and the corner outright. Shorter ones give the upright
    // box round the true one, and then any tilts.
    if (width == 4) return true;
    double xy = given[0][2], xz = given[1][2], yz = given[2][2];
    double edges[4][3] = {
        {given[0][1] - given[0][0] - fabs(xy) - fabs(xz)},
        {xy, given[1][1] - given[1][0] - fabs(yz)},
        {xz, yz, given[2][1] - given[2][0]},
        {given[0][0] - fmin(xy, 0) - fmin(xz, 0), given[1][0] - fmin(yz, 0), given[2][0]}};
    memcpy(box, edges, sizeof edges);
    return true;
}

// From 1, or 0 if there is none.
static int find_column(const Strings *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (!strcasecmp(names->items[i], name)) return (int)i + 1;
    return 0;
}

// The first kind of coordinates that the dump has becomes x, y and z.
static void name_position(Strings *names, CsvHeader *header) {
    static const char *const kinds[][3] = {
        {"x", "y", "z"}, {"xs", "ys", "zs"}, {"xu", "yu", "zu"}, {"xsu", "ysu", "zsu"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!find_column(names, kinds[i][0]) || !find_column(names, kinds[i][1])) continue;
        for (int axis = 0; axis < 3; axis++) {
            int column = find_column(names, kinds[i][axis]);
            if (column) string_replace(&names->items[column - 1], kinds[0][axis]);
            if (kinds[i][axis][1] == 's') header->scaled[axis] = column;
        }
        return;
    }
}

// A compute, fix or variable, such as c_stress[1], also goes to a field that lacks its prefix.
// LAMMPS numbers their components from 1.
static char *name_column(const PointReader *reader, const Strings *all, const char *name) {
    size_t length = strcspn(name, "[");
    char *stem = string_format("%.*s", (int)length, name);
    const char *member = stem;
    if (length > 2 && name[1] == '_' && !point_reader_wants(reader, stem) &&
        !strings_have(all, name + 2))
        member += 2;
    char *result = NULL;
    if (!point_reader_wants(reader, member))
        result = string_copy(name);
    else if (name[length])
        result = string_format("%s[%lu]", member, strtoul(name + length + 1, NULL, 10) - 1);
    else
        result = string_copy(member);
    free(stem);
    return result;
}

static void name_columns(PointReader *reader, const CsvRow *item, CsvHeader *header) {
    Strings *names = &reader->names;
    for (size_t i = 2; i < item->filled; i++) {
        const char *name = item->cells.items[i];
        if (string_is(name, "element") || string_starts(name, "type")) header->kinds[i - 2] = 'S';
        array_push(names, name_column(reader, &item->cells, name));
    }
    header->columns = names->count;
    name_position(names, header);
    // The ids put the atoms in order. They count from 1, so they are not those of particles.
    header->atom_ids = find_column(names, "id");
    if (header->atom_ids && !point_reader_wants(reader, "id"))
        string_replace(&names->items[header->atom_ids - 1], "atom id");
    int types = find_column(names, "type");
    point_reader_use_aliases(reader, names);
    if (types && types == find_column(names, "species") && !reader->in->columns)
        point_reader_note(reader,
                          "there is no column of elements, so species takes each atom's type");
}

// Starts at the line last read.
static bool read_items(PointReader *reader, CsvRow *row, CsvHeader *header, Error *error) {
    Lines *lines = &reader->lines;
    bool has_box = false;
    do {
        if (!split_item(row, lines->text.data)) continue;
        const char *item = row->cells.items[1];
        if (!strcasecmp(item, "BOX")) {
            if (!read_box(lines, row, header->box, error)) return false;
            has_box = true;
        } else if (strcasestr(lines->text.data, "NUMBER OF ATOMS")) {
            header->has_count =
                lines_next(lines, error) && csv_count(lines->text.data, &header->count);
            if (!header->has_count)
                return lines_fail(lines, error, "this is not a number of atoms");
        } else if (!strcasecmp(item, "ATOMS")) {
            name_columns(reader, row, header);
            header->line = lines->place.number;
            header->data = lines->place;
            if (!header->columns)
                return lines_fail(lines, error,
                                  "this line names no columns; add such as 'id type xs ys zs'");
            if (header->has_count && (has_box || !header->scaled[0])) return true;
            return lines_fail(lines, error, "the atoms need 'ITEM: %s' above them",
                              header->has_count ? "BOX BOUNDS" : "NUMBER OF ATOMS");
        }
    } while (lines_next(lines, error));
    if (lines->failed) return false;
    return fail(
        error,
        "it has no 'ITEM: ATOMS', so it is cut short, or is a dump of other things than atoms");
}

bool lammps_read_header(PointReader *reader, CsvHeader *header, Error *error) {
    Lines *lines = &reader->lines;
    bool ok = false;
    // The search for a table meets any problem again.
    do ok = lines_next_filled(lines, &(Error){0});
    while (ok && csv_comment(lines->text.data));
    CsvRow row = {0};
    header->has_atoms = ok && split_item(&row, lines->text.data);
    if (header->has_atoms) header->delimiter = ' ';
    ok = !header->has_atoms || read_items(reader, &row, header, error);
    csv_row_free(&row);
    lines->place = (LinePlace){0};
    return ok;
}

void lammps_unscale(const CsvHeader *header, CsvRow *row, int column, double *value) {
    for (int axis = 0; axis < 3; axis++) {
        if (header->scaled[axis] != column + 1) continue;
        *value = header->box[3][axis];
        for (int edge = 0; edge < 3; edge++) {
            double fraction = 0;
            if (header->scaled[edge])
                csv_number(row->cells.items[header->scaled[edge] - 1], &fraction);
            if (header->box[edge][axis] != 0) *value += fraction * header->box[edge][axis];
        }
    }
}
