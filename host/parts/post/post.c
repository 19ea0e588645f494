#include "parts/post/post.h"

// Past those of any step's passes, so that random numbers are new in each step and each post pass.
enum { STREAM_POST = 1 << 30 };

unsigned post_targets(const World *world) {
    const Outline *outline = &world->behaviour->shader->outline;
    return (outline->posts.count > 0 ? 1U << TARGET_POST : 0) |
           (outline->posts.count > 1 ? 1U << TARGET_SPARE : 0) |
           (outline->post_uses & USES_PREVIOUS ? 1U << TARGET_PREVIOUS : 0);
}

// Drawing one moment again does not feed it back into itself.
static void advance(Post *post, Targets *targets, double time) {
    if (post->has_last && time > post->last_time && targets->of[TARGET_PREVIOUS]) {
        SWAP(targets->of[TARGET_POST], targets->of[TARGET_PREVIOUS]);
        post->has_previous = true;
    }
    post->has_last = true;
    post->last_time = time;
}

bool post_apply(Post *post, const Film *film, Targets *targets, World *world, const Look *look,
                Error *error) {
    Shader *shader = world->behaviour->shader;
    const Outline *outline = &shader->outline;
    Program *program = shader_program(shader, PROGRAM_POST, NULL, error);
    if (!program) return false;
    uint64_t version = world->behaviour->params.version;
    if (post->monitor_version != version || post->monitor_budget != world->inputs.loop_budget)
        monitor_clear(&post->monitor);
    post->monitor_version = version;
    post->monitor_budget = world->inputs.loop_budget;
    advance(post, targets, film->shown.time);
    World seen = *world;
    seen.clock = &(Clock){world->clock->step, film->shown.time};
    camera_matrices(&look->camera, (float)look->width / (float)look->height, seen.inputs.view,
                    seen.inputs.projection);
    program_floats(program, "motes_resolution", 2,
                   (float[]){(float)look->width, (float)look->height});
    program_uint(program, "motes_has_depth", look_is_solid(look));
    program_uint(program, "motes_has_previous", post->has_previous);
    for (uint32_t i = 0; i < outline->posts.count; i++) {
        if (i) SWAP(targets->of[TARGET_POST], targets->of[TARGET_SPARE]);
        if (!stages_provide(world, stages_reads(outline->post_uses), program, error)) return false;
        world_bind_inputs(&seen, program, STREAM_POST + (int)i, &post->monitor);
        program_texture(program, "motes_depth_texture", targets->of[TARGET_DEPTH]);
        program_texture(program, "motes_previous_texture", targets->of[TARGET_PREVIOUS]);
        program_texture(program, "motes_picture_texture",
                        targets->of[i ? TARGET_SPARE : TARGET_LIGHT]);
        targets_write(targets, 0, TARGET_POST);
        program_float(program, "motes_exposure", i ? 1 : look->render.exposure);
        program_uint(program, "motes_post_index", i);
        program_run(program, (uint64_t)look->width * look->height);
        glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    }
    return true;
}

bool post_check(Post *post, const World *world, bool wait, Error *error) {
    return post->monitor_version != world->behaviour->params.version ||
           monitor_check(&post->monitor, world->behaviour->shader, post->monitor_budget, wait,
                         world->messages, error);
}
