// The window's loop. Start at frame(), near the end.
#include "base/interrupt.h"
#include "cli/cli.h"
#include "cli/ending.h"
#include "cli/pacer.h"
#include "cli/window_user.h"
#include "control/other_layers.h"
#include "lib/clock.h"
#include "lib/path.h"
#include "render/dots.h"
#include "run/layers.h"

static const double IDLE_PERIOD = 1.0 / 60;
// How often the particles that are not finite are counted.
static const double COUNT_PERIOD = 0.5;
// Commands that take this long in one go may have more waiting behind them.
static const double LONG_TURN = 0.04;
enum { SOFTWARE_PIXELS = 800 * 600 };

// Everything that the picture depends on. A new shader comes with a new version of its parameters.
typedef struct {
    uint64_t version, non_finite, hides_markers;
    uint64_t width, height, drawn_width, drawn_height;
    uint64_t lag; // In millionths of a step.
} PictureInputs;

typedef struct {
    Session *session;
    Layer *layer;
    const Options *options;
    User user;
    Pacer pacer;

    Watch awaited;      // The files that have kept the run from starting.
    bool started;       // A behaviour is running, and the outputs are open.
    bool scripted;      // The commands that were waiting at the start have not all run.
    uint64_t last_step; // For --steps.

    PictureInputs drawn;
    bool settled;      // Nothing is under way on the GPU.
    GLsync last_frame; // Passed when the GPU has finished it.
    double next_frame, next_count;
} Window;

// Whether the failure is in a shader or a scene, which the user can mend with the window open.
static bool can_be_mended(const Watch *watch, const Problem *problem) {
    return path_is_file(problem->file) && watch_has(watch, problem->file) &&
           (problem->line || !path_has_extension(problem->file, ".so"));
}

// False only if the first attempt fails in a way that no save can mend.
static bool try_to_open(Window *window, Error *error) {
    Layer *layer = window->layer;
    Request request = options_request(window->options);
    Error failure = {0};
    bool first = !window->awaited.count;
    request.tried = &window->awaited;
    window->session->is_as_asked = layer_open(layer, &request, &failure);
    if (window->session->is_as_asked) return true;
    if (first && !can_be_mended(&window->awaited, failure.problems)) {
        *error = failure;
        return false;
    }
    messages_error(layer->messages, &failure);
    layer->sources.errors[FILES_BEHAVIOUR] = failure;
    return true;
}

static bool start_when_ready(Window *window, Error *error) {
    Layer *layer = window->layer;
    if (!layer->world && watch_changed(&window->awaited, false)) try_to_open(window, error);
    if (window->started || !layer->world) return true;
    window->started = true;
    dots_prepare_staging(layer->world);
    window->last_step = layer->world->clock->step + window->options->steps;
    return session_start(window->session, error);
}

// Until the next frame is due, runs what comes from scripts, controllers and the user's hands.
static void take_commands(Window *window) {
    double start = clock_seconds(), left = MAX(window->next_frame - start, 0);
    bool served = false;
    do {
        served |= script_serve(window->session, left, false);
        user_poll(&window->user);
        left = window->next_frame - clock_seconds();
    } while (left > 0.001 && !window->session->quit && !interrupted);
    if (served) window->user.present_by = 0;
    window->scripted &= served && clock_seconds() - start > LONG_TURN;
}

static uint64_t steps_left(const Window *window) {
    if (!window->options->has_steps || !window->started) return UINT64_MAX;
    return window->last_step - MIN(window->layer->world->clock->step, window->last_step);
}

static void step(Window *window, bool visible, Error *fault) {
    Layer *layer = window->layer;
    // Out of sight, time only passes if there are files to fill.
    bool wanted = visible || window->options->has_steps || window->session->makes_video;
    Pictures *pictures = &window->session->pictures;
    bool replays = window->session->script.is_replay && !window->session->script.ended;
    if (layer->shared->paused || window->scripted || replays || !wanted) {
        pictures->window_lag = 0;
        window->pacer.last = 0;
        return;
    }
    window->pacer.drawing = user_drawing_seconds(&window->user);
    uint64_t steps = pacer_steps(&window->pacer, &layer->setup.settings, false),
             left = steps_left(window);
    pictures->window_lag = window->pacer.lag;
    pictures->window_frame_seconds = window->pacer.period * layer->shared->speed;
    if (!steps) return;
    window->user.reported = (Problem){0};
    window->settled = false;
    session_advance(window->session, MIN(steps, left), steps >= left, fault);
}

// A software renderer's time goes on pixels, so while things move it draws a quarter of them.
// Trails would not survive the change of size.
static int coarseness(const Window *window) {
    const Layer *layer = window->layer;
    const User *user = &window->user;
    SDL_Point size = user_picture_size(user);
    bool slow = layer->device->gpu->software && size.x * size.y > SOFTWARE_PIXELS;
    bool moving = !layer->shared->paused || (user->input.dragging && user->input.dragged);
    return slow && moving && !pictures_need_same_size(layer) ? 2 : 1;
}

