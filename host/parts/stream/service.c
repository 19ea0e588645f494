// --stream: the clean picture, live, at a steady rate by the wall clock. Nothing is drawn or read
// back unless a reader is ready for it.
#include "control/session.h"
#include "lib/clock.h"
#include "lib/number.h"
#include "parts/stream/sender.h"
#include "run/layers.h"

#include <math.h>

// Zeroed, there is no stream.
typedef struct {
    Sender *sender;
    StreamFormat format;
    double next_frame; // By the wall clock.
    Buffer planes;
    Readback readback; // Of `planes`.
    // Of the layers that those show. A picture that has not changed is sent, but not drawn, again.
    uint64_t version;
    bool has_failed; // The last picture did, and the user has been told.
} Stream;

extern const Service stream_service;

static Stream *stream_of(const Session *session) {
    return session_state(session, &stream_service);
}

// The window's own picture serves if it has the stream's size, and is not left over from before
// the window was hidden.
static const DrawnPicture *find_picture(Session *session, StreamFormat format, Error *error) {
    Pictures *pictures = &session->pictures;
    const DrawnPicture *shown = pictures_shown(pictures);
    const Layer *layer = session->layer;
    bool is_fresh =
        layer->drawing->renderers[SIZE_OF_WINDOW].shown.step == layer->world->clock->step;
    if (is_fresh && shown->width == format.width && shown->height == format.height) return shown;
    Shot shot = {format.width, format.height, .frame_seconds = session->shared.speed / format.fps};
    return pictures_draw(pictures, session->layer, shot, error);
}

// Brings the planes up to date, and says whether they hold a picture.
static bool encode(Session *session, Stream *stream) {
    const World *world = session->layer->world;
    if (stream->version == layers_version(session->layer)) return !stream->has_failed;
    Error error = {0};
    const DrawnPicture *picture = find_picture(session, stream->format, &error);
    if (!picture && !stream->has_failed) messages_error(&session->messages, &error);
    stream->has_failed = !picture;
    stream->version = layers_version(session->layer);
    if (!picture) return false;
    Program *kernel = kernels_get(&world->device->kernels, "stream/encode");
    program_texture(kernel, "picture", picture->texture);
    program_ints(kernel, "size", 2, (int32_t[]){(int32_t)picture->width, (int32_t)picture->height});
    program_buffer(kernel, "Planes", &stream->planes);
    program_run(kernel, stream->planes.size / sizeof(uint32_t));
    return true;
}

static void hand_over(Stream *stream) {
    sender_put(stream->sender, readback_wait(&stream->readback));
    readback_end(&stream->readback);
}

// Passes on the frame that has come back from the GPU, and starts the next if it is due.
static void serve(Session *session) {
    Stream *stream = stream_of(session);
    if (!stream->sender) return;
    bool wants_frame = sender_wants_frame(stream->sender);
    if (readback_ready(&stream->readback)) hand_over(stream);
    // Half a frame early will do, so that a window of the same rate loses none to jitter.
    double now = clock_seconds(), period = 1 / stream->format.fps;
    if (stream->readback.fence || !wants_frame || now < stream->next_frame - period / 2) return;
    stream->next_frame = fmax(stream->next_frame + period, now);
    if (encode(session, stream))
        readback_start(&stream->readback, &stream->planes, stream->planes.size);
}

static void serve_without_window(Session *session) {
    if (session->options->gpu.headless) serve(session);
}

static bool before_step(Session *session, NextStep *next, Error *error) {
    (void)error;
    Sender *sender = stream_of(session)->sender;
    if (sender && sender_has_reader(sender) && session->options->gpu.headless)
        next->pictures.steps = 1;
    return true;
}

static bool after_step(Session *session, Error *error) {
    (void)error;
    serve_without_window(session);
    return true;
}

// The stream goes on while the window is out of sight.
static void before_frame(Session *session) {
    if (stream_of(session)->sender) session->makes_video = true;
}

static void after_frame(Session *session, bool is_moving) {
    (void)is_moving;
    serve(session);
}

static bool prepare(Session *session, Error *error) {
    const char *path = options_get(session->options, "--stream");
    if (!path) return true;
    Stream *stream = stream_of(session);
    Look look = settings_look(&session->layer->setup.settings, 0, 0);
    stream->format = (StreamFormat){look.width, look.height, 60};
    const char *rate = options_get(session->options, "--fps");
    if (rate) number_parse(rate, &stream->format.fps);
    size_t words = DIVIDE_UP(stream_frame_bytes(stream->format), sizeof(uint32_t));
    Device *device = session->shared.device;
    if (words * sizeof(uint32_t) > device->gpu->block_limit)
        return fail(error, "%ux%u is too large to stream", look.width, look.height);
    if (!kernels_require(&device->kernels, (KernelSet){"stream"}, error)) return false;
    if (!buffer_resize(&stream->planes, words * sizeof(uint32_t), error)) return false;
    stream->sender = sender_open(path, stream->format, error);
    return stream->sender;
}

static bool close_stream(Session *session, Error *error) {
    (void)error;
    Stream *stream = stream_of(session);
    if (stream->readback.fence && !session->has_lost_gpu) hand_over(stream);
    sender_close(stream->sender);
    readback_destroy(&stream->readback);
    buffer_destroy(&stream->planes);
    *stream = (Stream){0};
    return true;
}

static bool take_stream(Options *options, const Option *option, const char *path, Error *error) {
    options->is_live = true;
    return *path ? true : fail(error, "%s needs a path", option->name);
}

static const Option option_table[] = {
    {"--stream", "PATH", "The picture, live, to a named pipe or a V4L2 loopback device",
     take_stream, .after = "--save"},
    {0},
};

const Service stream_service = {
    .options = option_table,
    .size = sizeof(Stream),
    .prepare = prepare,
    .poll = serve_without_window,
    .before_step = before_step,
    .after_step = after_step,
    .before_frame = before_frame,
    .after_frame = after_frame,
    .close = close_stream,
};
