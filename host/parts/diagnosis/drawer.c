// Says why a picture is empty. It looks at the first picture of each version of the code, and at
// those that are saved. Only an empty one costs a program of the behaviour's.
#include "lib/clock.h"
#include "render/renderer.h"

typedef enum { BAD_COLOR, BAD_RADIUS, NO_ALPHA, BLACK, OUT_OF_VIEW, FAINT, REASONS } Reason;

static const char *const explanations[REASONS] = {
    [BAD_COLOR] =
        ("the colours are not finite (NaN or infinity), so look in `shade` for a division "
         "by 0, the root or power of a negative number, or normalize of 0"),
    [BAD_RADIUS] = "`draw_radius` is not finite (NaN or infinity)",
    [NO_ALPHA] = "the colours have an alpha of 0",
    [BLACK] = "the colours are black",
    [OUT_OF_VIEW] = "the particles are out of view, and F or `frame` finds them",
};

static const Define reason_defines[] = {{"MOTES_BAD_COLOR", BAD_COLOR},
                                        {"MOTES_BAD_RADIUS", BAD_RADIUS},
                                        {"MOTES_NO_ALPHA", NO_ALPHA},
                                        {"MOTES_BLACK", BLACK},
                                        {"MOTES_OUT_OF_VIEW", OUT_OF_VIEW},
                                        {"MOTES_FAINT", FAINT},
                                        {0}};
static const ProgramType survey_program = {"DRAW", reason_defines,
                                           .before = "behaviour/draw.glsl diagnosis/survey.glsl"};

// Between looks at the frames of a video.
static const double PERIOD = 1;

typedef struct {
    Shader *shader; // The last whose picture was looked at.
    uint32_t told;  // The reasons that have been given for it, a bit each.
    double next;    // On the wall clock.
    Buffer result;
} Lookout;

extern const Drawer diagnosis_drawer;

static void clear_result(Lookout *lookout) {
    buffer_resize_small(&lookout->result, sizeof(uint32_t));
    buffer_write(&lookout->result, 0, sizeof(uint32_t), &(uint32_t){0});
}

static uint32_t read_result(const Lookout *lookout, Device *device) {
    uint32_t result = 0;
    readback_now(&device->readback, &lookout->result, sizeof result, &result);
    return result;
}

static bool is_empty(Lookout *lookout, const Renderer *renderer, Device *device, const Look *look) {
    if (!kernels_require(&device->kernels, (KernelSet){"diagnosis/kernels"}, &(Error){0}))
        return false;
    Program *kernel = kernels_get(&device->kernels, "diagnosis/kernels/any_light");
    clear_result(lookout);
    program_buffer(kernel, "Found", &lookout->result);
    program_texture(kernel, "light", renderer->finished.light);
    program_run_image(kernel, look->width, look->height);
    return !read_result(lookout, device);
}

// A bit for each reason that some particle has.
static uint32_t find_reasons(Lookout *lookout, Renderer *renderer, const World *world,
                             const Look *look) {
    WorldMoment now = moment_now(world);
    Drawing drawing = drawing_create(&renderer->raster, &renderer->states, &now, look);
    drawing.type = &survey_program;
    drawing.inputs.watched = UINT32_MAX; // It has printed for this picture already.
    Program *program = drawing_program(&drawing, &(Error){0});
    if (!program) return 0;
    clear_result(lookout);
    program_buffer(program, "motes_Reasons", &lookout->result);
    for (size_t section = 0; section < now.particles->sections.count; section++)
        program_run(program, world_bind_section(now.particles, section, program));
    return read_result(lookout, world->device);
}

static void tell(uint32_t reasons, const World *world) {
    Text text = {0};
    for (Reason reason = 0; reason < REASONS; reason++)
        if (reasons >> reason & 1 && explanations[reason])
            text_format(&text, "%s%s", text.length ? "; or " : "", explanations[reason]);
    if (text.length) messages_notice(world->messages, "nothing is visible: %s", text.data);
    if (reasons >> OUT_OF_VIEW & 1)
        messages_offer(world->messages, "Frame them", (const char *[]){"frame", NULL});
    text_free(&text);
}

static bool is_due(Lookout *lookout, const Renderer *renderer, const World *world,
                   const Look *look) {
    if (!world->particles->count || look->covers.count || world_outline(world)->custom_draw)
        return false;
    // Many behaviours fade in from nothing.
    if (renderer->raster.used_stand_in || (look->never_waits && !world->clock->step)) return false;
    Shader *shader = world->behaviour->shader;
    if (shader == lookout->shader)
        return !look->never_waits && clock_is_due(&lookout->next, PERIOD);
    shader_release(lookout->shader);
    lookout->shader = shader_share(shader);
    lookout->told = 0;
    return true;
}

static bool look_at_picture(Renderer *renderer, const World *world, const Look *look,
                            Error *error) {
    (void)error;
    Lookout *lookout = drawer_state(&renderer->states, &diagnosis_drawer);
    if (!is_due(lookout, renderer, world, look)) return true;
    if (!is_empty(lookout, renderer, world->device, look)) return true;
    uint32_t reasons = find_reasons(lookout, renderer, world, look);
    // With some that are only too faint, no reason is the whole of it.
    if (reasons & ~lookout->told && !(reasons >> FAINT & 1)) tell(reasons, world);
    lookout->told |= reasons;
    return true;
}

static void free_lookout(void *state) {
    Lookout *lookout = state;
    shader_release(lookout->shader);
    buffer_destroy(&lookout->result);
}

const Drawer diagnosis_drawer = {
    .state_size = sizeof(Lookout),
    .free_state = free_lookout,
    .finish = look_at_picture,
};
