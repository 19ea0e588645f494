#include "support.h"

#include "run/scene_file.h"

static Pairs parse(const char *scene, Error *error) {
    Text text = {0};
    Pairs keys = {0};
    text_add(&text, scene);
    bool ok = scene_file_parse("a.ini", &text, &keys, error);
    assert_int_equal(ok, error->count == 0);
    text_free(&text);
    return keys;
}

static void assert_keys(const char *scene, const char *expected) {
    Error error = {0};
    Pairs keys = parse(scene, &error);
    assert_no_error(&error);
    Text text = {0};
    array_each (pair, &keys) text_format(&text, "%s=%s|", pair->name, pair->value);
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
    pairs_free(&keys);
}

static void scenes_as_people_save_them_agree(void **state) {
    (void)state;
    static const char *const scenes[] = {
        "[render]\nlook = glow\n[parameters]\nPull[2] = 1, 2\n",
        "\xEF\xBB\xBF[render]\r\nlook=glow\r\n\r\n[parameters]\r\nPull[2]=1, 2",
        "[render]\rlook: glow\r[parameters]\rPull[2]\xC2\xA0= 1, 2\r",
        "  [ RENDER ]\n\tLook = glow\n  [Parameters]\n    Pull[2] = 1, 2\n  Pull[2] = 1, 2\n",
        "; caf\xE9\n[render] # how\nlook = glow ; dots\n[parameters];\nPull[2] = 1, 2 #far\n",
        "[render]\nlook = \"glow\" ; why\n[parameters]\nPull[2] = '1, 2'\n",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_keys(scenes[i], "render.look=glow|parameters.Pull[2]=1, 2|");
    assert_keys("[a]\nb = #ff8800\nc = run#2;x.csv\nd = \" ; \"\"\"\ne = ; none\n",
                "a.b=#ff8800|a.c=run#2;x.csv|a.d= ; \"|a.e=|");
}

static void long_lines_stay_whole(void **state) {
    (void)state;
    Error error = {0};
    char *scene = string_format("[a]\n;%*s\nlong = 1%*s\n", 204, "b = 1", 5000, "2");
    Pairs keys = parse(scene, &error);
    assert_int_equal(keys.count, 1);
    assert_int_equal(keys.items[0].line, 3);
    assert_int_equal(strlen(keys.items[0].value), 5001);
    pairs_free(&keys);
    free(scene);
}

static void mistakes_name_their_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"\nseed = 1\n", ":2: error: 'seed' is outside any section"},
        {"[a]\nb = 1\n  2\n", ":3: error: expected 'key = value'"},
        {"[a]\n= 1\n", ":2: error: expected 'key = value'"},
        {"[a\n", ":1: error: expected '[section]'"},
        {"[a] b = 1\n", ":1: error: expected '[section]'"},
        {"[]\n", "cannot be the name of a section"},
        {"[a]\nb = 1\n[A]\nB = 2\n", ":4: error: 'a.b' already has another value, on line 2"},
        {"[a]\nb = \"c\n", ":2: error: the quote is never closed"},
        {"[a]\nb = \"c\" d\n", "after the closing quote"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error = {0};
        assert_int_equal(parse(cases[i][0], &error).count, 0);
        assert_error(&error, cases[i][1]);
    }
}

static void any_values_come_back(void **state) {
    (void)state;
    static const char *const names[] = {"render.look", "parameters.A[1]", "render.a.b",
                                        "parameters.a"};
    static const char letters[] = "a1 \t;#\"'=:[]\\,\xE9";
    for (uint64_t round = 0, seed = 1; round < 300; round++) {
        Error error = {0};
        Pairs keys = {0};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            char value[8] = "";
            for (uint32_t left = random_next(&seed) % 8; left; left--)
                value[left - 1] = letters[random_next(&seed) % strlen(letters)];
            pairs_set(&keys, names[i], value);
        }
        assert_true(scene_file_save("a.ini", &keys, &error));
        Text text = get_file("a.ini");
        Pairs again = parse(text.data, &error);
        assert_int_equal(again.count, keys.count);
        array_each (pair, &keys) assert_string_equal(pairs_get(&again, pair->name), pair->value);
        text_free(&text);
        pairs_free(&again);
        pairs_free(&keys);
    }
}

static void a_value_cannot_add_a_line(void **state) {
    (void)state;
    Error error = {0};
    Pairs keys = {0};
    pairs_set(&keys, "a.b", "1\nc = 2");
    assert_false(scene_file_save("b.ini", &keys, &error));
    assert_error(&error, "line break");
    pairs_free(&keys);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_as_people_save_them_agree), cmocka_unit_test(long_lines_stay_whole),
        cmocka_unit_test(mistakes_name_their_line),         cmocka_unit_test(any_values_come_back),
        cmocka_unit_test(a_value_cannot_add_a_line),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
