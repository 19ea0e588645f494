#include "frames/reader.h"

#include "frames/y4m.h"
#include "lib/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { LONGEST_LINE = 1024, READ_BYTES = 1 << 20, QUIET_MILLISECONDS = 200 };

typedef struct {
    uint8_t *pixels;
    uint32_t width, height;
} Frame;

struct Reader {
    FrameSource source;
    pthread_t thread;
    int stop;    // An eventfd, which becomes readable when the thread is to end.
    Frame shown; // The main thread's.

    pthread_mutex_t lock; // Guards the next three.
    Frame newest;
    bool has_new_frame;
    const char *problem; // Yet to be told.

    // The rest is the thread's.
    Frame next;
    const char *last_problem;
    bool has_format;
    Y4mFormat format;
    char *bytes; // Those that have been read, and not yet used.
    size_t count, capacity;
};

void reader_complain(Reader *reader, const char *problem) {
    if (problem == reader->last_problem) return;
    reader->last_problem = problem;
    pthread_mutex_lock(&reader->lock);
    reader->problem = problem;
    pthread_mutex_unlock(&reader->lock);
}

static bool is_stopped(const Reader *reader, int milliseconds) {
    return poll(&(struct pollfd){reader->stop, POLLIN}, 1, milliseconds) > 0;
}

void reader_pause(Reader *reader, int milliseconds) {
    is_stopped(reader, milliseconds);
}

static void publish(Reader *reader, const char *planes) {
    const Y4mFormat *format = &reader->format;
    Frame *next = &reader->next;
    if (next->width != format->width || next->height != format->height) {
        free(next->pixels);
        *next = (Frame){memory_new((size_t)4 * format->width * format->height), format->width,
                        format->height};
    }
    y4m_convert(format, (const uint8_t *)planes, next->pixels);
    reader->last_problem = NULL;
    pthread_mutex_lock(&reader->lock);
    SWAP(reader->next, reader->newest);
    reader->has_new_frame = true;
    pthread_mutex_unlock(&reader->lock);
}

static const char *find_start(const char *bytes, size_t count) {
    return memmem(bytes, count, Y4M_START, strlen(Y4M_START));
}

// Passes over what is no part of a stream, but for a tail that may be the start of one.
static size_t skip_garbage(Reader *reader, const char *bytes, size_t count) {
    if (count <= strlen(Y4M_START)) return 0;
    reader_complain(reader, "what it gives is not YUV4MPEG2 of 8 bits and up to 8192 pixels a "
                            "side; have ffmpeg write it with `-pix_fmt yuv420p -f yuv4mpegpipe`");
    const char *start = find_start(bytes + 1, count - 1);
    reader->has_format = false;
    return start ? (size_t)(start - bytes) : count - strlen(Y4M_START);
}

// Uses the header or the frame that the bytes start with. Returns its length, or 0 if more must
// come first.
static size_t take_piece(Reader *reader, char *bytes, size_t count) {
    bool is_header = count >= strlen(Y4M_START) && !memcmp(bytes, Y4M_START, strlen(Y4M_START));
    bool is_frame = reader->has_format && count >= 5 && !memcmp(bytes, "FRAME", 5);
    char *end = memchr(bytes, '\n', MIN(count, LONGEST_LINE));
    if ((!is_header && !is_frame) || (!end && count >= LONGEST_LINE))
        return skip_garbage(reader, bytes, count);
    if (!end) return 0;
    size_t length = (size_t)(end + 1 - bytes);
    if (is_header) {
        *end = '\0';
        reader->has_format = y4m_read_header(bytes, &reader->format);
        return length;
    }
    size_t whole = length + y4m_frame_bytes(&reader->format);
    if (count < whole) return 0;
    // A writer may have ended within a frame, and another have begun before that was noticed.
    const char *start = find_start(bytes, whole);
    if (start) return (size_t)(start - bytes);
    publish(reader, end + 1);
    return whole;
}

// False at the end of the stream.
static bool read_more(Reader *reader, int descriptor) {
    if (reader->capacity < reader->count + READ_BYTES) {
        reader->capacity = 2 * (reader->count + READ_BYTES);
        char *larger = memory_new(reader->capacity);
        if (reader->count) memcpy(larger, reader->bytes, reader->count);
        free(reader->bytes);
        reader->bytes = larger;
    }
    ssize_t got = read(descriptor, reader->bytes + reader->count, READ_BYTES);
    if (got <= 0) return got < 0 && (errno == EAGAIN || errno == EINTR);
    reader->count += (size_t)got;
    size_t used = 0;
    for (size_t length = 1; length; used += length)
        length = take_piece(reader, reader->bytes + used, reader->count - used);
    reader->count -= used;
    if (used) memmove(reader->bytes, reader->bytes + used, reader->count);
    return true;
}

static void read_stream(Reader *reader, int descriptor) {
    const FrameSource *source = &reader->source;
    reader->count = 0;
    reader->has_format = false;
    fcntl(descriptor, F_SETPIPE_SZ,
          READ_BYTES); // So that a frame takes a few reads, and not hundreds.
    for (bool goes_on = true; goes_on;) {
        struct pollfd events[] = {{reader->stop, POLLIN}, {descriptor, POLLIN}};
        poll(events, 2, QUIET_MILLISECONDS);
        if (events[0].revents) return;
        if (events[1].revents)
            goes_on = read_more(reader, descriptor);
        else
            goes_on = !source->is_stale || !source->is_stale(source->context, descriptor);
    }
}

static void *run(void *argument) {
    Reader *reader = argument;
    const FrameSource *source = &reader->source;
    int last = -1;
    while (!is_stopped(reader, 0)) {
        // The old descriptor is closed only now, so that a pipe is never without a reader.
        int descriptor = source->connect(reader, source->context);
        if (last >= 0) close(last);
        last = descriptor;
        if (descriptor < 0) {
            reader_pause(reader, QUIET_MILLISECONDS);
            continue;
        }
        read_stream(reader, descriptor);
        if (source->disconnect) source->disconnect(reader, source->context);
    }
    if (last >= 0) close(last);
    return NULL;
}

static void destroy(Reader *reader) {
    if (reader->stop >= 0) close(reader->stop);
    pthread_mutex_destroy(&reader->lock);
    free(reader->shown.pixels);
    free(reader->newest.pixels);
    free(reader->next.pixels);
    free(reader->bytes);
    free(reader);
}

Reader *reader_start(FrameSource source) {
    Reader *reader = memory_new(sizeof *reader);
    reader->source = source;
    reader->stop = eventfd(0, EFD_CLOEXEC);
    pthread_mutex_init(&reader->lock, NULL);
    // Signals are for the main thread.
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    bool ok = reader->stop >= 0 && pthread_create(&reader->thread, NULL, run, reader) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (ok) return reader;
    destroy(reader);
    return NULL;
}

void reader_poll(Reader *reader, motes_input_host *host) {
    pthread_mutex_lock(&reader->lock);
    bool has_new_frame = reader->has_new_frame;
    const char *problem = reader->problem;
    if (has_new_frame) SWAP(reader->shown, reader->newest);
    reader->has_new_frame = false;
    reader->problem = NULL;
    pthread_mutex_unlock(&reader->lock);
    if (has_new_frame)
        host->picture(host, reader->shown.pixels, reader->shown.width, reader->shown.height);
    if (!problem) return;
    char *message = string_format("%s: %s", reader->source.name, problem);
    host->say(host, message);
    free(message);
}

void reader_stop(Reader *reader) {
    if (!reader) return;
    eventfd_write(reader->stop, 1);
    pthread_join(reader->thread, NULL);
    destroy(reader);
}
