#include "parts/pictures/picture.h"

#include "base/file.h"
#include "base/path.h"
#include "parts/pictures/bitmap.h"
#include "parts/video/video_read.h"

#include <string.h>
#include <unistd.h>

struct Picture {
    Pixels still;
    VideoReader *video; // Null for a still picture.
    bool still_was_given;
};

static const struct {
    const char *signature; // The file's first bytes.
    bool (*read)(FILE *file, Bitmap *bitmap, Error *error);
} still_formats[] = {
    {"\x89PNG", bitmap_read_png},
    {"\xFF\xD8\xFF", bitmap_read_jpeg},
    {"#?", bitmap_read_hdr},
};

static bool has_still_extension(const char *path) {
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".hdr"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (path_has_extension(path, extensions[i])) return true;
    return false;
}

static bool read_file(Picture *picture, FILE *file, const PictureRequest *request, Error *error) {
    char start[8] = "";
    if (pread(fileno(file), start, sizeof start - 1, 0) <= 0)
        return fail_at(error, request->path, 0, "it is empty");
    for (size_t i = 0; i < COUNT_OF(still_formats); i++) {
        if (!string_starts(start, still_formats[i].signature)) continue;
        Bitmap bitmap = {.request = request, .orientation = 1};
        bool ok = still_formats[i].read(file, &bitmap, error) &&
                  bitmap_to_pixels(&bitmap, &picture->still, error);
        free(bitmap.data);
        return ok;
    }
    if (has_still_extension(request->path) && !string_starts(start, "GIF8"))
        return fail_at(error, request->path, 0, "it is not a PNG, JPEG or Radiance HDR picture");
    picture->video = video_reader_open(file, request, error);
    return picture->video;
}

Picture *picture_open(const char *path, PictureUse use, uint32_t max_side, Error *error) {
    uint64_t size = 0;
    FILE *file = file_open(path, &size, error);
    if (!file) return NULL;
    Picture *picture = memory_new(sizeof *picture);
    bool ok = read_file(picture, file, &(PictureRequest){path, use, max_side}, error);
    if (!picture->video) fclose(file);
    if (ok) return picture;
    picture_close(picture);
    return NULL;
}

void picture_close(Picture *picture) {
    if (!picture) return;
    video_reader_close(picture->video);
    free(picture->still.data);
    free(picture);
}

bool picture_is_video(const Picture *picture) {
    return picture->video;
}

const Pixels *picture_at(Picture *picture, double seconds, bool *changed, Error *error) {
    if (picture->video) return video_reader_at(picture->video, seconds, changed, error);
    *changed = !picture->still_was_given;
    picture->still_was_given = true;
    return &picture->still;
}
