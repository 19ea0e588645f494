#include "render/compositor.h"

#include <math.h>
#include <xxhash.h>

// A marker on the screen, as shaders/render/compose.comp reads it.
typedef struct {
    float place[4]; // Its centre and radius, in pixels.
    float color[4];
} PlacedMarker;

static uint32_t bloom_size(uint32_t size, int level) {
    return MAX(size >> (level + 1), 1);
}

size_t compositor_bytes(const Look *look) {
    enum { BLOOM_BYTES = 3 }; // Of all its levels together, for each pixel.
    return (BLOOM_BYTES + pixel_size(look->format)) * look->width * look->height;
}

bool compositor_reserve(Compositor *compositor, const Device *device, const Look *look,
                        Error *error) {
    Targets *targets = &compositor->targets;
    if (targets->width != look->width || targets->height != look->height) {
        compositor_free(compositor);
        glGenFramebuffers(1, &compositor->framebuffer);
        for (int level = 0; level < BLOOM_LEVELS; level++)
            compositor->bloom[level] = texture_create(GL_RGBA16F, bloom_size(look->width, level),
                                                      bloom_size(look->height, level));
    }
    targets_want(targets, &compositor->results[look->format],
                 look->format == IMAGE_LINEAR ? GL_RGBA16F : GL_RGBA8);
    if (targets_allocate(targets, device, look->width, look->height, 0, error)) return true;
    compositor_free(compositor);
    return false;
}

static void resample(const Compositor *compositor, Program *kernel, GLuint from, int level) {
    program_texture(kernel, "source", from);
    glBindImageTexture(0, compositor->bloom[level], 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA16F);
    program_run_image(kernel, bloom_size(compositor->targets.width, level),
                      bloom_size(compositor->targets.height, level));
}

// Leaves the blurred light in the first level of bloom.
static void blur(const Compositor *compositor, const Kernels *kernels, GLuint light) {
    Program *shrink = kernels_get(kernels, "render/shrink");
    Program *grow = kernels_get(kernels, "render/grow");
    // The widest blur is about the same share of any picture.
    int levels = (int)CLAMP(round(log2(compositor->targets.height / 17.0)), 1, BLOOM_LEVELS);
    for (int level = 0; level < levels; level++) {
        program_float(shrink, "ceiling", level ? 1e30F : 40);
        resample(compositor, shrink, level ? compositor->bloom[level - 1] : light, level);
    }
    for (int level = levels - 2; level >= 0; level--)
        resample(compositor, grow, compositor->bloom[level + 1], level);
}

// Uploads the markers that are in front of the camera, and returns how many those are.
static uint32_t place_markers(Compositor *compositor, const Markers *markers, const Look *look) {
    PlacedMarker placed[HOOKS_MAX_MARKERS];
    float view[16], projection[16], width = (float)look->width, height = (float)look->height;
    camera_matrices(&look->camera, width / height, view, projection);
    uint32_t count = 0;
    array_each (marker, markers) {
        const float *p = marker->position, *color = marker->color;
        float eye[3];
        for (int c = 0; c < 3; c++)
            eye[c] = view[c] * p[0] + view[4 + c] * p[1] + view[8 + c] * p[2] + view[12 + c];
        float scale = camera_focal(&look->camera, height) / -eye[2];
        float x = 0.5F * width + eye[0] * scale, y = 0.5F * height - eye[1] * scale;
        float radius = fmaxf(marker->radius * scale, 2);
        if (scale > 0 && isfinite(x + y + radius + color[0] + color[1] + color[2]))
            placed[count++] = (PlacedMarker){{x, y, radius}, {color[0], color[1], color[2]}};
    }
    buffer_resize_small(&compositor->markers, sizeof placed);
    // An upload stalls the GPU for as long as several kernels take, and most markers stand still.
    uint64_t hash = XXH3_64bits(placed, count * sizeof placed[0]);
    if (count && hash != compositor->markers_hash)
        buffer_write(&compositor->markers, 0, count * sizeof placed[0], placed);
    compositor->markers_hash = hash;
    return count;
}

// Light spreads less from solid things than from a glow.
static float canvas_bloom(Canvas canvas) {
    return canvas.depth ? 0.3F + 0.7F * canvas.glow : 1;
}

const DrawnPicture *compositor_compose(Compositor *compositor, Device *device, Canvas canvas,
                                       const Markers *markers, const Look *look) {
    const RenderSettings *render = &look->render;
    profile_mark(&device->profile, WORK_POST);
    if (render->bloom > 0) blur(compositor, &device->kernels, canvas.light);

    Target result = compositor->results[look->format];
    bool linear = look->format == IMAGE_LINEAR, cutout = look->format == IMAGE_CUTOUT;
    Program *kernel = kernels_get(&device->kernels, "render/compose");
    program_uint(kernel, "marker_count", place_markers(compositor, markers, look));
    program_buffer(kernel, "Markers", &compositor->markers);
    program_texture(kernel, "light", canvas.light);
    program_texture(kernel, "blur", compositor->bloom[0]);
    target_bind_image(result, 0);
    program_uint(kernel, "is_linear", linear);
    program_uint(kernel, "is_cutout", cutout);
    program_uint(kernel, "filmic", render->tone == TONE_FILMIC && !linear);
    program_uint(kernel, "transparent", linear ? render->alpha : cutout);
    program_uint(kernel, "has_depth", canvas.depth != 0);
    program_uint(kernel, "is_translucent", canvas.is_translucent);
    program_ints(kernel, "size", 2, (int32_t[]){(int32_t)look->width, (int32_t)look->height});
    program_float(kernel, "exposure", canvas.exposure);
    program_float(kernel, "bloom", render->bloom * canvas_bloom(canvas));
    program_floats(kernel, "background", 3, render->background);
    program_run_image(kernel, look->width, look->height);
    profile_mark(&device->profile, WORK_NONE);

    DrawnPicture *picture = &compositor->pictures[look->format];
    *picture = (DrawnPicture){result.texture, look->width, look->height, look->format,
                              compositor->framebuffer};
    return picture;
}

void compositor_free(Compositor *compositor) {
    targets_free(&compositor->targets);
    glDeleteTextures(BLOOM_LEVELS, compositor->bloom);
    glDeleteFramebuffers(1, &compositor->framebuffer);
    buffer_destroy(&compositor->markers);
    *compositor = (Compositor){0};
}

static void bind_picture(const DrawnPicture *picture) {
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->framebuffer);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, picture->texture, 0);
}

void drawn_picture_read(const DrawnPicture *picture, uint32_t first, uint32_t rows, uint8_t *out) {
    bind_picture(picture);
    glReadPixels(0, (GLint)first, (GLsizei)picture->width, (GLsizei)rows, GL_RGBA,
                 picture->format == IMAGE_LINEAR ? GL_HALF_FLOAT : GL_UNSIGNED_BYTE, out);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

void drawn_picture_present(const DrawnPicture *picture, int width, int height) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (!picture->texture) return;
    bind_picture(picture);
    glBlitFramebuffer(0, 0, (GLint)picture->width, (GLint)picture->height, 0, height, width, 0,
                      GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}
