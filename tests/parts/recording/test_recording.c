// PNG files, numbered series and recordings. A shell script stands in for a failing ffmpeg.
#include "support.h"

#include "parts/recording/video_write.h"
#include "parts/series/series.h"
#include "run/numbered.h"
#include "video/ffmpeg.h"

#include <png.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static const uint8_t pixels[] = {'a', 'b', 'c', '.', 'd', 'e', 'f', '.'};
static const Image small = {1, 2, pixels};

static void fake_ffmpeg(const char *script) {
    char *text = string_format("#!/bin/sh\nPATH=/usr/bin:/bin\nfor last; do :; done\n%s\n", script);
    put_file("ffmpeg", text);
    free(text);
    chmod("ffmpeg", 0700);
    setenv("PATH", ".", 1);
    signal(SIGPIPE, SIG_IGN);
}

static void numbered_pictures_count_from_zero(void **state) {
    (void)state;
    Error error = {0};
    Video *video = video_open("new/%s/%03d.png", &small, 60, &error);
    assert_true(video && video_add(video, &small, &error) && video_add(video, &small, &error));
    assert_true(video_close(video, &error));
    assert_true(path_is_file("new/%s/000.png"));

    png_image image = {.version = PNG_IMAGE_VERSION};
    char read[6];
    assert_true(png_image_begin_read_from_file(&image, "new/%s/001.png"));
    assert_true(image.width == 1 && image.height == 2 && image.format == PNG_FORMAT_RGB);
    assert_true(png_image_finish_read(&image, NULL, read, 0, NULL));
    assert_memory_equal(read, "abcdef", sizeof read);
}

static void patterns_hold_one_number(void **state) {
    (void)state;
    Error error = {0};
    assert_false(numbered_is_pattern("%d_%d.png") || numbered_is_pattern("%d/a.png") ||
                 numbered_is_pattern("%5d%n%"));
    char *path = numbered_path("50%_%s%04d.png", 12);
    assert_string_equal(path, "50%_%s0012.png");
    free(path);
    assert_false(video_check_path("still.png", &error));
    assert_error(&error, "numbered pattern");
}

static void an_index_lists_the_series(void **state) {
    (void)state;
    Error error = {0};
    SeriesEntry entries[] = {{0, 0}, {30, 0.5}};
    assert_true(series_save_index("./a&b_%03d.vtp", false, entries, 2, &error));
    Text text = get_file("a&b.pvd");
    assert_non_null(strstr(text.data, "<DataSet timestep=\"0.5\" file=\"a&#38;b_030.vtp\"/>"));
    text_free(&text);
    assert_true(series_save_index("%d.vtp", false, entries, 2, &error) &&
                path_is_file("series.pvd"));
    assert_true(series_save_index("%d-run.vtp", false, entries, 2, &error) &&
                path_is_file("run.pvd"));
}

static void read_band(const void *context, uint32_t first, uint32_t count, uint8_t *out) {
    size_t width = *(const uint32_t *)context;
    for (size_t y = 0; y < count; y++)
        memset(out + 4 * width * y, (int)((first + y) % 251), 4 * width);
}

static void a_picture_is_written_in_bands(void **state) {
    (void)state;
    Error error = {0};
    uint32_t width = 8192, height = 600;
    assert_true(image_save("bands.png",
                           &(Image){width, height, NULL, IMAGE_OPAQUE, read_band, &width}, &error));
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t *read = memory_new((size_t)3 * width * height);
    assert_true(png_image_begin_read_from_file(&image, "bands.png") && image.height == height);
    assert_true(png_image_finish_read(&image, NULL, read, 0, NULL));
    for (size_t y = 0; y < height; y++) assert_int_equal(read[3 * y * width], y % 251);
    free(read);
}

