// Videos and GIFs, for parameters, with 8 bits a channel.
//
// ffmpeg sends the frames down one pipe and their timestamps down another, a little ahead. Playing
// forward reads on. A rewind or a long jump starts another ffmpeg, at or before the wanted frame.
#include "video/video.h"
#include "video/video_scan.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

// Times here are in microseconds, by the file's own timestamps.
enum {
    SECOND = 1000000,
    // WebM rounds timestamps to milliseconds, so a frame may show this much early.
    ROUNDING = 750,
    // A jump further ahead than this seeks, rather than decode all that lies between.
    LONG_JUMP = 2 * SECOND,
};
static const int64_t NEVER = INT64_MAX;

enum { FRAME_PIPE = 1, TIME_PIPE = 3 };

typedef struct {
    FreeState *free_state;
    motes_picture_in *picture;
    const char *path;
    FILE *file; // The host keeps it open, so another file may take its name.
    bool can_seek;
    int64_t start, length;
    Ffmpeg *decoder;
    Ffmpeg *next_loop; // Started ahead of time, so that looping does not wait for ffmpeg to load.
    int64_t shown;     // When the frame in `picture` starts, or NEVER if there is none.
    int64_t next;      // When the decoder's next frame starts, or NEVER after the last.
    int64_t given;     // `shown`, as of the last call.
} VideoReader;

static Ffmpeg *start_ffmpeg(const VideoReader *reader, const char *options, Error *error) {
    FfmpegJob job = {.path = reader->path,
                     .options = options,
                     .time_limit = FFMPEG_TIME_LIMIT,
                     .input = reader->file};
    return ffmpeg_start(&job, error);
}

// Starts with the first frame that is at least `offset` into the file.
static Ffmpeg *start_decoder(const VideoReader *reader, int64_t offset, Error *error) {
    Text options = {0};
    if (offset > 0) text_format(&options, "-ss %jdus ", (intmax_t)offset);
    // The metadata filter prints the time only of a frame that has metadata, so each is given some.
    text_format(&options,
                VIDEO_INPUT_OPTIONS
                " -vf settb=AVTB,metadata=add:key=motes:value=1,"
                "metadata=print:key=motes:direct=1:file=/dev/fd/%d,"
                "scale=%u:%u:flags=bicubic+accurate_rnd+full_chroma_int,format=rgba,vflip "
                "-fps_mode passthrough -enc_time_base 1/1000000 -f rawvideo pipe:%d",
                TIME_PIPE, reader->picture->width, reader->picture->height, FRAME_PIPE);
    Ffmpeg *decoder = start_ffmpeg(reader, options.data, error);
    text_free(&options);
    return decoder;
}

// For output that ended too soon.
static bool fail_ended(Ffmpeg *ffmpeg, Error *error) {
    if (!ffmpeg_finish(ffmpeg, error)) return false;
    return ffmpeg_fail(ffmpeg, "a frame cannot be decoded", error);
}

// From a line such as "frame:3 pts:120000 pts_time:0.12".
static bool read_next_time(VideoReader *reader, Error *error) {
    char line[200];
    while (fgets(line, sizeof line, ffmpeg_stream(reader->decoder, TIME_PIPE))) {
        const char *time = strstr(line, " pts:");
        if (!time) continue;
        int64_t next = strtoll(time + strlen(" pts:"), NULL, 10);
        reader->next = CLAMP(next, INT64_MIN / 4, INT64_MAX / 4); // So that sums cannot overflow.
        // Time must not run backwards, or the frame would depend on how it was reached.
        if (reader->shown != NEVER) reader->next = MAX(reader->next, reader->shown);
        return true;
    }
    reader->next = NEVER;
    return reader->shown == NEVER ? fail_ended(reader->decoder, error)
                                  : ffmpeg_finish(reader->decoder, error);
}

static bool read_frame(VideoReader *reader, Error *error) {
    size_t size = (size_t)reader->picture->width * reader->picture->height * 4;
    if (!ffmpeg_read(reader->decoder, reader->picture->pixels, size))
        return fail_ended(reader->decoder, error);
    reader->shown = reader->next;
    return read_next_time(reader, error);
}

// Takes `decoder`, which is null if it did not start, and learns the time of its first frame.
static bool use_decoder(VideoReader *reader, Ffmpeg *decoder, Error *error) {
    ffmpeg_destroy(reader->decoder);
    reader->decoder = decoder;
    reader->shown = NEVER;
    if (!decoder) return false;
    return read_next_time(reader, error);
}

