// Reading video and GIF. The real ffmpeg makes the files.
#include "picture_support.h"

#include "video/ffmpeg.h"

#include <signal.h>

enum { WIDTH = 32, HEIGHT = 16, FRAME_SIZE = WIDTH * HEIGHT * 4, FRAMES = 40 };

static void run_ffmpeg(const char *options, const char *path, const void *input, size_t size) {
    Error error = {0};
    FfmpegJob job = {.path = path, .options = options, .time_limit = 60, .output = path};
    Ffmpeg *ffmpeg = ffmpeg_start(&job, &error);
    assert_no_error(&error);
    ffmpeg_write(ffmpeg, input, size);
    ffmpeg_finish(ffmpeg, &error);
    assert_no_error(&error);
    ffmpeg_destroy(ffmpeg);
}

// Ten frames a second. The top left quarter is white, and the rest is grey, 6 levels a frame.
static void put_video(const char *path, const char *encoding) {
    uint8_t frames[FRAMES][HEIGHT][WIDTH];
    for (int i = 0; i < FRAMES; i++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                frames[i][y][x] = x < WIDTH / 2 && y < HEIGHT / 2 ? 255 : (uint8_t)(6 * i);
    char *options = string_format(
        "-y -f rawvideo -pixel_format gray -video_size %dx%d -framerate 10 -i pipe:0 %s", WIDTH,
        HEIGHT, encoding);
    run_ffmpeg(options, path, frames, sizeof frames);
    free(options);
}

static int frame_number(const Pixels *pixels) {
    return (((uint8_t *)pixels->data)[4 * (WIDTH - 1) + 1] + 3) / 6;
}

static const Pixels *frame_at(Picture *picture, double seconds, bool *changed) {
    Error error = {0};
    const Pixels *pixels = picture_at(picture, seconds, changed, &error);
    assert_no_error(&error);
    return pixels;
}

static void assert_any_order_gives_the_same_frames(const char *path, const char *encoding) {
    put_video(path, encoding);
    Opened opened = open_picture(path, PICTURE_COLOR);
    assert_true(opened.pixels->width == WIDTH && opened.pixels->height == HEIGHT);
    static uint8_t played[FRAMES][FRAME_SIZE];
    bool changed = false;
    for (int tick = 1; tick < 3 * FRAMES; tick++) {
        const Pixels *pixels = frame_at(opened.picture, tick / 30.0, &changed);
        assert_int_equal(frame_number(pixels), tick / 3);
        assert_int_equal(changed, tick % 3 == 0);
        memcpy(played[tick / 3], pixels->data, FRAME_SIZE);
    }
    put_file(path, "replaced while it plays");
    static const int order[] = {40, 37, 19, 21, 59 + 1000 * FRAMES, -1};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        const Pixels *pixels = frame_at(opened.picture, order[i] / 10.0, &changed);
        assert_memory_equal(pixels->data, played[(order[i] + FRAMES) % FRAMES], FRAME_SIZE);
        assert_true(changed);
    }
    picture_close(opened.picture);
}

static void any_order_gives_the_same_frames(void **state) {
    (void)state;
    assert_any_order_gives_the_same_frames("-i $(a) %d;'.mp4",
                                           "-pix_fmt yuv420p -crf 5 -g 8 -x264-params open-gop=1");
    assert_any_order_gives_the_same_frames(
        "concat:a|b.webm", "-pix_fmt yuv420p -crf 4 -b:v 0 -g 15 -output_ts_offset 5");
    assert_any_order_gives_the_same_frames("a.avi", "-pix_fmt yuv420p -c:v libx264 -crf 5");
    assert_any_order_gives_the_same_frames("a.gif", "-pix_fmt gray");
}

