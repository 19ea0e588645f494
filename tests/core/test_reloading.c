// The parts of a reload that need no GPU: the watcher, driver logs, and the migration rule.
#include "support.h"

#include "glsl/listing.h"

#include <unistd.h>

static void put_watched(Watch *watch, const char *path, const char *content) {
    Text text = {0};
    put_file(path, content);
    assert_true(watch_read(watch, path, 99, &text, &(Error){0}));
    text_free(&text);
}

static void a_file_in_the_middle_of_a_save_is_not_a_change(void **state) {
    (void)state;
    Watch watch = {0};
    put_watched(&watch, "a", "one");
    for (int missing = 0; missing < 2; missing++) {
        if (missing)
            unlink("a");
        else
            put_file("a", "");
        assert_false(watch_changed(&watch, false));
        put_file("a", missing ? "six" : "two");
        assert_true(watch_changed(&watch, false));
        assert_false(watch_changed(&watch, false));
    }
    unlink("a");
    assert_true(watch_changed(&watch, true));
    assert_false(watch_changed(&watch, true));
    watch_free(&watch);
}

static void a_look_at_the_state_uses_up_no_change(void **state) {
    (void)state;
    Watch watch = {0};
    put_watched(&watch, "a", "one");
    put_watched(&watch, "b", "");
    assert_true(watch_holds(&watch));
    put_file("a", "");
    put_file("b", "two");
    assert_int_equal(watch_state(&watch), WATCH_UNFINISHED);
    put_file("a", "one");
    assert_int_equal(watch_state(&watch), WATCH_NEW);
    assert_false(watch_holds(&watch));
    assert_true(watch_changed(&watch, false));
    assert_int_equal(watch_state(&watch), WATCH_SAME);
    watch_free(&watch);
}

static void no_change_counts_while_any_file_is_unfinished(void **state) {
    (void)state;
    Watch watch = {0};
    put_watched(&watch, "a", "one");
    put_watched(&watch, "b", "one");
    put_file("a", "two");
    unlink("b");
    assert_false(watch_changed(&watch, false));
    FILE *writer = fopen("b", "we");
    fputs("half", writer);
    fflush(writer);
    assert_false(watch_changed(&watch, false));
    fclose(writer);
    assert_true(watch_changed(&watch, false));

    // A writer that never closes the file is not waited for for ever.
    writer = fopen("b", "ae");
    fputs(" more", writer);
    fflush(writer);
    assert_true(watch_changed(&watch, true));
    fclose(writer);
    assert_false(watch_changed(&watch, true));
    watch_free(&watch);
}

// Lines 1 to 5 of the listing are #version, host.glsl:1, rule.comp:2, part.glsl:3 and rule.comp:5.
// Line 7 is the host's, and stands in for rule.comp:5.
static void assert_explained(const char *log, const char *expected) {
    Source sources[2] = {0};
    Watch watch = {0};
    Listing listing = {0};
    Error error = {0};
    put_file("part.glsl", "/*\n*/\nsecond");
    assert_true(source_load(&sources[0], "host.glsl", "host", ".", &watch, &error));
    assert_true(source_load(&sources[1], "rule.comp", "\nfirst\n#include \"part.glsl\"\n\nthird",
                            ".", &watch, &error));
    listing_header(&listing, &sources[1]);
    listing_line(&listing, (Origin){.source = &sources[0], .line = 1}, "host");
    listing_source(&listing, &sources[1], NULL, NULL);
    listing_line(&listing, (Origin){&sources[1], 0, 5, true}, "entry");
    listing_explain(&listing, log, &error);
    Text got = {0};
    for (const Problem *p = error.problems; p < error.problems + error.count; p++)
        text_format(&got, "%s:%d %s [%s];", p->file, p->line, p->message, p->source);
    assert_string_equal(text_string(&got), expected);
    text_free(&got);
    listing_free(&listing);
    watch_free(&watch);
    for (int i = 0; i < 2; i++) source_free(&sources[i]);
}

