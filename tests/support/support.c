#include "support.h"

#include <ftw.h>
#include <glob.h>
#include <math.h>
#include <unistd.h>

int scratch_enter(void **state) {
    const char *parent = getenv("TMPDIR");
    *state = path_join(parent ? parent : "/tmp", "motes-test-XXXXXX");
    return mkdtemp(*state) ? chdir(*state) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int scratch_leave(void **state) {
    int result = nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

// Tests write thousands of these. Syncing one, or overwriting one, would wait for the disk.
void put_bytes(const char *path, const void *bytes, size_t size) {
    remove(path);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    if (size) assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void put_file(const char *path, const char *text) {
    put_bytes(path, text, strlen(text));
}

Text get_file(const char *path) {
    Error error = {0};
    Text text = {0};
    file_read(path, 1 << 26, &text, &error);
    assert_no_error(&error);
    return text;
}

void assert_file_holds(const char *path, const char *text) {
    Text held = get_file(path);
    assert_string_equal(held.data, text);
    text_free(&held);
    glob_t found;
    assert_int_equal(glob(".motes-*", 0, NULL, &found), GLOB_NOMATCH);
}

void assert_error(Error *error, const char *words) {
    assert_int_not_equal(error->kind, ERROR_IN_PLUGIN); // A format that has crashed.
    Text text = {0};
    error->count = MIN(error->count, 1);
    error_describe(error, &text);
    if (!strstr(text_string(&text), words)) assert_string_equal(text_string(&text), words);
    text_free(&text);
    error->count = 0;
}

void assert_no_error(const Error *error) {
    Text text = {0};
    error_describe(error, &text);
    assert_string_equal(text_string(&text), "");
}

// The high half of Knuth's 64-bit linear congruential generator.
uint32_t random_next(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 32);
}

Layout layout_of(const char *declarations) {
    Layout layout = {0};
    char *copy = string_copy(declarations);
    for (char *rest = copy; rest;) {
        Type type;
        assert_true(type_parse(strsep(&rest, " "), &type));
        assert_non_null(layout_add(&layout, strsep(&rest, " "), type));
    }
    free(copy);
    return layout;
}

Layout random_layout(uint64_t *seed) {
    static const char *const types[] = {"float", "int", "uint", "vec2", "vec3", "vec4"};
    static const char *const names[] = {
        "velocity", "color",      "mass", "Mass", "MASS", "mass_x", "x",
        "X",        "vx",         "id",   "red",  "r",    "g",      "b",
        "color_x",  "position_x", "p_x",  "_",    "x_",   "_mass",  "mass_0"};
    Layout layout = {0};
    uint32_t count = 1 + random_next(seed) % 12, position = random_next(seed) % count;
    for (uint32_t i = 0; i < count; i++) {
        Type type;
        type_parse(i == position ? "vec3" : types[random_next(seed) % COUNT_OF(types)], &type);
        layout_add(&layout, i == position ? "position" : names[random_next(seed) % COUNT_OF(names)],
                   type);
    }
    return layout;
}

static bool read_memory(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    (void)error;
    size_t words = rows->layout.words;
    memcpy(out, (Word *)rows->context + first * words, count * words * sizeof(Word));
    return true;
}

Rows random_rows(const Layout *layout, uint32_t count, uint64_t *seed) {
    // Both zeros, both infinities, and the least and greatest floats.
    static const uint32_t edges[] = {0, 0x80000000, 0x7F800000, 0xFF800000, 1, 0x7F7FFFFF};
    size_t total = (size_t)count * layout->words;
    Word *words = memory_new(total * sizeof(Word));
    for (size_t i = 0; i < total; i++) {
        uint32_t pick = random_next(seed) % 32;
        words[i].u = pick < COUNT_OF(edges) ? edges[pick] : random_next(seed);
        if (isnan(words[i].f)) words[i].f = NAN; // Text keeps no payload.
    }
    return (Rows){.layout = *layout, .count = count, .read = read_memory, .context = words};
}

Word *read_all(Rows *rows, Error *error) {
    size_t words = rows->layout.words;
    Word *all = memory_new(rows->count * words * sizeof(Word));
    for (uint32_t first = 0, count = 0; first < rows->count; first += count) {
        count = MIN(2 * count + 1, rows->count - first);
        if (rows->read(rows, first, count, all + first * words, error)) continue;
        free(all);
        return NULL;
    }
    return all;
}

static void describe_row(const Layout *layout, const Word *row, Text *out) {
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++) {
        for (uint32_t c = 0; c < field->type.width; c++) {
            if (field->offset + c) text_add(out, " ");
            if (field->absent >> c & 1)
                text_add(out, "-");
            else
                text_format(out, "%.4g", word_value(row[field->offset + c], field->type.scalar));
        }
    }
}

static void describe_points(const char *path, const char *declarations, Text *out, Error *error) {
    Layout wanted = layout_of(declarations);
    PointFile *file = points_open(path, &wanted, (PointOptions){0}, error);
    Word *words = file ? read_all(&file->rows, error) : NULL;
    if (words) {
        for (size_t i = 0; i < file->rows.count; i++) {
            if (i) text_add(out, "|");
            describe_row(&file->rows.layout, words + i * file->rows.layout.words, out);
        }
        array_each (name, &file->unused) text_format(out, " unused:%s", *name);
        if (file->notes.count) text_add(out, " noted");
    }
    free(words);
    points_close(file);
}

void assert_points(const char *path, const char *declarations, const char *expected) {
    Error error = {0};
    Text text = {0};
    describe_points(path, declarations, &text, &error);
    assert_no_error(&error);
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
}

void assert_points_refused(const char *path, const char *declarations, const char *words) {
    Error error = {0};
    Text text = {0};
    describe_points(path, declarations, &text, &error);
    assert_string_equal(text_string(&text), "");
    assert_error(&error, words);
}
