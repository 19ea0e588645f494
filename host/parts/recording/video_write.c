#include "parts/recording/video_write.h"

#include "formats/format_file.h"
#include "lib/parallel.h"
#include "run/numbered.h"

#include <pthread.h>

// The frames that are being saved hold no more than this between them.
enum { MOST_BYTES_IN_HAND = 512 << 20 };

// A numbered picture that a thread is saving.
typedef struct {
    const Format *format;
    char *path;
    Image image;
    pthread_t thread;
    bool has_thread;
    Error error;
} Saving;

struct Video {
    char *path;
    motes_video_out shape;
    FormatFile file; // Closed, for numbered pictures.
    const Format *picture_format;
    Saving savings[VIDEO_MOST_IN_HAND];
    uint32_t in_hand;
    uint64_t frames;
    bool failed;
    Error lost_sound;
};

bool video_check_path(const char *path, Error *error) {
    if (formats_find(JOB_SAVE_VIDEO, path)) return true;
    if (formats_find(JOB_SAVE_PICTURE, path) && numbered_is_pattern(path)) return true;
    if (formats_explain(path, error)) return false;
    Text known = {0};
    formats_spell(JOB_SAVE_VIDEO, &known);
    fail_at(error, path, 0,
            "cannot record to this name; use%s, or a numbered pattern such as out/%%05d.png",
            text_string(&known));
    text_free(&known);
    return false;
}

ImageFormat video_format(const char *path, bool alpha) {
    const Format *format = formats_find(JOB_SAVE_VIDEO, path);
    if (!format) return image_format(path, alpha);
    return alpha && format->info.traits & MOTES_FORMAT_HAS_ALPHA ? IMAGE_CUTOUT : IMAGE_OPAQUE;
}

static bool begin(Video *video, Error *error) {
    const Format *format = formats_find(JOB_SAVE_VIDEO, video->path);
    if (format)
        return format_file_write(&video->file, format, video->path, error) &&
               format_file_call(&video->file, &(FormatCall){FORMAT_BEGIN_VIDEO, &video->shape},
                                error);
    video->picture_format = formats_find(JOB_SAVE_PICTURE, video->path);
    size_t size =
        (size_t)video->shape.width * video->shape.height * pixel_size(video->shape.format);
    if (format_writes_in_parallel(video->picture_format))
        video->in_hand =
            (uint32_t)MIN(parallel_shares(VIDEO_MOST_IN_HAND, 1), MOST_BYTES_IN_HAND / size);
    return file_make_folders(video->path, error);
}

uint32_t video_frames_in_hand(const Video *video) {
    return video->in_hand;
}

static void *save(void *context) {
    Saving *saving = context;
    file_skip_sync_of_new_names(true);
    image_save_as(saving->format, saving->path, &saving->image, &saving->error);
    file_skip_sync_of_new_names(false);
    return NULL;
}

// Only the first failure is reported, since the rest most likely have the same cause.
static void wait_for(Video *video, Saving *saving, Error *error) {
    if (saving->has_thread) pthread_join(saving->thread, NULL);
    if (!video->failed) error_merge(error, &saving->error);
    if (saving->error.count) video->failed = true;
    free(saving->path);
    *saving = (Saving){0};
}

static bool add_picture(Video *video, const Image *frame, Error *error) {
    Saving *saving = &video->savings[video->frames % MAX(video->in_hand, 1)];
    wait_for(video, saving, error);
    if (video->failed) return false;
    *saving = (Saving){video->picture_format, numbered_path(video->path, video->frames), *frame};
    // The first is waited for, so that a folder that cannot be written is known at once.
    saving->has_thread =
        video->in_hand && video->frames && !pthread_create(&saving->thread, NULL, save, saving);
    if (saving->has_thread) return true;
    save(saving);
    wait_for(video, saving, error);
    return !video->failed;
}

static void destroy(Video *video, Error *error) {
    format_file_close(&video->file, false, error);
    free(video->path);
    free(video);
}

Video *video_open(const char *path, const Image *shape, double fps, Error *error) {
    if (!video_check_path(path, error)) return NULL;
    Video *video = memory_new(sizeof *video);
    video->path = string_copy(path);
    video->shape =
        (motes_video_out){sizeof video->shape, shape->width, shape->height, shape->format, fps};
    if (begin(video, error)) return video;
    destroy(video, error);
    return NULL;
}

static bool add_frame(Video *video, const Image *frame, Error *error) {
    if (!video->file.format) return add_picture(video, frame, error);
    return format_file_call(&video->file, &(FormatCall){FORMAT_ADD_FRAME, (void *)frame->pixels},
                            error);
}

// For a call after one that failed. `error` may still hold the cause.
static bool fail_stopped(const Video *video, Error *error) {
    return error->count ? false : fail_at(error, video->path, 0, "the recording failed");
}

bool video_add(Video *video, const Image *frame, Error *error) {
    if (video->failed) return fail_stopped(video, error);
    if (frame->width != video->shape.width || frame->height != video->shape.height)
        return fail_at(error, video->path, 0, "a frame is %ux%u, but the recording is %ux%u",
                       frame->width, frame->height, video->shape.width, video->shape.height);
    video->failed = !add_frame(video, frame, error);
    if (!video->failed) video->frames++;
    return !video->failed;
}

void video_add_sound(Video *video, int64_t first, const int16_t *frames, size_t count) {
    if (!video->file.format || !video->file.format->info.add_sound || video->lost_sound.count)
        return;
    FormatCall call = {FORMAT_ADD_SOUND, (void *)frames, (uint64_t)first, (uint32_t)count};
    format_file_call(&video->file, &call, &video->lost_sound);
}

// The plugin may keep a file that lacks something, and then this keeps it too, and fails.
static bool finish_file(Video *video, Error *error) {
    if (!video->frames) return fail_at(error, video->path, 0, "no frames were recorded");
    error_merge(error, &video->lost_sound);
    bool keep = format_file_call(&video->file, &(FormatCall){FORMAT_END_VIDEO}, error);
    bool is_whole = !video->file.failures;
    return format_file_close(&video->file, keep, error) && is_whole;
}

bool video_close(Video *video, Error *error) {
    if (!video) return true;
    for (uint32_t i = 0; i < video->in_hand; i++)
        wait_for(video, &video->savings[(video->frames + i) % video->in_hand], error);
    bool ok = true;
    if (video->failed)
        ok = fail_stopped(video, error);
    else if (video->file.format)
        ok = finish_file(video, error);
    destroy(video, error);
    return ok;
}
