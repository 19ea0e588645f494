#include "parts/stream/sender.h"

#include "lib/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOOK_MILLISECONDS = 20, PIPE_BYTES = 1 << 20 };
static const double LAST_SECONDS = 0.5; // For a reader to take the rest, at the end.

struct Sender {
    char *path;
    StreamFormat format;
    bool is_device, made_pipe;
    pthread_t thread;
    int wake;                // An eventfd, for a new frame or the end.
    _Atomic double deadline; // For ending, or 0.
    atomic_bool has_reader, has_frame;
    pthread_mutex_t lock; // Guards `waiting`, and changes to `has_frame`.
    uint8_t *waiting;
    uint8_t *writing; // The thread's,
    int descriptor;   // and so is this, which is -1 with no reader.
};

size_t stream_frame_bytes(StreamFormat format) {
    size_t colors = (size_t)DIVIDE_UP(format.width, 2) * DIVIDE_UP(format.height, 2);
    return (size_t)format.width * format.height + 2 * colors;
}

// Returns a descriptor, or -1 with errno set.
static int open_device(const Sender *sender) {
    int descriptor = open(sender->path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) return -1;
    StreamFormat wanted = sender->format;
    struct v4l2_format format = {.type = V4L2_BUF_TYPE_VIDEO_OUTPUT};
    format.fmt.pix = (struct v4l2_pix_format){.width = wanted.width,
                                              .height = wanted.height,
                                              .pixelformat = V4L2_PIX_FMT_YUV420,
                                              .field = V4L2_FIELD_NONE,
                                              .bytesperline = wanted.width,
                                              .sizeimage = (uint32_t)stream_frame_bytes(wanted),
                                              .colorspace = V4L2_COLORSPACE_SRGB};
    int failure = ioctl(descriptor, VIDIOC_S_FMT, &format) == 0 ? 0 : errno;
    // A device that is in use answers with the format that it has.
    const struct v4l2_pix_format *given = &format.fmt.pix;
    if (!failure && (given->width != wanted.width || given->height != wanted.height ||
                     given->pixelformat != V4L2_PIX_FMT_YUV420))
        failure = EBUSY;
    if (!failure) return descriptor;
    close(descriptor);
    errno = failure;
    return -1;
}

// Fails unless the pipe has a reader. A file that has taken its place is left alone.
static int open_pipe(const Sender *sender) {
    int descriptor = open(sender->path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) return -1;
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISFIFO(status.st_mode)) {
        close(descriptor);
        return -1;
    }
    // A frame should take few writes, but small frames should not queue up.
    fcntl(descriptor, F_SETPIPE_SZ, (int)MIN(stream_frame_bytes(sender->format), PIPE_BYTES));
    return descriptor;
}

static bool is_out_of_time(const Sender *sender) {
    return sender->deadline > 0 && clock_seconds() > sender->deadline;
}

// False if the reader has gone, or is too slow at the end.
static bool write_all(const Sender *sender, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        ssize_t written = write(sender->descriptor, (const char *)bytes + done, count - done);
        if (written > 0) {
            done += (size_t)written;
            continue;
        }
        if ((errno != EAGAIN && errno != EINTR) || is_out_of_time(sender)) return false;
        poll(&(struct pollfd){sender->descriptor, POLLOUT}, 1, LOOK_MILLISECONDS);
    }
    return true;
}

static void disconnect(Sender *sender) {
    if (sender->descriptor >= 0) close(sender->descriptor);
    sender->descriptor = -1;
    sender->has_reader = false;
}

static void look_for_reader(Sender *sender) {
    sender->descriptor = sender->is_device ? open_device(sender) : open_pipe(sender);
    if (sender->descriptor < 0) return;
    sender->has_frame = false; // It was for the last reader.
    sender->has_reader = true;
    if (sender->is_device) return;
    StreamFormat format = sender->format;
    char *header =
        string_format("YUV4MPEG2 W%u H%u F%ld:1000 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n",
                      format.width, format.height, lround(1000 * format.fps));
    if (!write_all(sender, header, strlen(header))) disconnect(sender);
    free(header);
}

static void send_frame(Sender *sender) {
    pthread_mutex_lock(&sender->lock);
    SWAP(sender->waiting, sender->writing);
    sender->has_frame = false;
    pthread_mutex_unlock(&sender->lock);
    bool ok = sender->is_device || write_all(sender, "FRAME\n", strlen("FRAME\n"));
    if (!ok || !write_all(sender, sender->writing, stream_frame_bytes(sender->format)))
        disconnect(sender);
}

