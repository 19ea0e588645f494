#include "render/renderer.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

static bool reserve(Renderer *renderer, const Device *device, const Look *look, unsigned more,
                    Error *error) {
    Targets *targets = &renderer->targets;
    if (targets->width != look->width || targets->height != look->height) renderer_forget(renderer);
    if (!renderer->framebuffer) glGenFramebuffers(1, &renderer->framebuffer);
    bool ok =
        targets_reserve(targets, device, look,
                        more | film_targets(look) | 1U << (TARGET_PICTURE + look->format), error);
    if (!ok) renderer->picture = 0;
    return ok && raster_reserve(&renderer->film.raster, device, look, error);
}

bool renderer_reserve(Renderer *renderer, const Device *device, const Look *look, Error *error) {
    return reserve(renderer, device, look, 0, error);
}

void renderer_forget(Renderer *renderer) {
    renderer->post.has_last = renderer->post.has_previous = false;
    renderer->film.exposed = false;
}

static void resample(const Targets *targets, Program *program, GLuint from, int level) {
    program_texture(program, "source", from);
    glBindImageTexture(0, targets->bloom[level], 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA16F);
    program_run_image(program, targets_bloom_size(targets->width, level),
                      targets_bloom_size(targets->height, level));
}

static void blur(const Targets *targets, const Kernels *kernels, TargetName light) {
    Program *shrink = kernels_get(kernels, "render/shrink"),
            *grow = kernels_get(kernels, "render/grow");
    // The widest blur is about the same part of any picture.
    int levels = (int)CLAMP(round(log2(targets->height / 17.0)), 1, BLOOM_LEVELS);
    for (int level = 0; level < levels; level++) {
        program_float(shrink, "ceiling", level ? 1e30F : 40);
        resample(targets, shrink, level ? targets->bloom[level - 1] : targets->of[light], level);
    }
    for (int level = levels - 2; level >= 0; level--)
        resample(targets, grow, targets->bloom[level + 1], level);
}

static uint32_t place_markers(Renderer *renderer, const Markers *markers, const Look *look) {
    float view[16], projection[16], placed[HOOKS_MAX_MARKERS][8];
    float width = (float)look->width, height = (float)look->height;
    camera_matrices(&look->camera, width / height, view, projection);
    uint32_t count = 0;
    array_each (marker, markers) {
        const float *p = marker->position, *color = marker->color;
        float eye[3];
        for (int c = 0; c < 3; c++)
            eye[c] = view[c] * p[0] + view[4 + c] * p[1] + view[8 + c] * p[2] + view[12 + c];
        float scale = camera_focal(&look->camera, height) / -eye[2];
        float one[8] = {0.5F * width + eye[0] * scale,
                        0.5F * height - eye[1] * scale,
                        fmaxf(marker->radius * scale, 2),
                        0,
                        color[0],
                        color[1],
                        color[2],
                        0};
        if (scale > 0 && isfinite(one[0] + one[1] + one[2] + one[4] + one[5] + one[6]))
            memcpy(placed[count++], one, sizeof one);
    }
    buffer_resize_small(&renderer->markers, sizeof placed);
    // An upload stalls the GPU for as long as several kernels take, and most markers stand still.
    uint64_t hash = XXH3_64bits(placed, count * sizeof placed[0]);
    if (count && hash != renderer->markers_hash)
        buffer_write(&renderer->markers, 0, count * sizeof placed[0], placed);
    renderer->markers_hash = hash;
    return count;
}