static void noise_of_any_size_comes_back_the_same(void **state) {
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {1, 140000}, {7, 3}, {65536, 17}, {1031, 1033}};
    uint32_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t size = (size_t)4 * sizes[i][0] * sizes[i][1];
        uint8_t *noise = memory_new(size), *read = memory_new(size);
        for (size_t at = 0; at < size; at++) {
            seed = seed * 1664525 + 1013904223;
            noise[at] = (uint8_t)(seed >> 24);
        }
        assert_true(image_save("noise.png", &(Image){sizes[i][0], sizes[i][1], noise, IMAGE_CUTOUT},
                               &(Error){0}));
        png_image image = {.version = PNG_IMAGE_VERSION};
        assert_true(png_image_begin_read_from_file(&image, "noise.png"));
        assert_true(png_image_finish_read(&image, NULL, read, 0, NULL) && !image.warning_or_error);
        assert_memory_equal(read, noise, size);
        free(noise);
        free(read);
    }
}

static long peak_kibibytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void a_large_picture_is_never_whole_in_memory(void **state) {
    (void)state;
    uint32_t width = 16384;
    Error error = {0};
    long before = peak_kibibytes();
    assert_true(image_save("large.png",
                           &(Image){width, 1024, NULL, IMAGE_OPAQUE, read_band, &width}, &error));
    assert_in_range(peak_kibibytes() - before, 0, 16 << 10); // The picture is 64 MiB.
}

static void a_film_without_frames_replaces_nothing(void **state) {
    (void)state;
    Error error = {0};
    fake_ffmpeg("cat > \"${last#file:}\"");
    put_file("a.mp4", "old");
    assert_false(video_close(video_open("a.mp4", &small, 60, &error), &error));
    assert_error(&error, "no frames");
    assert_file_holds("a.mp4", "old");
}

static void no_wait_for_ffmpeg_is_endless(void **state) {
    (void)state;
    static const char frame[2 << 20]; // More than a pipe holds.
    fake_ffmpeg("sleep 600");
    FILE *input = tmpfile();
    for (int wait = 0; wait < 3; wait++) {
        Error error = {0};
        FfmpegJob job = {.path = "a.mp4", .options = "-y", .time_limit = 0.02};
        job.input = wait == 0 ? input : NULL;
        job.output = wait == 0 ? NULL : "a.mp4";
        Ffmpeg *ffmpeg = ffmpeg_start(&job, &error);
        if (wait == 0) assert_int_equal(fgetc(ffmpeg_stream(ffmpeg, 1)), EOF);
        if (wait == 1) assert_false(ffmpeg_write(ffmpeg, frame, sizeof frame));
        assert_false(ffmpeg_finish(ffmpeg, &error));
        assert_error(&error, "a.mp4: error: ffmpeg made no progress for 0.02 s");
        ffmpeg_destroy(ffmpeg);
    }
    fclose(input);
}

static void a_dying_encoder_is_quoted(void **state) {
    (void)state;
    Error error = {0};
    fake_ffmpeg("head -c 200000 /dev/zero | tr '\\0' . >&2; echo no such codec >&2; exit 3");
    put_file("a.gif", "old");
    Video *video = video_open("a.gif", &small, 60, &error);
    while (video_add(video, &small, &error)) continue;
    assert_non_null(strstr(error.problems[0].message, "no such codec"));
    assert_false(video_close(video, &error));
    assert_error(&error, "ffmpeg stopped with status 3");
    assert_file_holds("a.gif", "old");
}

static void a_missing_encoder_is_told_at_once(void **state) {
    (void)state;
    Error error = {0};
    setenv("PATH", "nowhere", 1);
    put_file("a.webm", "old");
    assert_null(video_open("a.webm", &small, 60, &error));
    assert_error(&error, "cannot start ffmpeg: No such file or directory; install it");
    assert_file_holds("a.webm", "old");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbered_pictures_count_from_zero),
        cmocka_unit_test(patterns_hold_one_number),
        cmocka_unit_test(an_index_lists_the_series),
        cmocka_unit_test(a_picture_is_written_in_bands),
        cmocka_unit_test(noise_of_any_size_comes_back_the_same),
        cmocka_unit_test(a_large_picture_is_never_whole_in_memory),
        cmocka_unit_test(a_film_without_frames_replaces_nothing),
        cmocka_unit_test(no_wait_for_ffmpeg_is_endless),
        cmocka_unit_test(a_dying_encoder_is_quoted),
        cmocka_unit_test(a_missing_encoder_is_told_at_once),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