static void mesa_logs(void **state) {
    (void)state;
    assert_explained("0:3(7): warning: `error' used uninitialized\n"
                     "0:4(12): error: `x' undeclared\n"
                     "0:4(12): error: operands to arithmetic operators must be numeric\n"
                     "0:5(2): error: no matching function for call to `f()'; candidates are:\n"
                     "0:5(2): error:    float f(int)\n",
                     "part.glsl:3 `x' undeclared [second];rule.comp:5 no matching function for "
                     "call to `f()'; candidates are: [third];");
    assert_explained("0:3(1): preprocessor error: #error no\n", "rule.comp:2 #error no [first];");
    assert_explained("error: unresolved reference to function `f'\n",
                     "rule.comp:0 error: unresolved reference to function `f' [];");
}

static void nvidia_logs(void **state) {
    (void)state;
    assert_explained("0(3) : warning C7050: \"error\" might be used before being initialized\n"
                     "0(4) : error C1503: undefined variable \"x\"\n",
                     "part.glsl:3 undefined variable \"x\" [second];");
    assert_explained(
        "0(5) : error C1038: \"a\" conflicts with previous declaration at 0(4)",
        "rule.comp:5 \"a\" conflicts with previous declaration at part.glsl:3 [third];");
    assert_explained(
        "0(5) : error C1038: \"sim\" conflicts with previous declaration at 0(2)",
        "rule.comp:5 \"sim\" conflicts with previous declaration in motes itself [third];");
    assert_explained("Compute info\n------------\n0(5) : fatal error C9999: too complex\n",
                     "rule.comp:5 too complex [third];");
}

static void amd_logs(void **state) {
    (void)state;
    assert_explained("WARNING: 0:3: extension not supported\r\n"
                     "ERROR: 0:4: 'x' : undeclared identifier \r\n"
                     "ERROR: 0:5: '(' : syntax error\r\n"
                     "ERROR: 2 compilation errors.  No code generated.\r\n",
                     "part.glsl:3 'x' : undeclared identifier [second];"
                     "rule.comp:5 '(' : syntax error [third];");
}

static void logs_that_point_elsewhere(void **state) {
    (void)state;
    assert_explained("0:3(1): error: cause\n0:2(1): error: effect\n", "rule.comp:2 cause [first];");
    assert_explained("0:2(1): error: cause\n0:3(1): error: effect\n", "host.glsl:1 cause [host];");
    assert_explained("0:99999999999999999999(1): error: late", "rule.comp:5 late [third];");
    assert_explained("0(1) : error C0201: unsupported version\n0(7) : error C1503: effect\n",
                     "rule.comp:1 unsupported version [];");
    assert_explained("", "rule.comp:0 the driver refused it and gave no reason [];");
}

static void words_come_from_the_same_name_and_component(void **state) {
    (void)state;
    int carried = 0, fresh = 0;
    for (uint64_t round = 1; round <= 500; round++) {
        uint64_t seed = round;
        Layout from = random_layout(&seed), to = random_layout(&seed);
        WordSource forth[LAYOUT_MAX_WORDS], back[LAYOUT_MAX_WORDS];
        layout_match(&to, &from, forth);
        layout_match(&from, &to, back);
        for (const Field *field = to.fields; field < to.fields + to.count; field++) {
            const Field *old = layout_find(&from, field->name);
            for (uint32_t c = 0; c < field->type.width; c++) {
                WordSource source = forth[field->offset + c];
                assert_int_equal(source.word >= 0, old && c < old->type.width);
                fresh += source.word < 0;
                if (!old || source.word < 0) continue;
                carried++;
                assert_int_equal(source.word, old->offset + c);
                assert_true(source.from == old->type.scalar && source.to == field->type.scalar);
                assert_int_equal(back[source.word].word, field->offset + c);
            }
        }
    }
    assert_true(carried > 500 && fresh > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_in_the_middle_of_a_save_is_not_a_change),
        cmocka_unit_test(a_look_at_the_state_uses_up_no_change),
        cmocka_unit_test(no_change_counts_while_any_file_is_unfinished),
        cmocka_unit_test(mesa_logs),
        cmocka_unit_test(nvidia_logs),
        cmocka_unit_test(amd_logs),
        cmocka_unit_test(logs_that_point_elsewhere),
        cmocka_unit_test(words_come_from_the_same_name_and_component),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
