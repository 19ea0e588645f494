#include "video/ffmpeg.h"

#include "lib/clock.h"
#include "lib/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <regex.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// ffmpeg's descriptors. The last is a pipe that carries nothing, and closes when motes dies.
enum { INPUT, OUTPUT, LOG, SECOND_OUTPUT, PARENT_ALIVE, CHANNEL_COUNT };

typedef struct {
    Ffmpeg *ffmpeg;
    int descriptor; // motes's end, or -1.
    FILE *stream;   // Made when it is first asked for.
} Channel;

struct Ffmpeg {
    char *path, *output;
    double time_limit;
    pid_t process; // Zero once it has been waited for.
    int status;
    bool timed_out;
    Channel channels[CHANNEL_COUNT];
};

// Returns ffmpeg's end of the channel, or -1. That is numbered above all the channels, so that
// moving one into its place cannot overwrite another.
static int open_channel(Ffmpeg *ffmpeg, const FfmpegJob *job, int number) {
    int *ours = &ffmpeg->channels[number].descriptor;
    if (number == INPUT && job->input)
        return fcntl(fileno(job->input), F_DUPFD_CLOEXEC, CHANNEL_COUNT);
    if (number == LOG || (number == OUTPUT && !job->input)) {
        // A file, since a pipe that nobody reads would fill and stop ffmpeg.
        int *log = &ffmpeg->channels[LOG].descriptor;
        if (*log < 0) *log = memfd_create("ffmpeg-log", MFD_CLOEXEC);
        return *log < 0 ? -1 : fcntl(*log, F_DUPFD_CLOEXEC, CHANNEL_COUNT);
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return -1;
    if (number == INPUT || number == PARENT_ALIVE) SWAP(ends[0], ends[1]);
    *ours = ends[0];
    fcntl(*ours, F_SETFL, O_NONBLOCK);
    if (number <= OUTPUT) fcntl(*ours, F_SETPIPE_SZ, 1 << 20); // Fewer waits, where it is allowed.
    int theirs = fcntl(ends[1], F_DUPFD_CLOEXEC, CHANNEL_COUNT);
    close(ends[1]);
    return theirs;
}

// Returns an errno value.
static int spawn(pid_t *process, const FfmpegJob *job, const int *descriptors) {
    Strings arguments = {0};
    // -xerror, since without it ffmpeg 5 ends with status 0 when the disk fills.
    char *line = string_format("ffmpeg -nostdin -loglevel error -xerror %s", job->options);
    for (char *rest = line; rest;) strings_add(&arguments, strsep(&rest, " "));
    free(line);
    // The prefix stops ffmpeg from taking any name for an option or a protocol.
    if (job->output) array_push(&arguments, string_format("file:%s", job->output));
    strings_add(&arguments, NULL);

    int result = process_start(
        &(ProcessOptions){"ffmpeg", arguments.items, descriptors, CHANNEL_COUNT, SIGNALS_BLOCKED},
        process);
    strings_free(&arguments);
    return result;
}

// Has Linux kill the process group once the pipe has no writer. Unlike PR_SET_PDEATHSIG, this
// needs no fork, is tied to no thread, and reaches an ffmpeg that a wrapper script started.
static void kill_when_closed(int read_end, pid_t group) {
    fcntl(read_end, F_SETOWN, -group);
    fcntl(read_end, F_SETSIG, SIGKILL);
    fcntl(read_end, F_SETFL, O_ASYNC);
}

Ffmpeg *ffmpeg_start(const FfmpegJob *job, Error *error) {
    Ffmpeg *ffmpeg = memory_new(sizeof *ffmpeg);
    *ffmpeg = (Ffmpeg){.path = string_copy(job->path),
                       .output = string_copy(job->output),
                       .time_limit = job->time_limit};
    for (int i = 0; i < CHANNEL_COUNT; i++) ffmpeg->channels[i] = (Channel){ffmpeg, -1, NULL};
    int theirs[CHANNEL_COUNT], failure = 0;
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        theirs[i] = open_channel(ffmpeg, job, i);
        if (theirs[i] < 0) failure = errno;
    }
    if (!failure) failure = spawn(&ffmpeg->process, job, theirs);
    if (!failure) kill_when_closed(theirs[PARENT_ALIVE], ffmpeg->process);
    for (int i = 0; i < CHANNEL_COUNT; i++)
        if (theirs[i] >= 0) close(theirs[i]);
    if (!failure) return ffmpeg;

    const char *remedy = job->output ? "; install it, or record numbered PNG files such as "
                                       "out/%05d.png"
                                     : "; install it to read video and GIF";
    fail_at(error, job->path, 0, "cannot start ffmpeg: %s%s", strerror(failure),
            failure == ENOENT ? remedy : "");
    ffmpeg->process = 0;
    ffmpeg_destroy(ffmpeg);
    return NULL;
}

static void kill_process(Ffmpeg *ffmpeg) {
    if (!ffmpeg->process) return;
    kill(-ffmpeg->process, SIGKILL);
    while (waitpid(ffmpeg->process, &ffmpeg->status, 0) < 0 && errno == EINTR) continue;
    ffmpeg->process = 0;
}

static void close_channel(Channel *channel) {
    if (channel->stream) fclose(channel->stream);
    if (channel->descriptor >= 0) close(channel->descriptor);
    *channel = (Channel){.descriptor = -1};
}

void ffmpeg_destroy(Ffmpeg *ffmpeg) {
    if (!ffmpeg) return;
    kill_process(ffmpeg);
    for (int i = 0; i < CHANNEL_COUNT; i++) close_channel(&ffmpeg->channels[i]);
    free(ffmpeg->path);
    free(ffmpeg->output);
    free(ffmpeg);
}

