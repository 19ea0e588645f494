#include "support.h"

#include <signal.h>
#include <sys/resource.h>

static void assert_round_trip(const char *path, Rows *rows) {
    Error error = {0};
    assert_true(points_save(path, rows, &error));
    PointFile *file = points_open(path, &rows->layout, (PointOptions){0}, &error);
    assert_no_error(&error);
    assert_int_equal(file->rows.count, rows->count);
    assert_true(layout_equal(&file->rows.layout, &rows->layout));
    assert_int_equal(file->unused.count + file->notes.count, 0);
    Word *words = read_all(&file->rows, &error);
    assert_no_error(&error);
    assert_memory_equal(words, rows->context, sizeof(Word) * rows->layout.words * rows->count);
    free(words);
    points_close(file);
}

static void any_particles_come_back_bit_for_bit(void **state) {
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 300; round++) {
        Layout layout = random_layout(&seed);
        Rows rows = random_rows(&layout, 1 + random_next(&seed) % 20, &seed);
        assert_round_trip("trip.csv", &rows);
        assert_round_trip("trip.PLY", &rows);
        free(rows.context);
    }
}

static void many_batches_come_back(void **state) {
    (void)state;
    uint64_t seed = 2;
    Layout layout = layout_of("vec4 color vec3 position uint kind");
    Rows rows = random_rows(&layout, 2 * rows_batch(&layout) + 7, &seed);
    assert_round_trip("many.ply", &rows);
    assert_round_trip("many.csv", &rows);
    assert_round_trip("many.npy", &rows);
    free(rows.context);
}

static void csv_columns_have_their_order_and_names(void **state) {
    (void)state;
    uint64_t seed = 3;
    Error error = {0};
    Layout layout = layout_of("int id vec2 uv vec3 velocity vec3 position uint uv_x");
    Rows rows = random_rows(&layout, 1, &seed);
    Word *words = rows.context;
    for (int i = 0; i < 10; i++) words[i].f = (float)i / 2;
    words[0].i = -7;
    words[9].u = UINT32_MAX;
    assert_true(points_save("a.csv", &rows, &error));
    assert_file_holds("a.csv", "id,x,y,z,vx,vy,vz,p.id,uv_x,uv_y,p.uv_x\n"
                               "0,3,3.5,4,1.5,2,2.5,-7,0.5,1,4294967295\n");
    free(words);
}

static void vtp_holds_each_field_whole(void **state) {
    (void)state;
    uint64_t seed = 4;
    Error error = {0};
    Layout layout = layout_of("uint a<b vec3 position");
    Rows rows = random_rows(&layout, rows_batch(&layout) + 7, &seed);
    assert_true(points_save("a.vtp", &rows, &error));
    Text file = get_file("a.vtp");
    assert_non_null(strstr(file.data, "Name=\"a&#60;b\""));
    const char *first = strstr(file.data, "\n_") + 2 + sizeof(uint64_t);
    const char *second = first + sizeof(Word) * rows.count + sizeof(uint64_t);
    for (size_t i = 0; i < rows.count; i++) {
        assert_memory_equal(first + 4 * i, (Word *)rows.context + 4 * i, 4);
        assert_memory_equal(second + 12 * i, (Word *)rows.context + 4 * i + 1, 12);
    }
    text_free(&file);
    free(rows.context);
}

static bool fail_at_last_batch(Rows *rows, uint32_t first, uint32_t count, Word *out,
                               Error *error) {
    memset(out, 0, sizeof(Word) * rows->layout.words * count);
    return first + count < rows->count || fail(error, "no rows today");
}

static void assert_failed_saves_keep_the_old_file(uint32_t count) {
    static const char *const paths[] = {"old.csv", "old.ply", "old.vtp", "old.npy", "old.xyz"};
    uint64_t seed = 5;
    Error error = {0};
    Layout layout = layout_of("vec3 position");
    Rows rows = random_rows(&layout, count, &seed), broken = rows;
    broken.read = fail_at_last_batch;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        put_file(paths[i], "old");
        assert_false(points_save(paths[i], &broken, &error));
        assert_error(&error, "no rows today");
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, usual.rlim_max}); // As a full disk.
        bool saved = points_save(paths[i], &rows, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_false(saved);
        assert_error(&error, "cannot write it: File too large");
        assert_file_holds(paths[i], "old");
    }
    free(rows.context);
}

static void a_failed_save_keeps_the_old_file(void **state) {
    (void)state;
    assert_failed_saves_keep_the_old_file(5000);
    // A large file is written on another thread, which has an errno of its own.
    Layout layout = layout_of("vec3 position");
    assert_failed_saves_keep_the_old_file(2 * rows_batch(&layout) + 7);
}

static void formats_go_by_extension(void **state) {
    (void)state;
    assert_true(points_can_open("a.Csv"));
    assert_false(points_can_open("a.vtp") || points_can_open("csv"));
    assert_points_refused("a.vtp", "vec3 position", "use one of .csv ");
    assert_points_refused("missing.ply", "vec3 position", "No such file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_particles_come_back_bit_for_bit),
        cmocka_unit_test(many_batches_come_back),
        cmocka_unit_test(csv_columns_have_their_order_and_names),
        cmocka_unit_test(vtp_holds_each_field_whole),
        cmocka_unit_test(a_failed_save_keeps_the_old_file),
        cmocka_unit_test(formats_go_by_extension),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
