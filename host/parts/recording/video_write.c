#include "parts/recording/video_write.h"

#include "base/file.h"
#include "base/number.h"
#include "base/parts.h"
#include "base/path.h"
#include "parts/ffmpeg/video_scan.h"
#include "parts/recording/soundtrack.h"
#include "run/numbered.h"

#include <math.h>

// Without colour tags, players guess the colours from the picture's size.
// ffmpeg 7 takes the tags from the frames, not from its options, so setparams puts them there.
#define YUV_OPTIONS(before, pixels)                                                                \
    "-vf " before "scale=out_color_matrix=bt709:out_range=tv,format=" pixels ","                   \
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv "                   \
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv "
// 4:2:0 needs even sizes.
#define YUV_420 YUV_OPTIONS("pad=ceil(iw/2)*2:ceil(ih/2)*2,", "yuv420p")

// Added to ffmpeg's time limit. An encoder holds dozens of frames, and ends by encoding them all.
static const double SECONDS_PER_MEGAPIXEL = 10;

typedef struct {
    const char *extension;
    const char *options; // For ffmpeg's output, separated by spaces.
    double max_fps;
    bool has_alpha;
    const char *sound_options; // For adding sound to the finished video, or null.
} Container;

static const Container formats[] = {
    {".mp4", YUV_420 "-c:v libx264 -preset fast -crf 17 -movflags +faststart -f mp4", INFINITY,
     .sound_options = "-c:a aac -b:a 256k -movflags +faststart -f mp4"},
    {".webm", YUV_420 "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm", INFINITY,
     .sound_options = "-c:a libopus -b:a 192k -f webm"},
    {".mov", YUV_OPTIONS("", "yuva444p10le") "-c:v prores_ks -profile:v 4444 -qscale:v 4 -f mov",
     INFINITY, true, .sound_options = "-c:a pcm_s16le -f mov"},
    // One palette for the whole video would hold every frame in memory, so each has its own.
    // Browsers slow a GIF to a crawl if its frames are shorter than 1/50 s.
    {".gif",
     "-vf format=rgb24,split[a][b];[a]palettegen=stats_mode=single[p];"
     "[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4 -f gif",
     50},
};

struct Video {
    char *path;
    const Container *format; // Null for numbered pictures.
    uint32_t width, height;
    uint64_t frames;
    uint64_t stride; // One in this many frames is kept, to stay within the format's rate.
    NewFile file;    // ffmpeg writes it by its temporary name.
    Ffmpeg *encoder;
    double fps;
    Soundtrack soundtrack;
    bool failed;
};

static const Container *find_format(const char *path) {
    for (const Container *format = formats; format < formats + COUNT_OF(formats); format++)
        if (path_has_extension(path, format->extension)) return format;
    return NULL;
}

bool video_check_path(const char *path, Error *error) {
    if (path_has_extension(path, ".exr") && parts_explain(".exr", error)) return false;
    bool is_picture = path_has_extension(path, ".png") || path_has_extension(path, ".exr");
    if (find_format(path) || (is_picture && numbered_is_pattern(path))) return true;
    return fail_at(error, path, 0,
                   "cannot record to this name; use .mp4, .webm, .gif, .mov, or a "
                   "numbered pattern such as out/%%05d.png or .exr");
}

ImageFormat video_format(const char *path, bool alpha) {
    const Container *format = find_format(path);
    return image_format(path, alpha && (!format || format->has_alpha));
}

static bool start_encoder(Video *video, double fps, Error *error) {
    video->stride = (uint64_t)fmax(ceil(fps / video->format->max_fps), 1);
    if (!new_file_open(&video->file, video->path, error)) return false;
    double rate = fps / (double)video->stride;
    // ffmpeg gives a GIF's last frame the delay of the one before, and a lone frame none.
    char last_delay[32] = "";
    if (string_is(video->format->extension, ".gif"))
        snprintf(last_delay, sizeof last_delay, " -final_delay %.0f", 100 / rate);
    char *options = string_format(
        "-y -f rawvideo -pixel_format %s -video_size %ux%u -framerate %s -i pipe:0 %s%s",
        video->format->has_alpha ? "rgba" : "rgb0", video->width, video->height,
        number_double(rate).text, video->format->options, last_delay);
    double megapixels = 1e-6 * video->width * video->height;
    FfmpegJob job = {.path = video->path,
                     .options = options,
                     .time_limit = FFMPEG_TIME_LIMIT + SECONDS_PER_MEGAPIXEL * megapixels,
                     .output = video->file.temporary};
    video->encoder = ffmpeg_start(&job, error);
    free(options);
    return video->encoder;
}

