// Videos and GIFs, for parameters, with 8 bits a channel.
//
// ffmpeg sends the frames down one pipe and their timestamps down another, a little ahead. Playing
// forward reads on. A rewind or a long jump starts another ffmpeg, at or before the wanted frame.
#include "video/video.h"

#include <math.h>
#include <string.h>

// Times here are in microseconds, as ffmpeg gives them.
enum {
    SECOND = 1000000,
    // WebM rounds timestamps to milliseconds, so a frame may show this much early.
    ROUNDING = 750,
    // A jump further ahead than this seeks, rather than decode all that lies between.
    LONG_JUMP = 2 * SECOND,
};
static const int64_t NEVER = INT64_MAX;

enum { TIME_PIPE = 3 };
static const char BAD_FRAME[] = "a frame cannot be decoded";

typedef struct {
    FreeState *free_state;
    motes_picture_in *picture;
    const char *path;
    FILE *file; // The host keeps it open, so another file may take its name.
    VideoSummary summary;
    Text color_filters;
    bool can_seek;
    int64_t start, length;
    Ffmpeg *decoder;
    Ffmpeg *next_loop; // Started ahead of time, so that looping does not wait for ffmpeg to load.
    int64_t shown;     // When the frame in `picture` starts, or NEVER if there is none.
    int64_t next;      // When the decoder's next frame starts, or NEVER after the last.
    int64_t given;     // `shown`, as of the last call.
} VideoReader;

// Starts with the first frame that is at least `offset` into the file, and passes the frames
// through `filters` to `output`.
static Ffmpeg *start_ffmpeg(const VideoReader *reader, int64_t offset, const char *filters,
                            const char *output, Error *error) {
    const VideoSummary *summary = &reader->summary;
    Text before = {0};
    text_add(&before, "-loglevel level+warning");
    // Seeking needs the file's own times. Without them, ffmpeg smooths over a jump in a stream's.
    if (reader->can_seek) text_add(&before, " -copyts");
    if (offset > 0) text_format(&before, " -ss %jdus", (intmax_t)offset);
    // A capture starts and ends wherever it was switched on and off, even within a frame.
    if (summary->starts_between_keys || string_is(summary->container.text, "mpegts"))
        text_add(&before, " -noxerror");
    // ffmpeg's own decoders for these drop the alpha.
    if (summary->has_side_alpha && string_is(summary->codec, "vp8"))
        text_add(&before, " -c:v libvpx");
    if (summary->has_side_alpha && string_is(summary->codec, "vp9"))
        text_add(&before, " -c:v libvpx-vp9");
    // Some decoders make up grey frames until the first key frame.
    bool waits_for_key = summary->starts_between_keys && offset == 0;
    char *after = string_format("-vf %s%s -fps_mode passthrough -enc_time_base 1/1000000 %s",
                                waits_for_key ? "select=key+selected_n," : "", filters, output);
    Ffmpeg *ffmpeg = video_start_ffmpeg(reader->file, reader->path, before.data, after, error);
    text_free(&before);
    free(after);
    return ffmpeg;
}

static Ffmpeg *start_decoder(const VideoReader *reader, int64_t offset, Error *error) {
    // The metadata filter prints the time only of a frame that has metadata, so each is given some.
    char *filters = string_format("settb=AVTB,metadata=add:key=motes:value=1,metadata=print:"
                                  "key=motes:direct=1:file=/dev/fd/%d,%s,format=rgba,vflip",
                                  TIME_PIPE, reader->color_filters.data);
    Ffmpeg *decoder = start_ffmpeg(reader, offset, filters, "-f rawvideo pipe:1", error);
    free(filters);
    return decoder;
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
    if (reader->shown != NEVER && ffmpeg_finish(reader->decoder, &(Error){0})) return true;
    return video_fail(reader->decoder, BAD_FRAME, error);
}

static bool read_frame(VideoReader *reader, Error *error) {
    size_t size = (size_t)reader->picture->width * reader->picture->height * 4;
    if (!ffmpeg_read(reader->decoder, reader->picture->pixels, size))
        return video_fail(reader->decoder, BAD_FRAME, error);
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

// ffmpeg turns frames upright, and their colours may be named only within them, so one is decoded.
static bool inspect_first_frame(VideoReader *reader, Error *error) {
    Ffmpeg *ffmpeg =
        start_ffmpeg(reader, 0, "showinfo", FFMPEG_TELLS_ALL " -frames:v 1 -f null -", error);
    if (!ffmpeg) return false;
    ffmpeg_finish(ffmpeg, &(Error){0});
    LogWords size = ffmpeg_find(ffmpeg, "^\\[Parsed_showinfo.* s:([0-9]+x[0-9]+)");
    char *rest = NULL;
    uint32_t width = (uint32_t)strtoul(size.text, &rest, 10);
    bool ok = size.is_found && !video_is_misread(ffmpeg)
                  ? allocate(reader, width, (uint32_t)strtoul(rest + 1, NULL, 10))
                  : video_fail(ffmpeg, BAD_FRAME, error);
    video_color_filters(ffmpeg, &reader->summary, reader->picture, &reader->color_filters);
    ffmpeg_destroy(ffmpeg);
    return ok;
}

static bool prepare(VideoReader *reader, Error *error) {
    VideoSummary *summary = &reader->summary;
    if (!video_scan(reader->file, reader->path, summary, error)) return false;
    // MP4 and Matroska mark the frames that decode on their own. Seeking in other formats can land
    // on one that does not, and give other pixels than playing would.
    reader->can_seek =
        string_is(summary->container.text, "mov") || string_is(summary->container.text, "matroska");
    // A size that is past the limit is refused before any frame is decoded.
    if (!allocate(reader, summary->width, summary->height) || !inspect_first_frame(reader, error) ||
        !use_decoder(reader, start_decoder(reader, 0, error), error))
        return false;
    reader->start = reader->next;
    reader->length = llround(fmin(fmax(summary->seconds * SECOND, 1), 1e15));
    return read_frame(reader, error);
}

static void free_reader(void *state) {
    VideoReader *reader = state;
    ffmpeg_destroy(reader->decoder);
    ffmpeg_destroy(reader->next_loop);
    text_free(&reader->color_filters);
    free(reader);
}

int video_open_picture(motes_file *file, motes_picture_in *picture) {
    VideoReader reader = {free_reader, picture, file->path, file->stream, .given = NEVER};
    file->state = memory_copy(&reader, sizeof reader);
    Error error = {0};
    return bridge_report(file, prepare(file->state, &error), &error);
}