static void compose(Renderer *renderer, const Kernels *kernels, const Look *look,
                    const Markers *markers, TargetName light) {
    Program *program = kernels_get(kernels, "render/compose");
    program_uint(program, "marker_count", place_markers(renderer, markers, look));
    program_buffer(program, "Markers", &renderer->markers);
    program_texture(program, "light", renderer->targets.of[light]);
    program_texture(program, "blur", renderer->targets.bloom[0]);
    targets_write(&renderer->targets, 0, TARGET_PICTURE + look->format);
    renderer->picture = renderer->targets.of[TARGET_PICTURE + look->format];
    bool linear = look->format == IMAGE_LINEAR;
    program_uint(program, "format", look->format);
    program_uint(program, "filmic", look->render.tone == TONE_FILMIC && !linear);
    program_uint(program, "transparent",
                 linear ? look->render.alpha : look->format == IMAGE_CUTOUT);
    program_uint(program, "solid", look_is_solid(look));
    program_ints(program, "size", 2, (int32_t[]){(int32_t)look->width, (int32_t)look->height});
    program_float(program, "exposure", light == TARGET_POST ? 1 : look->render.exposure);
    program_float(program, "bloom",
                  look_is_solid(look) ? 0.3F * look->render.bloom : look->render.bloom);
    program_floats(program, "background", 3, look->render.background);
    program_run_image(program, look->width, look->height);
}

bool renderer_follow(Renderer *renderer, World *world, Motion *motion, const Look *look,
                     bool feeds_back, Error *error) {
    unsigned for_post = feeds_back ? post_targets(world) : 0;
    bool ok = reserve(renderer, world->device, look, for_post, error) &&
              film_expose(&renderer->film, &renderer->targets, world, motion, look, error) &&
              (!for_post || post_apply(&renderer->post, &renderer->film, &renderer->targets, world,
                                       look, error));
    profile_mark(&world->device->profile, WORK_NONE);
    return ok;
}

bool renderer_draw(Renderer *renderer, World *world, Motion *motion, const Look *look,
                   Error *error) {
    const Kernels *kernels = &world->device->kernels;
    const Targets *targets = &renderer->targets;
    if (!renderer_follow(renderer, world, motion, look, true, error)) return false;
    TargetName light = post_targets(world) ? TARGET_POST : TARGET_LIGHT;
    profile_mark(&world->device->profile, WORK_POST);
    if (look->render.bloom > 0) blur(targets, kernels, light);
    Markers markers = {0};
    bool ok = !look->render.markers ||
              world_call_hook(world, HOOK_MARKERS, (HookCall){.markers = &markers}, error);
    compose(renderer, kernels, look, &markers, light);
    array_free(&markers);
    profile_mark(&world->device->profile, WORK_NONE);
    return ok;
}

bool renderer_check(Renderer *renderer, World *world, bool wait, Error *error) {
    const Behaviour *behaviour = world->behaviour;
    Raster *raster = &renderer->film.raster;
    if (!drawn_grids_check(&renderer->film.grids, world, wait, error) ||
        !post_check(&renderer->post, world, wait, error))
        return false;
    return raster->monitor_version != behaviour->params.version ||
           monitor_check(&raster->monitor, behaviour->shader, raster->monitor_budget, wait,
                         world->messages, error);
}

static void bind_picture(const Renderer *renderer, ImageFormat format) {
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->framebuffer);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                         renderer->targets.of[TARGET_PICTURE + format], 0);
}

void renderer_read(const Renderer *renderer, ImageFormat format, uint32_t first, uint32_t rows,
                   uint8_t *out) {
    bind_picture(renderer, format);
    glReadPixels(0, (GLint)first, (GLsizei)renderer->targets.width, (GLsizei)rows, GL_RGBA,
                 format == IMAGE_LINEAR ? GL_HALF_FLOAT : GL_UNSIGNED_BYTE, out);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

void renderer_present(const Renderer *renderer, int width, int height) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (!renderer->targets.of[TARGET_PICTURE]) return;
    bind_picture(renderer, IMAGE_OPAQUE);
    glBlitFramebuffer(0, 0, (GLint)renderer->targets.width, (GLint)renderer->targets.height, 0,
                      height, width, 0, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

void renderer_free(Renderer *renderer) {
    film_free(&renderer->film);
    monitor_free(&renderer->post.monitor);
    buffer_destroy(&renderer->markers);
    targets_free(&renderer->targets);
    glDeleteFramebuffers(1, &renderer->framebuffer);
    *renderer = (Renderer){0};
}
