#include "support.h"

#define FIELDS "vec3 position vec4 color"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define ONE_VERTEX "ply\nformat ascii 1.0\nelement vertex 1\n" XYZ
#define RGB(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"

typedef struct {
    const char *file, *expected;
} Case;

static const struct {
    const char *name;
    size_t size;
    char kind; // Signed, unsigned or floating.
} types[] = {
    {"char", 1, 's'},    {"uchar", 1, 'u'},  {"int16", 2, 's'}, {"ushort", 2, 'u'},
    {"int", 4, 's'},     {"uint32", 4, 'u'}, {"int64", 8, 's'}, {"uint64", 8, 'u'},
    {"float32", 4, 'f'}, {"double", 8, 'f'},
};
static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};

static void add_row(Text *file, size_t format, size_t type, const int *values, size_t count) {
    size_t size = types[type].size;
    for (size_t i = 0; i < count; i++) {
        union {
            int64_t i;
            float f;
            double d;
            char bytes[8];
        } value = {.i = values[i]};
        if (types[type].kind == 'f' && size == 4) value.f = (float)values[i];
        if (types[type].kind == 'f' && size == 8) value.d = values[i];
        if (format == 0) text_format(file, "%d%s", values[i], i + 1 < count ? " " : "\n");
        for (size_t b = 0; format && b < size; b++)
            text_add_bytes(file, &value.bytes[format == 1 ? b : size - 1 - b], 1);
    }
}

static void every_type_loads_in_every_format(void **state) {
    (void)state;
    for (size_t format = 0; format < COUNT_OF(formats); format++) {
        for (size_t type = 0; type < COUNT_OF(types); type++) {
            const char *name = types[type].name;
            int odd = types[type].kind == 'u' ? 200 : -100;
            Text file = {0};
            text_format(&file,
                        "ply\nformat %s 1.0\nelement face 1\nproperty list %s %s corners\n"
                        "element nothing 99999999999\nelement vertex 2\nproperty %s Z\n"
                        "property list %s %s x\nproperty %s y\nproperty %s x\n"
                        "element edge 1\nproperty %s a\nend_header\n",
                        formats[format], name, name, name, name, name, name, name, name);
            add_row(&file, format, type, (int[]){2, 7, 7}, 3);
            add_row(&file, format, type, (int[]){3, 1, 7, 2, 1}, 5);
            add_row(&file, format, type, (int[]){odd, 0, 5, 4}, 4);
            add_row(&file, format, type, (int[]){7}, 1);
            put_bytes("a.ply", file.data, file.length);
            assert_points("a.ply", FIELDS,
                          odd > 0 ? "1 2 3|4 5 200 unused:list x" : "1 2 3|4 5 -100 unused:list x");
            text_free(&file);
        }
    }
}

static void data_may_start_with_a_line_feed(void **state) {
    (void)state;
    static const char *const endings[] = {"\n", "\r", "\r\n"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *end = endings[i];
        char *file = string_format("ply%sformat binary_little_endian 1.0%selement vertex 1%s"
                                   "property uchar x%sproperty uchar y%sproperty uchar z%s"
                                   "end_header%s\n\r\1",
                                   end, end, end, end, end, end, end);
        put_file("a.ply", file);
        assert_points("a.ply", FIELDS, "10 13 1");
        free(file);
    }
}

static void unofficial_headers_load(void **state) {
    (void)state;
    put_file("a.ply", "ply\nMade by a scanner\nformat binary_big_endian 1.0\nelement vertex 1\n"
                      "property half x\nproperty unsigned char y\nproperty int16_t z\nend_header\n"
                      "\xC1\x01\xC8\xFF\xFE");
    assert_points("a.ply", FIELDS, "-2.502 200 -2");
}

