// Frames are piped to ffmpeg. Sound is kept aside, and joined to them at the end, so it may start
// at any moment.
#include "lib/file.h"
#include "lib/number.h"
#include "lib/path.h"
#include "video/video.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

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
    const char *if_lacking;    // For an ffmpeg that was built without the encoder, or null.
} Container;

static const Container containers[] = {
    {".mp4", YUV_420 "-c:v libx264 -preset fast -crf 17 -movflags +faststart -f mp4", INFINITY,
     .sound_options = "-c:a aac -b:a 256k -movflags +faststart -f mp4",
     .if_lacking = "this ffmpeg lacks libx264, which .mp4 needs; record .webm or .mov instead"},
    {".webm", YUV_420 "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm", INFINITY,
     .sound_options = "-c:a libopus -b:a 192k -f webm",
     .if_lacking = "this ffmpeg lacks libvpx, which .webm needs; record .mov instead"},
    {".mov", YUV_OPTIONS("", "yuva444p10le") "-c:v prores_ks -profile:v 4444 -qscale:v 4 -f mov",
     INFINITY, true, .sound_options = "-c:a pcm_s16le -f mov"},
    // One palette for the whole video would hold every frame in memory, so each has its own.
    // Browsers slow a GIF to a crawl if its frames are shorter than 1/50 s.
    {".gif",
     "-vf format=rgb24,split[a][b];[a]palettegen=stats_mode=single[p];"
     "[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4 -f gif",
     50},
};

enum { SOUND_FRAME_BYTES = 2 * sizeof(int16_t) };
static const char NO_ROOM[] = "there is no room for the film's sound; set TMPDIR";

typedef struct {
    FreeState *free_state;
    const Container *container;
    motes_video_out shape;
    uint64_t frames;
    uint64_t stride; // One in this many frames is kept, to stay within the container's rate.
    Ffmpeg *encoder;
    int sound; // A scratch file, or -1.
    bool has_lost_sound;
} Writer;

static void free_writer(void *state) {
    Writer *writer = state;
    ffmpeg_destroy(writer->encoder);
    if (writer->sound >= 0) close(writer->sound);
    free(writer);
}

int video_begin(motes_file *file, const motes_video_out *shape) {
    const Container *container = containers;
    while (!path_has_extension(file->path, container->extension)) container++;
    uint64_t stride = (uint64_t)fmax(ceil(shape->fps / container->max_fps), 1);
    Writer *writer = file->state = memory_new(sizeof *writer);
    *writer = (Writer){free_writer, container, *shape, .stride = stride, .sound = -1};
    double rate = shape->fps / (double)stride;
    // ffmpeg gives a GIF's last frame the delay of the one before, and a lone frame none.
    char last_delay[32] = "";
    if (string_is(container->extension, ".gif"))
        snprintf(last_delay, sizeof last_delay, " -final_delay %.0f", 100 / rate);
    char *options = string_format(
        "-y -f rawvideo -pixel_format %s -video_size %ux%u -framerate %s -i pipe:0 %s%s",
        container->has_alpha ? "rgba" : "rgb0", shape->width, shape->height,
        number_double(rate).text, container->options, last_delay);
    double megapixels = 1e-6 * shape->width * shape->height;
    FfmpegJob job = {.path = file->path,
                     .options = options,
                     .time_limit = FFMPEG_TIME_LIMIT + SECONDS_PER_MEGAPIXEL * megapixels,
                     .output = file->temporary};
    Error error = {0};
    writer->encoder = ffmpeg_start(&job, &error);
    free(options);
    return bridge_report(file, writer->encoder, &error);
}

static bool finish_encoder(const Writer *writer, Error *error) {
    // An encoder's own options are unknown without it, and ffmpeg looks at those first.
    static const char LACKS[] = "Unknown encoder|Unrecognized option '(preset|crf|cpu-used|row-mt)";
    if (!ffmpeg_was_stopped(writer->encoder) && writer->container->if_lacking &&
        ffmpeg_find(writer->encoder, LACKS).is_found)
        return fail(error, "%s", writer->container->if_lacking);
    return ffmpeg_finish(writer->encoder, error);
}

