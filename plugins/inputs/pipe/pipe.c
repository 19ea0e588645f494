// Live pictures from a named pipe, to which another program writes YUV4MPEG2. Writers may come and
// go.
#include "frames/reader.h"
#include "lib/text.h"

#include <fcntl.h>
#include <sys/stat.h>

typedef struct {
    char *path;
    Reader *reader;
} Pipe;

// Without O_NONBLOCK, it would wait for a writer.
static int connect_pipe(Reader *reader, void *path) {
    struct stat status;
    bool is_pipe = stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
    int descriptor = is_pipe ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (descriptor < 0)
        reader_complain(reader,
                        "there is no named pipe there that can be read; motes waits for one");
    return descriptor;
}

static bool is_replaced(void *path, int descriptor) {
    struct stat named, opened;
    if (stat(path, &named) != 0 || fstat(descriptor, &opened) != 0) return true;
    return named.st_dev != opened.st_dev || named.st_ino != opened.st_ino;
}

static int open_pipe(motes_input_host *host, const char *argument) {
    if (!*argument) return (host->fail)(host, "the input pipe needs a path, as in pipe:frames.y4m");
    Pipe *state = memory_copy(&(Pipe){string_copy(argument)}, sizeof *state);
    host->state = state;
    state->reader = reader_start(
        (FrameSource){connect_pipe, is_replaced, .context = state->path, .name = state->path});
    return state->reader ? 1 : (host->fail)(host, "cannot start a thread to read the pipe");
}

static int poll_pipe(motes_input_host *host) {
    const Pipe *state = host->state;
    reader_poll(state->reader, host);
    return 0;
}

static void close_pipe(motes_input_host *host) {
    Pipe *state = host->state;
    if (!state) return;
    reader_stop(state->reader);
    free(state->path);
    free(state);
}

MOTES_INPUT(.description = "YUV4MPEG2 from a named pipe, as a picture's value", .argument = "PATH",
            .traits = MOTES_INPUT_GIVES_PICTURES, .open = open_pipe, .poll = poll_pipe,
            .close = close_pipe);