static void colours_become_linear(void **state) {
    (void)state;
    static const Case cases[] = {
        {ONE_VERTEX RGB("uchar") "property uchar alpha\nend_header\n1 2 3 255 128 0 51\n",
         "1 2 3 1 0.2159 0 0.2"},
        {ONE_VERTEX RGB("uchar") "end_header\n1 2 3 1 0 0\n", "1 2 3 0.0003035 0 0 -"},
        {ONE_VERTEX RGB("ushort") "end_header\n1 2 3 65535 32896 0\n", "1 2 3 1 0.2159 0 -"},
        {ONE_VERTEX RGB("float") "end_header\n1 2 3 1 0.5 0\n", "1 2 3 1 0.5 0 -"},
        {ONE_VERTEX RGB("float") "end_header\n1 2 3 255 128 0\n", "1 2 3 1 0.2159 0 -"},
        {ONE_VERTEX "property uchar diffuse_red\nproperty uchar diffuse_green\n"
                    "property uchar diffuse_blue\nend_header\n1 2 3 255 0 0\n",
         "1 2 3 1 0 0 -"},
        {ONE_VERTEX "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"
                    "property float opacity\nend_header\n1 2 3 0 1.7724539 -9 0\n",
         "1 2 3 0.214 1 0 0.5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("a.ply", cases[i].file);
        assert_points("a.ply", FIELDS, cases[i].expected);
    }
}

static void byte_colours_are_saved_as_they_were_loaded(void **state) {
    (void)state;
    Text file = {0};
    text_add(&file, "ply\nformat binary_big_endian 1.0\nelement vertex 256\n" XYZ RGB(
                        "uchar") "end_header\n");
    for (int i = 0; i < 256; i++) text_add_bytes(&file, (char[15]){[13] = (char)i}, 15);
    put_bytes("a.ply", file.data, file.length);
    text_free(&file);
    Error error = {0};
    Layout layout = layout_of("vec3 position vec3 color");
    PointFile *points = points_open("a.ply", &layout, (PointOptions){0}, &error);
    assert_true(points && points_save("b.ply", &points->rows, &error));
    points_close(points);
    file = get_file("b.ply");
    const char *rows = strstr(file.data, "blue\nend_header\n") + strlen("blue\nend_header\n");
    for (size_t i = 0; i < 256; i++) assert_int_equal((uint8_t)rows[27 * i + 25], i);
    text_free(&file);
}

static void broken_files_are_refused(void **state) {
    (void)state;
    static const Case cases[] = {
        {"", "not a PLY file"},
        {"solid cube\n", "not a PLY file"},
        {ONE_VERTEX, "no end_header"},
        {ONE_VERTEX "1 2 3\n", ":7: error: '1' does not belong"},
        {"ply\nformat morse 1.0\n", ":2: error: 'morse' is not a PLY format"},
        {"ply\nelement vertex 1\nend_header\n", "no format line"},
        {"ply\nformat ascii 1.0\nend_header\n", "no vertex element"},
        {"ply\nproperty float x\n", "belongs to no element"},
        {"ply\nelement vertex -1\n", "'-1' is not a count"},
        {ONE_VERTEX "property quad w\n", "'quad' is not a PLY type"},
        {ONE_VERTEX "proprety float w\n", "is it misspelt"},
        {ONE_VERTEX "elemnt face 3\n", "is it misspelt"},
        {"ply\nformat binary_big_endian 1.0\nelement vertex 1\nproperty long x\n", "4 bytes or 8"},
        {"ply\nformat ascii 1.0\nelement vertex 1\nproperty uint packed_position\n",
         "compressed Gaussian splat"},
        {ONE_VERTEX "property float x\nend_header\n1 2 3 4\n", "have the same name"},
        {"ply\nformat ascii 1.0\nelement vertex 0\n" XYZ "end_header\n", "no points"},
        {"ply\nformat ascii 1.0\nelement vertex 1\nproperty float a\nend_header\n1\n",
         "no position"},
        {"ply\nformat binary_big_endian 1.0\nelement vertex 4000000000\n" XYZ "end_header\nabc",
         "claims 4000000000 vertices"},
        {"ply\nformat binary_big_endian 1.0\nelement face 1\nproperty list int int a\n"
         "element vertex 1\n" XYZ "end_header\nabcdabcdabcdabcd",
         "less than its header claims"},
        {"ply\nformat ascii 1.0\nelement vertex 2\n" XYZ "end_header\n1.000 2.000 3.000\n",
         "less than its header claims"},
        {ONE_VERTEX "end_header\n1.0 2.0\n", ":8: error: this row has fewer values"},
        {ONE_VERTEX "end_header\n1 2 3 4\n", ":8: error: this row has more values"},
        {ONE_VERTEX "end_header\n1,5 2 3\n", ":8: error: '1,5' is not a number"},
        {ONE_VERTEX "end_header\n1 2 1e39\n", "'z' of row 0 needs a number that fits"},
        {ONE_VERTEX RGB("uchar") "end_header\n1 2 3 256 0 0\n", "a colour from 0 to 255"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("a.ply", cases[i].file);
        assert_points_refused("a.ply", FIELDS, cases[i].expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_loads_in_every_format),
        cmocka_unit_test(data_may_start_with_a_line_feed),
        cmocka_unit_test(unofficial_headers_load),
        cmocka_unit_test(colours_become_linear),
        cmocka_unit_test(byte_colours_are_saved_as_they_were_loaded),
        cmocka_unit_test(broken_files_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
