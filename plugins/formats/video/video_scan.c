#include "video/video_scan.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

// ffmpeg does not notice a GIF that is cut within its last frame. A whole one ends in a semicolon.
static bool is_cut_gif(FILE *file) {
    int descriptor = fileno(file);
    char start[4], end[2];
    if (pread(descriptor, start, 4, 0) != 4 || memcmp(start, "GIF8", 4) != 0) return false;
    return pread(descriptor, end, 2, lseek(descriptor, 0, SEEK_END) - 2) != 2 ||
           memcmp(end, "\0;", 2) != 0;
}

// Passes over one separator, if the text starts with it.
static char *after(char *text, char separator) {
    return *text == separator ? text + 1 : text;
}

// The framecrc format is a header that holds "#tb 0: 1/12800", the unit of time, and then a line
// for each packet: "stream, decoding time, showing time, duration, size, checksum[, F=flags]".
static void read_packet_list(FILE *list, VideoSummary *summary) {
    enum { STREAM, DECODING_TIME, SHOWING_TIME, DURATION, NUMBER_COUNT, DISCARD_FLAG = 4 };
    double unit = 0, first = INFINITY, end = -INFINITY;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, list) > 0;) {
        char *rest = line;
        if (string_starts(line, "#tb 0:")) {
            unit = strtod(line + strlen("#tb 0:"), &rest);
            unit /= strtod(after(rest, '/'), NULL);
        } else if (string_starts(line, "#dimensions 0:")) {
            summary->width = (uint32_t)strtoul(line + strlen("#dimensions 0:"), &rest, 10);
            summary->height = (uint32_t)strtoul(after(rest, 'x'), NULL, 10);
        }
        const char *flags = strstr(line, "F=");
        if (!string_starts(line, "0,") || (flags && strtol(flags + 2, NULL, 16) & DISCARD_FLAG))
            continue;
        double numbers[NUMBER_COUNT];
        for (int i = 0; i < NUMBER_COUNT; i++) numbers[i] = strtod(after(rest, ','), &rest);
        // A time that the file does not give is hugely negative.
        double start = fmax(numbers[DECODING_TIME], numbers[SHOWING_TIME]);
        first = fmin(first, start);
        end = fmax(end, start + numbers[DURATION]);
        summary->frames++;
    }
    summary->seconds = (end - first) * unit;
    free(line);
}

bool video_scan(FILE *file, const char *path, VideoSummary *summary, Error *error) {
    *summary = (VideoSummary){0};
    if (is_cut_gif(file)) return fail_at(error, path, 0, "it is cut short or damaged");
    FfmpegJob job = {.path = path,
                     .options = VIDEO_INPUT_OPTIONS " -c copy -f framecrc pipe:1",
                     .time_limit = FFMPEG_TIME_LIMIT,
                     .input = file};
    Ffmpeg *ffmpeg = ffmpeg_start(&job, error);
    if (!ffmpeg) return false;
    read_packet_list(ffmpeg_stream(ffmpeg, 1), summary);
    Error failure = {0};
    bool ok = ffmpeg_finish(ffmpeg, &failure);
    if (ffmpeg_logged_error(ffmpeg) || (ok && !summary->frames))
        ok = ffmpeg_fail(ffmpeg, "it is cut short, damaged or not a video", error);
    else if (!ok)
        fail_at(error, path, 0, "it cannot be read as a video: %s", failure.problems[0].message);
    ffmpeg_destroy(ffmpeg);
    return ok;
}
