// Live pictures from a V4L2 camera. ffmpeg reads it, since cameras speak dozens of formats. One
// that is unplugged or busy is waited for.
#include "frames/reader.h"
#include "lib/process.h"
#include "lib/text.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RETRY_MILLISECONDS = 1000 };

typedef struct {
    char *device;
    Reader *reader;
    pid_t ffmpeg;
} Camera;

static int start_ffmpeg(Reader *reader, void *context) {
    Camera *camera = context;
    if (access(camera->device, R_OK) != 0) {
        reader_complain(reader, "there is no camera there that you may read; motes waits for one");
        return -1;
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return -1;
    char *arguments[] = {
        "ffmpeg", "-nostdin",     "-v",       "quiet",   "-fflags", "nobuffer",     "-f", "v4l2",
        "-i",     camera->device, "-pix_fmt", "yuv420p", "-f",      "yuv4mpegpipe", "-",  NULL};
    int descriptors[] = {PROCESS_NULL, ends[1], PROCESS_NULL};
    ProcessOptions options = {"ffmpeg", arguments, descriptors, 3, SIGNALS_NOT_FROM_TERMINAL};
    int failure = process_start(&options, &camera->ffmpeg);
    close(ends[1]);
    if (!failure) return ends[0];
    close(ends[0]);
    reader_complain(reader, "a camera needs ffmpeg, which cannot be started");
    reader_pause(reader, RETRY_MILLISECONDS);
    return -1;
}

static void end_ffmpeg(Reader *reader, void *context) {
    const Camera *camera = context;
    kill(camera->ffmpeg, SIGKILL);
    waitpid(camera->ffmpeg, NULL, 0);
    reader_complain(reader,
                    "it gives no pictures, and may be in use or unplugged; motes keeps trying");
    reader_pause(reader, RETRY_MILLISECONDS);
}

static int open_camera(motes_input_host *host, const char *argument) {
    bool is_number = !argument[strspn(argument, "0123456789")];
    Camera *camera = memory_new(sizeof *camera);
    host->state = camera;
    camera->device = is_number ? string_format("/dev/video%s", *argument ? argument : "0")
                               : string_copy(argument);
    camera->reader =
        reader_start((FrameSource){start_ffmpeg, NULL, end_ffmpeg, camera, camera->device});
    return camera->reader ? 1 : (host->fail)(host, "cannot start a thread to read the camera");
}

static int poll_camera(motes_input_host *host) {
    const Camera *camera = host->state;
    reader_poll(camera->reader, host);
    return 0;
}

static void close_camera(motes_input_host *host) {
    Camera *camera = host->state;
    reader_stop(camera->reader);
    free(camera->device);
    free(camera);
}

MOTES_INPUT(.description = "A camera, as a picture's value", .argument = "DEVICE",
            .traits = MOTES_INPUT_GIVES_PICTURES, .open = open_camera, .poll = poll_camera,
            .close = close_camera);
