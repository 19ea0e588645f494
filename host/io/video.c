#include "io/video.h"

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "io/series.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// 4:2:0 needs even sizes. Without the tags, players guess the colours from the picture's size.
#define YUV_OPTIONS                                                                                \
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p "  \
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv "

typedef struct {
    const char *extension;
    const char *options; // For ffmpeg's output, separated by spaces.
    double top_rate;     // Frames a second.
} Format;

static const Format formats[] = {
    {".mp4", YUV_OPTIONS "-c:v libx264 -preset fast -crf 17 -movflags +faststart -f mp4", INFINITY},
    {".webm", YUV_OPTIONS "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm", INFINITY},
    // One palette for the whole film would hold every frame in memory, so each has its own.
    // Browsers slow a GIF to a crawl if its frames are shorter than 1/50 s.
    {".gif",
     "-vf format=rgb24,split[a][b];[a]palettegen=stats_mode=single[p];"
     "[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4 -f gif",
     50},
};

struct Video {
    char *path;
    const Format *format; // Null for numbered PNG files.
    uint32_t width, height;
    uint64_t frames;
    NewFile file;   // ffmpeg writes it by its temporary name.
    pid_t encoder;  // Zero once it has been waited for.
    int input, log; // Its standard input, and a file that takes all it prints.
    bool failed;
};

static const Format *find_format(const char *path) {
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (path_has_extension(path, format->extension)) return format;
    return NULL;
}

bool video_check_path(const char *path, Error *error) {
    if (find_format(path) || (path_has_extension(path, ".png") && series_is_pattern(path)))
        return true;
    return fail_at(error, path, 0,
                   "cannot record to this name; use .mp4, .webm, .gif, or a "
                   "numbered pattern such as out/%%05d.png");
}

// Ends with a null.
static Strings encoder_arguments(const Video *video, double fps) {
    char *options = string_format(
        "ffmpeg -hide_banner -loglevel error -y -f rawvideo -pixel_format rgb0 -video_size %ux%u "
        "-framerate %s -i pipe:0 %s",
        video->width, video->height, number_double(MIN(fps, video->format->top_rate)).text,
        video->format->options);
    Strings arguments = {0};
    for (char *rest = options; rest;) strings_add(&arguments, strsep(&rest, " "));
    free(options);
    // The prefix stops ffmpeg from taking any name for an option or a protocol.
    array_push(&arguments, string_format("file:%s", video->file.temporary));
    strings_add(&arguments, NULL);
    return arguments;
}

// Returns an errno value.
static int spawn_encoder(Video *video, int input, double fps) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, video->log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, video->log, STDERR_FILENO);
    // In a group of its own it misses Ctrl-C, and finishes the file when its input ends.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    Strings arguments = encoder_arguments(video, fps);
    int result =
        posix_spawnp(&video->encoder, "ffmpeg", &actions, &attributes, arguments.items, environ);
    strings_free(&arguments);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

static bool start_encoder(Video *video, double fps, Error *error) {
    if (!new_file_open(&video->file, video->path, error)) return false;
    int ends[2];
    video->log = memfd_create("ffmpeg-log", MFD_CLOEXEC);
    if (video->log < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return fail_at(error, video->path, 0, "cannot start ffmpeg: %s", strerror(errno));
    video->input = ends[1];
    fcntl(video->input, F_SETPIPE_SZ, 1 << 20); // Fewer waits, where it is allowed.
    int result = spawn_encoder(video, ends[0], fps);
    close(ends[0]);
    if (!result) return true;
    video->encoder = 0;
    return fail_at(error, video->path, 0,
                   "cannot start ffmpeg: %s; install it, or record numbered "
                   "PNG files such as out/%%05d.png",
                   strerror(result));
}

// Ends ffmpeg's input and waits. Fails, quoting it, if it failed or if it left `early`.
static bool finish_encoder(Video *video, bool early, Error *error) {
    close(video->input);
    video->input = -1;
    int status = 0;
    while (waitpid(video->encoder, &status, 0) < 0 && errno == EINTR) continue;
    video->encoder = 0;
    if (status == 0 && !early) return true;

    char said[700] = "";
    off_t start = lseek(video->log, 0, SEEK_END) - (off_t)(sizeof said - 1);
    bool spoke = pread(video->log, said, sizeof said - 1, MAX(start, 0)) > 0;
    return fail_at(error, video->path, 0, "ffmpeg %s %d%s%s",
                   WIFSIGNALED(status) ? "was killed by signal" : "stopped with status",
                   WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status), spoke ? ": " : "",
                   string_trim(said));
}

static void destroy(Video *video, Error *error) {
    new_file_close(&video->file, false, error);
    if (video->input >= 0) close(video->input);
    if (video->log >= 0) close(video->log);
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
                     .input = -1,
                     .log = -1};
    if (video->format ? start_encoder(video, fps, error) : file_make_folders(path, error))
        return video;
    destroy(video, error);
    return NULL;
}

static bool pipe_frame(Video *video, const Image *frame, Error *error) {
    size_t size = (size_t)frame->width * frame->height * 4;
    for (size_t sent = 0; sent < size;) {
        ssize_t written = write(video->input, frame->pixels + sent, size - sent);
        if (written < 0 && errno != EINTR) return finish_encoder(video, true, error);
        sent += (size_t)MAX(written, 0);
    }
    return true;
}

static bool save_frame(const Video *video, const Image *frame, Error *error) {
    char *path = series_path(video->path, video->frames);
    bool ok = image_save_png(path, frame, error);
    free(path);
    return ok;
}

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
    video->frames += !video->failed;
    return !video->failed;
}

static bool keep_film(Video *video, Error *error) {
    if (!video->frames) return fail_at(error, video->path, 0, "no frames were recorded");
    if (lseek(fileno(video->file.stream), 0, SEEK_END) <= 0)
        return fail_at(error, video->path, 0, "ffmpeg wrote nothing");
    return new_file_close(&video->file, true, error);
}

bool video_close(Video *video, Error *error) {
    if (!video) return true;
    bool ok = !video->failed || fail_stopped(video, error);
    if (video->encoder) {
        Error ignored = {0}; // What ffmpeg says of an empty input is no help.
        ok = finish_encoder(video, false, video->frames ? error : &ignored) || !video->frames;
        ok = ok && keep_film(video, error);
    }
    destroy(video, error);
    return ok;
}