static PictureInputs picture_inputs(const Window *window) {
    const Layer *layer = window->layer;
    Pictures *pictures = &window->session->pictures;
    int divisor = coarseness(window);
    SDL_Point size = user_picture_size(&window->user);
    return (PictureInputs){layers_version(layer),
                           layer->drawing->non_finite_count,
                           pictures->hides_markers,
                           (uint64_t)(size.x / divisor),
                           (uint64_t)(size.y / divisor),
                           pictures_shown(pictures)->width,
                           pictures_shown(pictures)->height,
                           (uint64_t)(1e6 * pictures->window_lag)};
}

static void draw(Window *window, Error *fault) {
    window->session->pictures.hides_markers = window->user.output.window;
    PictureInputs now = picture_inputs(window);
    if (!memcmp(&now, &window->drawn, sizeof now) && !window->session->pictures.is_provisional)
        return;
    pictures_draw_window(&window->session->pictures, window->layer, (uint32_t)now.width,
                         (uint32_t)now.height, fault);
    user_note_drawn(&window->user);
    window->drawn = picture_inputs(window);
    window->drawn.version = now.version; // A picture by a stand-in program asks to be drawn again.
    window->settled = false;
}

// A run hears from the GPU a frame or two late. One that has stopped must not wait for a next
// frame.
static void collect_gpu_reports(Window *window, Error *fault) {
    Layer *layer = window->layer;
    if (window->settled) return;
    if (layer->shared->paused && window->user.present_by > 0) {
        pictures_check_window(layer, fault);
        layer_check(layer, true, fault);
        other_layers_check(window->session, true);
        pictures_count_non_finite(layer, true);
        window->settled = true;
    } else if (clock_seconds() >= window->next_count) {
        pictures_count_non_finite(layer, false);
        window->next_count = clock_seconds() + COUNT_PERIOD;
    }
}

// The CPU stays at most one frame ahead, so that input is fresh and the pacer feels the GPU's load.
static void throttle(Window *window) {
    GLsync earlier = window->last_frame;
    window->last_frame = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (earlier) glClientWaitSync(earlier, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
    glDeleteSync(earlier);
}

// Shows the picture if it or the panel has changed, and decides when the next frame is due.
static void present(Window *window, double start, bool visible) {
    User *user = &window->user;
    bool presents = visible && !ending_display_is_lost() && start >= user->present_by;
    if (presents) user_present(user);
    if (presents || !window->settled) throttle(window);
    bool idle = !presents && (window->session->shared.paused || !visible || !window->started);
    window->next_frame = start + (idle ? IDLE_PERIOD : screen_period(&user->screen));
}

static bool frame(Window *window, Error *error) {
    Session *session = window->session;
    Device *device = session->shared.device;
    User *user = &window->user;

    take_commands(window); // Keys, the mouse, the panel, the script and controllers.
    double start = clock_seconds();
    session_poll(session, false); // Reloads what has been saved.
    if (!start_when_ready(window, error)) return false;
    if (session->quit || interrupted) return true;
    readback_check_loss();
    services_with (service, before_frame) service->before_frame(session);

    bool visible = screen_is_visible(&user->screen) || user->output.window;
    Error fault = {0};
    if (window->started) {
        if (!session->shared.paused) profile_begin(&device->profile, device->gpu);
        step(window, visible, &fault);
        if (visible) draw(window, &fault);
        profile_end(&device->profile);
        collect_gpu_reports(window, &fault);
    }
    // A run with --steps cannot wait for somebody to mend a fault.
    if (window->options->has_steps && window->layer->fault.count) {
        if (!user->reported.message[0]) *error = window->layer->fault;
        return false;
    }

    bool is_moving = window->pacer.last > 0 && !session->shared.paused;
    services_with (service, after_frame) service->after_frame(session, is_moving);
    user_report_fault(user, &fault);
    user_inform(user);
    present(window, start, visible);
    return true;
}

// Ending early is a failure only where it leaves undone what the options asked for.
static bool finished(const Window *window, Error *error) {
    const Options *options = window->options;
    if (!window->started && (options->has_steps || options_count_results(options)))
        return fail(error, "nothing ran, so nothing was saved");
    if (options->has_steps && steps_left(window))
        return session_fail_interrupted(window->session, error);
    return true;
}

bool window_play(Session *session, Error *error) {
    const Options *options = session->options;
    Window window = {.session = session,
                     .layer = session->layer,
                     .options = options,
                     .pacer.may_blend = true,
                     .scripted = true};
    bool ok = try_to_open(&window, error) && start_when_ready(&window, error);
    if (ok) {
        user_init(&window.user, session, options->output);
        while (ok && !session->quit && !interrupted && steps_left(&window))
            ok = frame(&window, error);
        if (!ending_display_is_lost()) user_free(&window.user);
    }
    glDeleteSync(window.last_frame);
    watch_free(&window.awaited);
    return ok && finished(&window, error);
}
