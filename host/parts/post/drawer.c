// Runs the passes of a behaviour's `#pragma motes post` over the canvas of a frame.
#include "parts/post/passes.h"
#include "render/renderer.h"

// Nothing says how long a post pass remembers, so it is given this many frames before a picture.
enum { FEEDBACK_FRAMES = 240 };

extern const Drawer post_drawer;

typedef struct {
    Target last, previous; // The light after the passes: of the last frame, and of the one before.
    bool has_last, has_previous;
    double last_time;
    DrawingMonitor monitor;
} Post;

static void want_targets(Renderer *renderer, const World *world, const Look *look) {
    (void)look;
    Post *post = drawer_state(&renderer->states, &post_drawer);
    const Outline *outline = &world->behaviour->shader->outline;
    size_t count = post_count(outline);
    if (count > 0) targets_want(&renderer->targets, &post->last, GL_RGBA16F);
    if (count > 1) targets_want(&renderer->targets, &renderer->spare, GL_RGBA16F);
    if (post_reads_previous(outline)) targets_want(&renderer->targets, &post->previous, GL_RGBA16F);
}

// Drawing one moment again does not feed it back into itself.
static void advance(Post *post, double time) {
    if (post->has_last && time > post->last_time && post->previous.texture) {
        SWAP(post->last, post->previous);
        post->has_previous = true;
    }
    post->has_last = true;
    post->last_time = time;
}

static bool run_passes(Renderer *renderer, const World *world, const Look *look, Error *error) {
    Shader *shader = world->behaviour->shader;
    size_t count = post_count(&shader->outline);
    if (!count) return true;
    Program *program = shader_program(shader, &post_program, NULL, error);
    if (!program) return false;
    Post *post = drawer_state(&renderer->states, &post_drawer);
    drawing_monitor_begin(&post->monitor, world);
    advance(post, renderer->shown.time);

    Canvas *canvas = &renderer->finished;
    Inputs inputs = look_inputs(look, world);
    program_floats(program, "motes_resolution", 2,
                   (float[]){(float)look->width, (float)look->height});
    program_uint(program, "motes_has_depth", canvas->depth != 0);
    program_uint(program, "motes_has_previous", post->has_previous);
    for (uint32_t i = 0; i < count; i++) {
        if (i) SWAP(post->last, renderer->spare); // The canvas is now in the spare.
        ProgramInputs given = {.uses = post_uses(&shader->outline),
                               .stream = STREAM_DRAWING_PASSES + (int)i,
                               .monitor = &post->monitor.monitor,
                               .inputs = &inputs,
                               .clock = &renderer->shown};
        if (!world_provide(world, program, given, error)) return false;
        program_texture(program, "motes_depth_texture", canvas->depth);
        program_texture(program, "motes_previous_texture", post->previous.texture);
        program_texture(program, "motes_picture_texture", canvas->light);
        target_bind_image(post->last, 0);
        program_float(program, "motes_exposure", canvas->exposure);
        program_uint(program, "motes_post_index", i);
        program_run(program, (uint64_t)look->width * look->height);
        glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
        canvas->light = post->last.texture;
        canvas->exposure = 1;
    }
    return true;
}

static bool check(void *state, const World *world, bool wait, Error *error) {
    Post *post = state;
    return drawing_monitor_check(&post->monitor, world, wait, error);
}

// Feedback comes from frames. Where no video or window is drawing any, they are drawn for it alone.
static Need need(const void *marks, const World *world, const Forecast *forecast) {
    (void)marks;
    if (forecast->has_frames || !post_reads_previous(&world->behaviour->shader->outline))
        return NEED_NOTHING;
    bool is_near = forecast->steps <= FEEDBACK_FRAMES * forecast->stride;
    return is_near && world->clock->step % forecast->stride == 0 ? NEED_FINISH : NEED_NOTHING;
}

static void forget(void *state) {
    Post *post = state;
    post->has_last = post->has_previous = false;
}

static void free_post(void *state) {
    Post *post = state;
    monitor_free(&post->monitor.monitor);
}

const Drawer post_drawer = {
    .state_size = sizeof(Post),
    .free_state = free_post,
    .want_targets = want_targets,
    .finish = run_passes,
    .check = check,
    .need = need,
    .forget = forget,
};