int video_add_frame(motes_file *file, const void *pixels) {
    Writer *writer = file->state;
    if (writer->frames++ % writer->stride) return 1;
    if (ffmpeg_write(writer->encoder, pixels,
                     (size_t)writer->shape.width * writer->shape.height * 4))
        return 1;
    Error error = {0};
    if (finish_encoder(writer, &error))
        ffmpeg_fail(writer->encoder, "ffmpeg stopped before the last frame", &error);
    return bridge_report(file, false, &error);
}

int video_add_sound(motes_file *file, uint64_t first, const int16_t *frames, uint32_t count) {
    Writer *writer = file->state;
    Error error = {0};
    if (writer->sound < 0) writer->sound = file_open_scratch(&error);
    size_t size = (size_t)count * SOUND_FRAME_BYTES;
    if (writer->sound >= 0 &&
        pwrite(writer->sound, frames, size, (off_t)first * SOUND_FRAME_BYTES) != (ssize_t)size)
        fail(&error, NO_ROOM);
    if (error.count) writer->has_lost_sound = true;
    return bridge_report(file, !error.count, &error);
}

// ffmpeg's exit status is not proof of a whole video, so the file is read back.
static bool check_whole(const motes_file *file, FILE *stream, Error *error) {
    const Writer *writer = file->state;
    VideoSummary summary;
    Error cause = {0};
    if (!video_scan(stream, file->path, &summary, &cause))
        return fail(error, "the film is not whole (is the disk full?): %s",
                    cause.problems[0].message);
    uint64_t frames = DIVIDE_UP(writer->frames, writer->stride);
    if (summary.frames >= frames) return true;
    return fail(error, "the film is not whole (is the disk full?): it has %ju of its %ju frames",
                (uintmax_t)summary.frames, (uintmax_t)frames);
}

// Writes the pictures of the file, with the sound, to `output`.
static bool join_sound(const motes_file *file, const char *output, Error *error) {
    const Writer *writer = file->state;
    double seconds = (double)writer->frames / writer->shape.fps;
    if (ftruncate(writer->sound, llround(seconds * MOTES_SOUND_RATE) * SOUND_FRAME_BYTES) != 0)
        return fail(error, NO_ROOM);
    char *options = string_format(
        "-y -i file:/dev/stdin -f s16le -ar %d -ac 2 -i file:/proc/%d/fd/%d "
        "-map 0:v -map 1:a -c:v copy %s",
        MOTES_SOUND_RATE, (int)getpid(), writer->sound, writer->container->sound_options);
    FfmpegJob job = {file->path, options, FFMPEG_TIME_LIMIT, .output = output,
                     .input = file->stream};
    Ffmpeg *ffmpeg = ffmpeg_start(&job, error);
    bool ok = ffmpeg && ffmpeg_finish(ffmpeg, error);
    ffmpeg_destroy(ffmpeg);
    free(options);
    return ok;
}

// The file with sound takes the place of the one without, and its permissions, only if it is whole.
static bool replace_with_sound(const motes_file *file, Error *error) {
    char *path = string_format("%s-sound", file->temporary);
    FILE *joined = join_sound(file, path, error) ? file_open(path, &(uint64_t){0}, error) : NULL;
    struct stat silent;
    bool ok =
        joined && check_whole(file, joined, error) && fstat(fileno(file->stream), &silent) == 0;
    if (ok) {
        fchmod(fileno(joined), silent.st_mode);
        fsync(fileno(joined));
        ok = rename(path, file->temporary) == 0;
    }
    if (joined) fclose(joined);
    if (!ok) unlink(path);
    free(path);
    return ok;
}

int video_end(motes_file *file) {
    const Writer *writer = file->state;
    Error error = {0};
    bool ok = finish_encoder(writer, &error) && check_whole(file, file->stream, &error);
    if (ok && (writer->has_lost_sound || (writer->sound >= 0 && !replace_with_sound(file, &error))))
        fail(&error, "it is saved, but without its sound");
    return bridge_report(file, ok, &error);
}
