#include "support.h"

#include "common/decimal.h"
#include "lib/deflate.h"
#include "lib/number.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_taken(char *string, const char *expected) {
    assert_string_equal(string, expected);
    free(string);
}

static void numbers_parse_whole_or_not_at_all(void **state) {
    (void)state;
    double value = 0;
    assert_true(number_parse("-1.5e1", &value) && value == -15);
    assert_true(number_parse_count("1.5M", &value) && value == 1500000);
    assert_true(number_parse_bytes("2GiB", &value) && value == 2147483648.0);
    static const char *const wrong[] = {"", "1,5", "0x10", "nan", "1e999", "2k"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) assert_false(number_parse(wrong[i], &value));
    assert_false(number_parse_count("1.5", &value) || number_parse_count("-1", &value));
}

static void floats_print_short_and_read_back(void **state) {
    (void)state;
    assert_true(string_is(number_float(0.1F).text, "0.1"));
    for (uint64_t round = 0, seed = 1; round < 10000; round++) {
        Word word = {.u = random_next(&seed)};
        assert_true(isnan(word.f) || strtof(number_float(word.f).text, NULL) == word.f);
    }
}

static void assert_reads_as_strtod(const char *text) {
    char *end = NULL, *wanted_end = NULL;
    double value = decimal_read(text, &end), wanted = strtod(text, &wanted_end);
    assert_memory_equal(&value, &wanted, sizeof value);
    assert_ptr_equal(end, wanted_end);
}

static void assert_writes_as_printf(float value) {
    char text[DECIMAL_ROOM], wanted[DECIMAL_ROOM];
    *decimal_write_float(text, value) = '\0';
    snprintf(wanted, sizeof wanted, "%.9g", (double)value);
    assert_string_equal(text, wanted);
    assert_reads_as_strtod(text);
}

static void quick_decimals_are_those_of_the_c_library(void **state) {
    (void)state;
    static const char *const odd[] = {"",
                                      "-",
                                      ".",
                                      "-.5",
                                      "5.",
                                      "-0",
                                      "1.2.3",
                                      "9007199254740993",
                                      "18446744073709551617",
                                      "0.0000000000000000001",
                                      "1e3",
                                      "0x1"};
    for (size_t i = 0; i < COUNT_OF(odd); i++) assert_reads_as_strtod(odd[i]);
    assert_writes_as_printf(0.0F);
    assert_writes_as_printf(-0.0F);
    for (int power = -6; power < 11; power++) {
        Word near = {.f = (float)pow(10, power)};
        for (uint32_t i = 0; i < 5; i++) assert_writes_as_printf((Word){.u = near.u + i - 2}.f);
    }
    for (uint64_t round = 0, seed = 1; round < 100000; round++) {
        uint32_t bits = random_next(&seed);
        assert_writes_as_printf((Word){.u = bits}.f);
        // Few bits make ties, which round to even.
        assert_writes_as_printf(ldexpf((float)(bits >> 8 >> round % 24), -(int)(bits % 32)));
        char text[DECIMAL_ROOM];
        int64_t whole = (int64_t)bits - INT32_MAX;
        *decimal_write_whole(text, whole) = '\0';
        assert_true(strtoll(text, NULL, 10) == whole);
        snprintf(text, sizeof text, "%.*f", (int)(round % 19), bits / 1e7);
        assert_reads_as_strtod(text);
    }
}

static void words_saturate(void **state) {
    (void)state;
    assert_int_equal(word_from(1e20, SCALAR_INT).i, INT32_MAX);
    assert_int_equal(word_from(-1.9, SCALAR_INT).i, -1);
    assert_int_equal(word_from(-1, SCALAR_UINT).u, 0);
    assert_int_equal(word_from(NAN, SCALAR_INT).i, 0);
}

static void layouts_match_by_name_and_component(void **state) {
    (void)state;
    Layout from = layout_of("int a vec2 b"), to = layout_of("vec3 b float a float c");
    from.fields[1].absent = 1;
    WordSource sources[5];
    layout_match(&to, &from, sources);
    static const int expected[] = {-1, 2, -1, 0, -1};
    for (size_t i = 0; i < COUNT_OF(expected); i++) assert_int_equal(sources[i].word, expected[i]);
    assert_true(sources[3].from == SCALAR_INT && sources[3].to == SCALAR_FLOAT);
    assert_null(layout_add(&to, "b", (Type){SCALAR_INT, 1}));
}