// Makes the next frame one that starts at or before `time`. Nothing says how long before that the
// wanted frame starts, so this tries further and further back.
static bool seek(VideoReader *reader, int64_t time, Error *error) {
    for (int64_t margin = SECOND / 4; reader->can_seek && margin < time - reader->start;
         margin *= 8) {
        Error ignored = {0};
        Ffmpeg *decoder = start_decoder(reader, time - reader->start - margin, &ignored);
        if (use_decoder(reader, decoder, &ignored) && reader->next <= time) return true;
    }
    Ffmpeg *decoder = reader->next_loop ? reader->next_loop : start_decoder(reader, 0, error);
    reader->next_loop = NULL;
    return use_decoder(reader, decoder, error);
}

static bool show(VideoReader *reader, int64_t time, Error *error) {
    bool is_behind = reader->shown != NEVER && time < reader->shown;
    bool is_far_ahead = reader->can_seek && time - LONG_JUMP > reader->next;
    if ((is_behind || is_far_ahead) && !seek(reader, time, error)) return false;
    while (reader->shown == NEVER || reader->next <= time)
        if (!read_frame(reader, error)) return false;
    if (!reader->next_loop && reader->shown > reader->start &&
        time + SECOND > reader->start + reader->length)
        reader->next_loop = start_decoder(reader, 0, &(Error){0});
    return true;
}

int video_seek_picture(motes_file *file, motes_picture_in *picture, double seconds) {
    VideoReader *reader = file->state;
    double length = (double)reader->length, offset = fmod(seconds * SECOND + ROUNDING, length);
    if (!isfinite(offset)) offset = 0;
    if (offset < 0) offset += length;
    Error error = {0};
    bool ok = show(reader, reader->start + (int64_t)offset, &error);
    picture->has_changed = reader->shown != reader->given;
    reader->given = reader->shown;
    return bridge_report(file, ok, &error);
}

static bool allocate(const VideoReader *reader, uint32_t width, uint32_t height) {
    motes_picture_in *picture = reader->picture;
    return picture->allocate(picture, width, height,
                             picture->is_data ? MOTES_PIXELS_DATA8 : MOTES_PIXELS_SRGB8);
}

// ffmpeg turns frames upright, so the size comes from decoding one. PGM starts "P5\nWIDTH HEIGHT".
static bool read_upright_size(VideoReader *reader, Error *error) {
    Ffmpeg *ffmpeg = start_ffmpeg(
        reader, VIDEO_INPUT_OPTIONS " -frames:v 1 -c:v pgm -f image2pipe pipe:1", error);
    if (!ffmpeg) return false;
    FILE *header = ffmpeg_stream(ffmpeg, FRAME_PIPE);
    char kind[8], size[32], *rest = size;
    bool ok = fgets(kind, sizeof kind, header) && fgets(size, sizeof size, header);
    if (!ok) fail_ended(ffmpeg, error);
    if (ok) {
        uint32_t width = (uint32_t)strtoul(rest, &rest, 10);
        ok = allocate(reader, width, (uint32_t)strtoul(rest, NULL, 10));
    }
    ffmpeg_destroy(ffmpeg);
    return ok;
}

// MP4 and Matroska mark the frames that decode on their own. Seeking in other formats can land on
// one that does not, and give other pixels than playing would.
static bool has_key_frame_index(FILE *file) {
    char start[8];
    return pread(fileno(file), start, sizeof start, 0) == sizeof start &&
           (memcmp(start + 4, "ftyp", 4) == 0 || memcmp(start, "\x1A\x45\xDF\xA3", 4) == 0);
}

static bool prepare(VideoReader *reader, Error *error) {
    VideoSummary summary;
    if (!video_scan(reader->file, reader->path, &summary, error)) return false;
    // A size that is past the limit is refused before any frame is decoded.
    if (!allocate(reader, summary.width, summary.height) || !read_upright_size(reader, error) ||
        !use_decoder(reader, start_decoder(reader, 0, error), error))
        return false;
    reader->start = reader->next;
    reader->length = llround(fmin(fmax(summary.seconds * SECOND, 1), 1e15));
    return read_frame(reader, error);
}

static void free_reader(void *state) {
    VideoReader *reader = state;
    ffmpeg_destroy(reader->decoder);
    ffmpeg_destroy(reader->next_loop);
    free(reader);
}

int video_open_picture(motes_file *file, motes_picture_in *picture) {
    VideoReader reader = {free_reader,
                          picture,
                          file->path,
                          file->stream,
                          .can_seek = has_key_frame_index(file->stream),
                          .given = NEVER};
    file->state = memory_copy(&reader, sizeof reader);
    Error error = {0};
    return bridge_report(file, prepare(file->state, &error), &error);
}