static void destroy(Video *video, Error *error) {
    ffmpeg_destroy(video->encoder); // First, or it could make the temporary file again.
    new_file_close(&video->file, false, error);
    soundtrack_free(&video->soundtrack);
    free(video->path);
    free(video);
}

Video *video_open(const char *path, uint32_t width, uint32_t height, double fps, Error *error) {
    if (!video_check_path(path, error)) return NULL;
    if (!width || !height || !(fps > 0)) {
        fail_at(error, path, 0, "cannot record %ux%u at %g frames a second", width, height, fps);
        return NULL;
    }
    Video *video = memory_new(sizeof *video);
    *video = (Video){.path = string_copy(path),
                     .format = find_format(path),
                     .width = width,
                     .height = height,
                     .fps = fps};
    if (video->format ? start_encoder(video, fps, error) : file_make_folders(path, error))
        return video;
    destroy(video, error);
    return NULL;
}

static bool pipe_frame(Video *video, const Image *frame, Error *error) {
    if (video->frames % video->stride) return true;
    if (ffmpeg_write(video->encoder, frame->pixels, (size_t)frame->width * frame->height * 4))
        return true;
    if (!ffmpeg_finish(video->encoder, error)) return false;
    return ffmpeg_fail(video->encoder, "ffmpeg stopped before the last frame", error);
}

static bool save_frame(const Video *video, const Image *frame, Error *error) {
    char *path = numbered_path(video->path, video->frames);
    file_skip_sync_of_new_names(true);
    bool ok = image_save(path, frame, error);
    file_skip_sync_of_new_names(false);
    free(path);
    return ok;
}

// For a call after one that failed. `error` may still hold the cause.
static bool fail_stopped(const Video *video, Error *error) {
    return error->count ? false : fail_at(error, video->path, 0, "the recording failed");
}

bool video_add(Video *video, const Image *frame, Error *error) {
    if (video->failed) return fail_stopped(video, error);
    if (frame->width != video->width || frame->height != video->height)
        return fail_at(error, video->path, 0, "a frame is %ux%u, but the recording is %ux%u",
                       frame->width, frame->height, video->width, video->height);
    video->failed =
        video->format ? !pipe_frame(video, frame, error) : !save_frame(video, frame, error);
    if (!video->failed) video->frames++;
    return !video->failed;
}

void video_add_sound(Video *video, int64_t first, const SoundFrame *frames, size_t count) {
    if (video->format && video->format->sound_options)
        soundtrack_add(&video->soundtrack, first, frames, count);
}

// ffmpeg's exit status is not proof of a whole video, so the file is read back.
static bool check_whole(const Video *video, FILE *stream, Error *error) {
    VideoSummary summary;
    Error cause = {0};
    if (!video_scan(stream, video->path, &summary, &cause))
        return fail_at(error, video->path, 0, "the film is not whole (is the disk full?): %s",
                       cause.problems[0].message);
    uint64_t frames = DIVIDE_UP(video->frames, video->stride);
    if (summary.frames >= frames) return true;
    return fail_at(error, video->path, 0,
                   "the film is not whole (is the disk full?): it has %ju of its %ju frames",
                   (uintmax_t)summary.frames, (uintmax_t)frames);
}

// If the sound cannot be joined on, the pictures are kept without it.
static bool keep_with_sound(Video *video, Error *error) {
    NewFile joined = {0};
    bool ok =
        soundtrack_join(&video->soundtrack, video->file.stream, (double)video->frames / video->fps,
                        video->format->sound_options, video->path, &joined, error) &&
        check_whole(video, joined.stream, error);
    if (new_file_close(&joined, ok, error)) return true;
    if (!new_file_close(&video->file, true, error)) return false;
    return fail_at(error, video->path, 0, "it is saved, but without its sound");
}

static bool finish_file(Video *video, Error *error) {
    if (!video->frames) return fail_at(error, video->path, 0, "no frames were recorded");
    if (!ffmpeg_finish(video->encoder, error)) return false;
    if (!check_whole(video, video->file.stream, error)) return false;
    if (video->soundtrack.has_sound) return keep_with_sound(video, error);
    return new_file_close(&video->file, true, error);
}

bool video_close(Video *video, Error *error) {
    if (!video) return true;
    bool ok =
        video->failed ? fail_stopped(video, error) : !video->format || finish_file(video, error);
    destroy(video, error);
    return ok;
}