static void paths_are_taken_apart_and_joined(void **state) {
    (void)state;
    assert_taken(path_beside("a/b.ini", "c.csv"), "a/c.csv");
    assert_taken(path_beside("a/b.ini", "/c.csv"), "/c.csv");
    assert_taken(path_folder("/a"), "/");
    assert_true(path_is_inside("/absent/a/b.so", "/absent/a"));
    assert_false(path_is_inside("/absent/ab/b.so", "/absent/a"));
    assert_taken(path_stem("a.b/c.d.e"), "c.d");
    assert_string_equal(path_extension("a.b/c"), "");
    Error error = {0};
    assert_true(file_make_folders("one/two/a.ini", &error));
    assert_taken(path_relative("one/two/a.ini", "one/b.csv"), "../b.csv");
}

static void pairs_keep_the_order_of_setting(void **state) {
    (void)state;
    Pairs pairs = {0};
    pairs_set(&pairs, "a", "1");
    pairs_set(&pairs, "b", "2");
    pairs_set(&pairs, "a", pairs_get(&pairs, "a"));
    assert_int_equal(pairs.count, 2);
    assert_string_equal(pairs.items[1].name, "a");
    assert_string_equal(pairs.items[1].value, "1");
    pairs_free(&pairs);
}

static void the_nearest_name_is_suggested(void **state) {
    (void)state;
    Nearest nearest = {.wrong = "raduis"};
    nearest_offer(&nearest, "speed");
    nearest_offer(&nearest, "radius");
    nearest_offer(&nearest, "push");
    assert_string_equal(nearest.hint, "; did you mean 'radius'?");
}

static void a_hint_is_given_only_for_a_close_name(void **state) {
    (void)state;
    static const struct {
        const char *wrong, *name;
        bool is_close;
    } cases[] = {
        {"stpe", "step", true},
        {"--cuont", "--count", true},
        {"look", "render.look", true},
        {"camera.fob", "camera.fov", true},
        {"--mixer", "--size", false},
        {"render.zoom", "render.look", false},
        {"x", "k", false},
        {"", "dt", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Nearest nearest = {.wrong = cases[i].wrong};
        nearest_offer(&nearest, "unlike_any");
        nearest_offer(&nearest, cases[i].name);
        assert_int_equal(nearest.hint[0] != 0, cases[i].is_close);
        assert_true(nearest.distance > 0);
        nearest_offer(&nearest, cases[i].wrong);
        assert_int_equal(nearest.distance, 0);
    }
}

static void only_regular_files_within_the_limit_are_read(void **state) {
    (void)state;
    Error error = {0};
    Text text = {0};
    put_file("five", "12345");
    mkfifo("pipe", 0600);
    assert_false(file_read("five", 4, &text, &error));
    assert_error(&error, "larger than the limit");
    assert_false(file_read(".", 4, &text, &error));
    assert_error(&error, "a directory");
    assert_false(file_read("pipe", 4, &text, &error));
    assert_error(&error, "not a regular file");
    text_free(&text);
}

static void saving_through_a_link_keeps_the_link(void **state) {
    (void)state;
    put_file("target", "old");
    assert_int_equal(symlink("target", "link"), 0);
    assert_true(file_write("link", "new", 3, &(Error){0}));
    assert_file_holds("target", "new");
}

static void deflating_gives_the_same_bytes_wherever_its_memory_is(void **state) {
    (void)state;
    enum { SIZE = 3000, ROUNDS = 3000 };
    uint8_t in[SIZE], first[2 * SIZE], out[2 * SIZE];
    uint64_t seed = 1;
    for (size_t i = 0; i < SIZE; i++) in[i] = (uint8_t)(random_next(&seed) % 5);
    uint32_t size = deflate_bytes(in, SIZE, DEFLATE_ZLIB, first, sizeof first);
    assert_true(size && size < SIZE && !deflate_bytes(in, SIZE, DEFLATE_ZLIB, out, size - 1));
    void *spacers[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        spacers[round] = malloc(1 << 16);
        assert_int_equal(deflate_bytes(in, SIZE, DEFLATE_ZLIB, out, sizeof out), size);
        assert_memory_equal(out, first, size);
    }
    for (size_t round = 0; round < ROUNDS; round++) free(spacers[round]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_parse_whole_or_not_at_all),
        cmocka_unit_test(floats_print_short_and_read_back),
        cmocka_unit_test(quick_decimals_are_those_of_the_c_library),
        cmocka_unit_test(words_saturate),
        cmocka_unit_test(deflating_gives_the_same_bytes_wherever_its_memory_is),
        cmocka_unit_test(layouts_match_by_name_and_component),
        cmocka_unit_test(paths_are_taken_apart_and_joined),
        cmocka_unit_test(pairs_keep_the_order_of_setting),
        cmocka_unit_test(the_nearest_name_is_suggested),
        cmocka_unit_test(a_hint_is_given_only_for_a_close_name),
        cmocka_unit_test(only_regular_files_within_the_limit_are_read),
        cmocka_unit_test(saving_through_a_link_keeps_the_link),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