static void frames_may_last_for_different_times(void **state) {
    (void)state;
    static const struct {
        double seconds;
        int frame;
    } expected[] = {{0.1, 1}, {2.99, 1}, {3, 30}, {2.5, 1}, {3.45, 30}};
#define UNEVEN "-vf select=lt(n\\,2)+eq(n\\,30)+eq(n\\,35) -fps_mode passthrough "
    const char *const paths[] = {"uneven.gif", "uneven.mkv"};
    put_video(paths[0], UNEVEN "-pix_fmt gray -final_delay 200");
    put_video(paths[1], UNEVEN "-pix_fmt yuv420p -crf 1");
    for (size_t p = 0; p < COUNT_OF(paths); p++) {
        Opened opened = open_picture(paths[p], PICTURE_DATA);
        assert_int_equal(opened.pixels->format, PIXELS_RGBA8);
        bool changed = false;
        for (size_t i = 0; i < COUNT_OF(expected); i++)
            assert_int_equal(frame_number(frame_at(opened.picture, expected[i].seconds, &changed)),
                             expected[i].frame);
        if (p == 0) { // The GIF's last frame lasts from 3.5 s to 5.5 s.
            assert_int_equal(frame_number(frame_at(opened.picture, 5.49, &changed)), 35);
            assert_int_equal(frame_number(frame_at(opened.picture, 5.5, &changed)), 0);
        }
        picture_close(opened.picture);
    }
}

// Whether the pixel at that place, counted from the bottom left, is white.
static bool is_white(const Pixels *pixels, size_t x, size_t y) {
    return ((uint8_t *)pixels->data)[4 * (y * pixels->width + x)] > 200;
}

static void a_video_is_turned_upright(void **state) {
    (void)state;
    put_video("a.mp4", "-pix_fmt yuv420p");
    Opened opened = open_picture("a.mp4", PICTURE_COLOR);
    assert_true(is_white(opened.pixels, 0, HEIGHT - 1) && !is_white(opened.pixels, 0, 0));
    picture_close(opened.picture);

    // The matrix in the track's header, as a phone held upright writes it: a quarter turn
    // clockwise.
    Text bytes = get_file("a.mp4");
    char *matrix = (char *)memmem(bytes.data, bytes.length, "tkhd", 4) + 44;
    static const uint8_t turn[20] = {[5] = 1, [12] = 0xFF, [13] = 0xFF};
    memcpy(matrix, turn, sizeof turn);
    put_bytes("a.mp4", bytes.data, bytes.length);
    text_free(&bytes);
    opened = open_picture("a.mp4", PICTURE_COLOR);
    assert_true(opened.pixels->width == HEIGHT && opened.pixels->height == WIDTH);
    assert_true(is_white(opened.pixels, HEIGHT - 1, WIDTH - 1));
    picture_close(opened.picture);
}

static void bad_videos_are_refused(void **state) {
    (void)state;
    const char *const paths[] = {"cut.mp4", "cut.webm", "cut.gif"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        put_video(paths[i], "-movflags +faststart");
        Text bytes = get_file(paths[i]);
        put_bytes(paths[i], bytes.data, bytes.length - 60);
        text_free(&bytes);
        assert_refused(paths[i], MAX_SIDE, "it is cut short");
    }
    put_video("a.mp4", "-g 1");
    assert_refused("a.mp4", WIDTH - 1, "it is 32x16, and the limit is 31");
    put_file("notes.txt", "hello");
    assert_refused("notes.txt", MAX_SIDE, "a video: ");
    put_file("list.mp4", "ffconcat version 1.0\nfile a.mp4\n");
    assert_refused("list.mp4", MAX_SIDE, "not on whitelist");

    char *search_path = string_copy(getenv("PATH"));
    setenv("PATH", "nowhere", 1);
    assert_refused("a.mp4", MAX_SIDE, "cannot start ffmpeg: No such file or directory; install it");
    setenv("PATH", search_path, 1);
    free(search_path);
}

int main(void) {
    signal(SIGPIPE, SIG_IGN);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_gives_the_same_frames),
        cmocka_unit_test(frames_may_last_for_different_times),
        cmocka_unit_test(a_video_is_turned_upright),
        cmocka_unit_test(bad_videos_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
