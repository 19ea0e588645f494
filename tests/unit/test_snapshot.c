#include "support.h"

#include "io/snapshot.h"

static char *random_string(uint64_t *seed) {
    uint32_t length = random_next(seed) % 20;
    char *string = memory_new(length + 1);
    for (uint32_t i = 0; i < length; i++) string[i] = (char)(1 + random_next(seed) % 255);
    return string;
}

static Snapshot save_random(const char *path, uint64_t *seed) {
    Layout layout = random_layout(seed);
    layout.fields[0].absent = random_next(seed) % 2;
    Snapshot snapshot = {.rows = random_rows(&layout, 1 + random_next(seed) % 9, seed)};
    snapshot.data = random_string(seed);
    snapshot.data_size = (uint32_t)strlen(snapshot.data);
    for (uint32_t left = random_next(seed) % 5; left; left--) {
        char *name = random_string(seed);
        array_push(&snapshot.state, (Pair){.name = name, .value = random_string(seed)});
    }
    Error error = {0};
    assert_true(snapshot_save(path, &snapshot, &error));
    return snapshot;
}

static void free_random(Snapshot *snapshot) {
    pairs_free(&snapshot->state);
    free(snapshot->data);
    free(snapshot->rows.context);
}

static Text random_file(void) {
    uint64_t seed = 7;
    Snapshot saved = save_random("a.motes", &seed);
    free_random(&saved);
    return get_file("a.motes");
}

static void assert_refused(const char *bytes, size_t size, const char *words) {
    Error error = {0};
    put_bytes("bad.motes", bytes, size);
    Snapshot *snapshot = snapshot_open("bad.motes", &error);
    if (snapshot) assert_null(read_all(&snapshot->rows, &error));
    snapshot_close(snapshot);
    assert_error(&error, words);
}

static void any_snapshot_comes_back(void **state) {
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 200; round++) {
        Error error = {0};
        Snapshot saved = save_random("a.motes", &seed), *loaded = snapshot_open("a.motes", &error);
        assert_no_error(&error);
        assert_true(layout_equal(&loaded->rows.layout, &saved.rows.layout));
        assert_int_equal(loaded->rows.count, saved.rows.count);
        assert_int_equal(loaded->data_size, saved.data_size);
        assert_memory_equal(loaded->data, saved.data, saved.data_size);
        assert_int_equal(loaded->state.count, saved.state.count);
        for (size_t i = 0; i < saved.state.count; i++) {
            assert_string_equal(loaded->state.items[i].name, saved.state.items[i].name);
            assert_string_equal(loaded->state.items[i].value, saved.state.items[i].value);
        }
        Word *words = read_all(&loaded->rows, &error);
        assert_no_error(&error);
        assert_memory_equal(words, saved.rows.context,
                            sizeof(Word) * saved.rows.layout.words * saved.rows.count);
        free(words);
        snapshot_close(loaded);
        free_random(&saved);
    }
}

static void every_cut_and_every_changed_byte_is_refused(void **state) {
    (void)state;
    Text file = random_file();
    for (size_t i = 1; i < file.length; i++) assert_refused(file.data, i, "truncated");
    assert_refused(file.data, file.length + 1, "corrupt");
    for (size_t i = 0; i < file.length; i++) {
        file.data[i] ^= 1;
        assert_refused(file.data, file.length, i < 32 ? "bad.motes: error: " : "checksum");
        file.data[i] ^= 1;
    }
    text_free(&file);
}

static void headers_are_checked_before_they_are_believed(void **state) {
    (void)state;
    static const struct {
        size_t offset;
        uint32_t value;
        const char *words;
    } cases[] = {
        {0, 0, "not a motes snapshot"}, {8, 2, "version 2 snapshot"},
        {12, 0, "no particles"},        {16, 65, "65 fields"},
        {24, UINT32_MAX, "16 MiB"},     {28, SNAPSHOT_DATA_LIMIT + 1, "64 MiB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text file = random_file();
        memcpy(file.data + cases[i].offset, &cases[i].value, sizeof(uint32_t));
        assert_refused(file.data, file.length, cases[i].words);
        text_free(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_snapshot_comes_back),
        cmocka_unit_test(every_cut_and_every_changed_byte_is_refused),
        cmocka_unit_test(headers_are_checked_before_they_are_believed),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