// Until there is a frame, or the reader goes, or it is time to look for one again.
static void wait_for_work(Sender *sender) {
    struct pollfd events[] = {{sender->wake, POLLIN},
                              {sender->is_device ? -1 : sender->descriptor}};
    poll(events, 2, sender->has_reader ? -1 : LOOK_MILLISECONDS);
    if (events[0].revents) eventfd_read(sender->wake, &(eventfd_t){0});
    if (events[1].revents) disconnect(sender);
}

static void *run(void *argument) {
    Sender *sender = argument;
    for (;;) {
        bool is_ending = sender->deadline > 0;
        if (sender->has_reader && sender->has_frame) {
            send_frame(sender);
            continue;
        }
        if (is_ending) return NULL;
        wait_for_work(sender);
        if (!sender->has_reader) look_for_reader(sender);
    }
}

static bool prepare_path(Sender *sender, Error *error) {
    const char *path = sender->path;
    struct stat status;
    if (stat(path, &status) != 0) {
        // Where devices are, a missing name is a missing device.
        if (string_starts(path, "/dev/"))
            return fail_at(error, path, 0,
                           "there is no such device; the module v4l2loopback makes one");
        sender->made_pipe = mkfifo(path, 0600) == 0;
        if (sender->made_pipe) return true;
        return fail_at(error, path, 0, "cannot make a named pipe: %s", strerror(errno));
    }
    sender->is_device = S_ISCHR(status.st_mode);
    if (!sender->is_device && !S_ISFIFO(status.st_mode))
        return fail_at(
            error, path, 0,
            "--stream takes a named pipe or a V4L2 loopback device; for a file, use --record");
    if (access(path, W_OK) != 0)
        return fail_at(error, path, 0, "cannot write to it: %s", strerror(errno));
    if (!sender->is_device) return true;
    if (sender->format.width % 2 || sender->format.height % 2)
        return fail_at(error, path, 0, "a device needs an even width and height: give --size");
    sender->descriptor = open_device(sender);
    sender->has_reader = sender->descriptor >= 0;
    if (sender->has_reader) return true;
    return fail_at(error, path, 0, "cannot use it as a V4L2 loopback device: %s", strerror(errno));
}

static bool start_thread(Sender *sender, Error *error) {
    // Signals are for the main thread.
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    bool ok = sender->wake >= 0 && pthread_create(&sender->thread, NULL, run, sender) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return ok ? true : fail(error, "cannot start a thread for --stream");
}

static void destroy(Sender *sender) {
    disconnect(sender);
    struct stat status;
    if (sender->made_pipe && lstat(sender->path, &status) == 0 && S_ISFIFO(status.st_mode))
        unlink(sender->path);
    if (sender->wake >= 0) close(sender->wake);
    pthread_mutex_destroy(&sender->lock);
    free(sender->waiting);
    free(sender->writing);
    free(sender->path);
    free(sender);
}

Sender *sender_open(const char *path, StreamFormat format, Error *error) {
    Sender *sender = memory_new(sizeof *sender);
    sender->path = string_copy(path);
    sender->format = format;
    sender->descriptor = -1;
    sender->wake = eventfd(0, EFD_CLOEXEC);
    sender->waiting = memory_new(stream_frame_bytes(format));
    sender->writing = memory_new(stream_frame_bytes(format));
    pthread_mutex_init(&sender->lock, NULL);
    bool ok = prepare_path(sender, error);
    // A reader that is there already gets the very first frame.
    if (ok && !sender->is_device) look_for_reader(sender);
    if (ok && start_thread(sender, error)) return sender;
    destroy(sender);
    return NULL;
}

bool sender_has_reader(Sender *sender) {
    return sender->has_reader;
}

bool sender_wants_frame(Sender *sender) {
    return sender->has_reader && !sender->has_frame;
}

void sender_put(Sender *sender, const void *planes) {
    pthread_mutex_lock(&sender->lock);
    memcpy(sender->waiting, planes, stream_frame_bytes(sender->format));
    sender->has_frame = true;
    pthread_mutex_unlock(&sender->lock);
    eventfd_write(sender->wake, 1);
}

void sender_close(Sender *sender) {
    if (!sender) return;
    sender->deadline = clock_seconds() + LAST_SECONDS;
    eventfd_write(sender->wake, 1);
    pthread_join(sender->thread, NULL);
    destroy(sender);
}