// False if the time limit passes first.
static bool wait_until_ready(const Channel *channel, short event) {
    Ffmpeg *ffmpeg = channel->ffmpeg;
    double deadline = clock_seconds() + ffmpeg->time_limit;
    while (!ffmpeg->timed_out) {
        double left = MAX(deadline - clock_seconds(), 0);
        int ready = poll(&(struct pollfd){channel->descriptor, event, 0}, 1, (int)(left * 1000));
        if (ready > 0) return true;
        ffmpeg->timed_out = ready == 0 || errno != EINTR;
    }
    return false;
}

bool ffmpeg_write(Ffmpeg *ffmpeg, const void *bytes, size_t size) {
    const Channel *input = &ffmpeg->channels[INPUT];
    for (size_t sent = 0; sent < size;) {
        ssize_t count = write(input->descriptor, (const char *)bytes + sent, size - sent);
        if (count < 0 && (errno != EAGAIN || !wait_until_ready(input, POLLOUT))) return false;
        sent += (size_t)MAX(count, 0);
    }
    return true;
}

static ssize_t read_channel(void *context, char *out, size_t size) {
    const Channel *channel = context;
    return wait_until_ready(channel, POLLIN) ? read(channel->descriptor, out, size) : -1;
}

bool ffmpeg_read(Ffmpeg *ffmpeg, void *bytes, size_t size) {
    for (size_t got = 0; got < size;) {
        ssize_t count = read_channel(&ffmpeg->channels[OUTPUT], (char *)bytes + got, size - got);
        if (count <= 0) return false;
        got += (size_t)count;
    }
    return true;
}

FILE *ffmpeg_stream(Ffmpeg *ffmpeg, int number) {
    Channel *channel = &ffmpeg->channels[number];
    if (!channel->stream)
        channel->stream = fopencookie(channel, "r", (cookie_io_functions_t){.read = read_channel});
    return channel->stream;
}

// Finishing a long video means rewriting all of it, so a change to the file counts as progress.
static void wait_for_exit(Ffmpeg *ffmpeg) {
    double deadline = clock_seconds() + ffmpeg->time_limit;
    time_t last_change = 0;
    while (ffmpeg->process && !ffmpeg->timed_out) {
        struct stat file;
        if (waitpid(ffmpeg->process, &ffmpeg->status, WNOHANG) != 0) {
            ffmpeg->process = 0;
        } else if (ffmpeg->output && stat(ffmpeg->output, &file) == 0 &&
                   file.st_mtime != last_change) {
            last_change = file.st_mtime;
            deadline = clock_seconds() + ffmpeg->time_limit;
        } else {
            ffmpeg->timed_out = clock_seconds() > deadline;
            clock_sleep(0.002);
        }
    }
}

bool ffmpeg_was_stopped(Ffmpeg *ffmpeg) {
    close_channel(&ffmpeg->channels[INPUT]);
    wait_for_exit(ffmpeg);
    kill_process(ffmpeg);
    return ffmpeg->timed_out || WIFSIGNALED(ffmpeg->status);
}

bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error) {
    if (!ffmpeg_was_stopped(ffmpeg) && !ffmpeg->status) return true;
    int status = ffmpeg->status;
    char problem[80];
    if (ffmpeg->timed_out)
        snprintf(problem, sizeof problem, "ffmpeg made no progress for %.3g s, and was stopped",
                 ffmpeg->time_limit);
    else if (WIFSIGNALED(status))
        snprintf(problem, sizeof problem, "ffmpeg was killed by signal %d", WTERMSIG(status));
    else
        snprintf(problem, sizeof problem, "ffmpeg stopped with status %d", WEXITSTATUS(status));
    return ffmpeg_fail(ffmpeg, problem, error);
}

// The end of the log, up to `most` bytes. The caller frees it.
static char *read_log(const Ffmpeg *ffmpeg, off_t most) {
    int log = ffmpeg->channels[LOG].descriptor;
    off_t end = lseek(log, 0, SEEK_END), size = CLAMP(end, 0, most);
    char *text = memory_new((size_t)size + 1);
    if (pread(log, text, (size_t)size, end - size) < 0) text[0] = '\0';
    return text;
}

LogWords ffmpeg_find(const Ffmpeg *ffmpeg, const char *pattern) {
    LogWords words = {0};
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE) != 0) return words;
    char *log = read_log(ffmpeg, 16 << 20);
    regmatch_t groups[8];
    words.is_found = regexec(&regex, log, COUNT_OF(groups), groups, 0) == 0;
    const regmatch_t *last = &groups[regex.re_nsub];
    if (words.is_found && regex.re_nsub && last->rm_so >= 0)
        snprintf(words.text, sizeof words.text, "%.*s", (int)(last->rm_eo - last->rm_so),
                 log + last->rm_so);
    regfree(&regex);
    free(log);
    return words;
}

bool ffmpeg_fail(const Ffmpeg *ffmpeg, const char *problem, Error *error) {
    LogWords first = ffmpeg_find(ffmpeg, "\\[(error|fatal)\\] (file:/dev/stdin: )?(.*)");
    char *end = read_log(ffmpeg, 700);
    const char *words = first.is_found ? first.text : string_trim(end);
    if (strstr(words, "[info] ")) words = "";
    fail_at(error, ffmpeg->path, 0, "%s%s%s", problem, *words ? ": " : "", words);
    free(end);
    return false;
}
