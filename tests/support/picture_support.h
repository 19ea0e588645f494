// Checks that the tests of the picture readers share.
#pragma once

#include "support.h"

#include "formats/picture.h"

enum { MAX_SIDE = 16384 };

typedef struct {
    Picture *picture; // The caller closes it.
    const Pixels *pixels;
} Opened;

static inline Opened open_picture(const char *path, PictureUse use) {
    Error error = {0};
    Picture *picture = picture_open(path, use, MAX_SIDE, &error);
    assert_no_error(&error);
    bool changed = false;
    const Pixels *pixels = picture_at(picture, 0, &changed, &error);
    assert_non_null(pixels);
    assert_true(changed);
    return (Opened){picture, pixels};
}

static inline void assert_refused(const char *path, uint32_t max_side, const char *words) {
    Error error = {0};
    assert_null(picture_open(path, PICTURE_COLOR, max_side, &error));
    assert_string_equal(error.problems[0].file, path);
    assert_error(&error, words);
}

// Cuts the file at every length that leaves its signature.
static inline void assert_every_cut_refused(const char *path) {
    Text whole = get_file(path);
    for (size_t length = 4; length < whole.length; length++) {
        remove("cut");
        file_skip_sync_of_new_names(true);
        put_bytes("cut", whole.data, length);
        assert_refused("cut", MAX_SIDE, "it is cut short");
    }
    text_free(&whole);
}
