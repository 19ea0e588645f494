#include "support.h"

#include "run/snapshot.h"

static char *random_string(uint64_t *seed) {
    uint32_t length = random_next(seed) % 20;
    char *string = memory_new(length + 1);
    for (uint32_t i = 0; i < length; i++) string[i] = (char)(1 + random_next(seed) % 255);
    return string;
}

static Chunk random_chunk(const char *name, uint64_t *seed) {
    Chunk chunk = {.name = name};
    if (random_next(seed) % 2) {
        Layout layout = random_layout(seed);
        layout.fields[0].absent = random_next(seed) % 2;
        chunk.rows = random_rows(&layout, 1 + random_next(seed) % 9, seed);
    } else {
        char *bytes = random_string(seed);
        chunk.block = block_create(bytes, strlen(bytes));
        free(bytes);
    }
    for (uint32_t left = random_next(seed) % 5; left; left--) {
        char *fact = random_string(seed);
        array_push(&chunk.facts, (Pair){.name = fact, .value = random_string(seed)});
    }
    return chunk;
}

static Snapshot save_random(const char *path, uint64_t *seed) {
    static const char *const names[] = {"run", "particles", "a kind to come", "grid.trail"};
    Snapshot snapshot = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        array_push(&snapshot.chunks, random_chunk(names[i], seed));
    Error error = {0};
    assert_true(snapshot_save(path, &snapshot, &error));
    return snapshot;
}

static void free_random(Snapshot *snapshot) {
    array_each (chunk, &snapshot->chunks) {
        pairs_free(&chunk->facts);
        block_release(chunk->block);
        free(chunk->rows.context);
    }
    array_free(&snapshot->chunks);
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
    if (snapshot)
        array_each (chunk, &snapshot->chunks)
            if (!chunk->block) free(read_all(&chunk->rows, &error));
    snapshot_close(snapshot);
    assert_error(&error, words);
}

static void assert_same_chunk(Chunk *loaded, const Chunk *saved) {
    assert_int_equal(loaded->facts.count, saved->facts.count);
    for (size_t i = 0; i < saved->facts.count; i++) {
        assert_string_equal(loaded->facts.items[i].name, saved->facts.items[i].name);
        assert_string_equal(loaded->facts.items[i].value, saved->facts.items[i].value);
    }
    if (saved->block) {
        assert_int_equal(loaded->block->size, saved->block->size);
        assert_memory_equal(loaded->block->bytes, saved->block->bytes, saved->block->size);
        return;
    }
    Error error = {0};
    assert_true(layout_equal(&loaded->rows.layout, &saved->rows.layout));
    assert_int_equal(loaded->rows.count, saved->rows.count);
    Word *words = read_all(&loaded->rows, &error);
    assert_no_error(&error);
    assert_memory_equal(words, saved->rows.context,
                        sizeof(Word) * saved->rows.layout.words * saved->rows.count);
    free(words);
}

static void any_snapshot_comes_back_in_any_order(void **state) {
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 100; round++) {
        Error error = {0};
        Snapshot saved = save_random("a.motes", &seed), *loaded = snapshot_open("a.motes", &error);
        assert_no_error(&error);
        assert_int_equal(loaded->chunks.count, saved.chunks.count);
        for (size_t i = saved.chunks.count; i-- > 0;)
            assert_same_chunk(snapshot_find(loaded, saved.chunks.items[i].name),
                              &saved.chunks.items[i]);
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
        assert_refused(file.data, file.length, "bad.motes: error: ");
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
        {0, 0, "not a motes snapshot"},   {8, 3, "version 3 snapshot"}, {12, 1025, "1025 chunks"},
        {16, UINT32_MAX, "65536 values"}, {24, UINT32_MAX, "16 MiB"},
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
        cmocka_unit_test(any_snapshot_comes_back_in_any_order),
        cmocka_unit_test(every_cut_and_every_changed_byte_is_refused),
        cmocka_unit_test(headers_are_checked_before_they_are_believed),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
