// Stepping and drawing in one program, for very many glowing dots. A pass waits on memory and a
// drawing on atomics, so together they take little longer than either.
//
// The light goes into the rasteriser's frame during the step, on a guess at the picture that will
// be asked for next. If anything turns out otherwise, that light is cleared and the picture is
// drawn as usual. Particles and pictures have the same bits either way.
#include "glsl/calls.h"
#include "render/dots.h"
#include "render/renderer.h"

#include <cJSON.h>
#include <string.h>

// With fewer, a frame is short anyway, and one more program to compile would cost more than it
// saved.
enum { FEWEST_PARTICLES = 1 << 26 };
enum { SAMPLE_ROWS = 1 << 16, RESTS = 30 };

extern const Drawer fused_drawer;

typedef enum { VERDICT_NEVER, VERDICT_POSSIBLE, VERDICT_CHECKED } Verdict;

typedef struct {
    Shader *judged; // The shader that `verdict` is about, or null.
    Verdict verdict;
    Look look; // The guess.
    // The world whose light is in the frame, while the raster `is_drawn_ahead`.
    uint64_t changes, version;
    double time;
    Inputs inputs;
    uint32_t rests;    // How many chances to pass up, after a wrong guess.
    uint64_t pictures; // How many guesses have been right.
} Fused;

static const ProgramType fused_program = {
    "DRAW CUSTOM_READ", .first = "fused/salt.glsl",
    .before = "behaviour/draw.glsl fused/fused.glsl render/programs/glow.glsl", .steps = true};

static bool is_worth_trying(const World *world) {
    const Gpu *gpu = world->device->gpu;
    return gpu_is_forced(gpu, "fused") ||
           (gpu->fast && !gpu->software && world->particles->count >= FEWEST_PARTICLES);
}

// Each half must need only its own particle. The drawing must not be able to fault, nor use what
// changes between a step and its picture in ways that the guess cannot follow.
static bool can_fuse(const Shader *shader, const Pass *pass) {
    const Outline *outline = &shader->outline;
    const char *unfit = "for while do motes_phase motes_sound";
    if (uses_any(pass->uses) || uses_any(outline->draw_uses) || outline->custom_draw) return false;
    if (outline->tables.count || outline->has_lives || outline->sampler_count) return false;
    if (shader->rewrite.has_prints || outline_has_variables(outline)) return false;
    return !outline_reaches(outline, outline->entries[ENTRY_SHADE], unfit) &&
           !outline_reaches(outline, outline->entries[ENTRY_DRAW_RADIUS], unfit) &&
           !outline_reaches(outline, outline->entries[ENTRY_TAIL], unfit);
}

// With `rows` of 0, it steps but draws nothing.
static void run_fused(Renderer *renderer, World *world, const Stage *stage, Program *program,
                      const Store *store, uint32_t rows) {
    const Fused *fused = drawer_state(&renderer->states, &fused_drawer);
    WorldMoment now = moment_now(world);
    Drawing drawing = drawing_create(&renderer->raster, &renderer->states, &now, &fused->look);
    drawing.band[1] = (int32_t)rows;
    ProgramInputs given = {
        .stream = STREAM_DRAW, .monitor = &world->monitor, .inputs = &drawing.inputs};
    world_bind(world, program, given);
    drawing_bind(&drawing, program);
    world_bind_salt(world, program, "motes_pass_salt", stages_stream(world, stage));
    program_uint(program, "motes_round", stage->round);
    program_matrix(program, "motes_pass_view", world->inputs.view);
    program_matrix(program, "motes_pass_projection", world->inputs.projection);
    program_float(program, "motes_next_time", (float)(world->clock->time + world->inputs.dt));
    dots_visit(world->behaviour->shader, store, program);
}

// A compiler is free to round one expression differently in two programs. So before the fused one
// is trusted, both step a copy of the first particles.
static bool steps_alike(Renderer *renderer, World *world, const Stage *stage, Program *program) {
    Store *all = world->particles;
    uint32_t count =
        MIN(MIN(all->count, SAMPLE_ROWS), MIN(rows_batch(&all->layout), all->section_rows));
    size_t size = sizeof(Word) * all->layout.words * count;
    Word *results[2] = {memory_new(size), memory_new(size)};
    Store *sample = store_describe(world->device, &all->layout, count, all->with_ids);
    bool ok = store_allocate(sample, &(Error){0});
    for (int fused = 0; ok && fused < 2; fused++) {
        store_transfer(sample, all, (Fit){0});
        Program *plain = fused ? NULL : stages_prepare_pass(world, stage, &(Error){0});
        if (plain) program_run(plain, world_bind_section(sample, 0, plain));
        if (fused) run_fused(renderer, world, stage, program, sample, 0);
        store_read(sample, 0, count, results[fused]);
    }
    ok = ok && !memcmp(results[0], results[1], size);
    store_release(sample);
    free(results[0]);
    free(results[1]);
    return ok;
}

static void forget_shader(Fused *fused) {
    shader_release(fused->judged);
    fused->judged = NULL;
}

// Null until it has compiled and been checked, and for good if it cannot be used.
static Program *find_program(Renderer *renderer, World *world, const Stage *stage) {
    Fused *fused = drawer_state(&renderer->states, &fused_drawer);
    Shader *shader = world->behaviour->shader;
    if (fused->judged != shader) {
        forget_shader(fused);
        fused->judged = shader_share(shader);
        fused->verdict = can_fuse(shader, stage->pass) ? VERDICT_POSSIBLE : VERDICT_NEVER;
    }
    if (fused->verdict == VERDICT_NEVER) return NULL;
    if (fused->look.never_waits && !shader_program_ready(shader, &fused_program, stage->pass))
        return NULL;
    Program *program = shader_program(shader, &fused_program, stage->pass, &(Error){0});
    if (fused->verdict == VERDICT_POSSIBLE) {
        bool is_sound = program && steps_alike(renderer, world, stage, program);
        fused->verdict = is_sound ? VERDICT_CHECKED : VERDICT_NEVER;
    }
    return fused->verdict == VERDICT_CHECKED ? program : NULL;
}

static bool step_and_draw(void *context, World *world, const Stage *stage) {
    Renderer *renderer = context;
    Fused *fused = drawer_state(&renderer->states, &fused_drawer);
    // A repeat of no times could leave another pass last, which has not been judged.
    const Outline *outline = &world->behaviour->shader->outline;
    if (stage->pass != &outline->passes.items[outline->passes.count - 1]) return false;
    Program *program = find_program(renderer, world, stage);
    if (!program) return false;
    run_fused(renderer, world, stage, program, world->particles, fused->look.height);
    renderer->raster.is_drawn_ahead = true;
    fused->changes = world->changes + 1;
    fused->version = world->behaviour->params.version;
    fused->time = world->clock->time + world->inputs.dt;
    memcpy(&fused->inputs, &world->inputs, sizeof(Inputs));
    return true;
}

// Clears the light of a wrong guess from the frame.
static void discard(Fused *fused, Raster *raster, const World *world) {
    if (!raster->is_drawn_ahead) return;
    device_zero(world->device, &raster->frame);
    raster->is_drawn_ahead = false;
    fused->rests = RESTS;
}

static PassPartner join_step(Renderer *renderer, const World *world, const Look *look) {
    PassPartner none = {0};
    if (!is_worth_trying(world)) return none;
    Fused *fused = drawer_state(&renderer->states, &fused_drawer);
    Raster *raster = &renderer->raster;
    discard(fused, raster, world);
    if (fused->rests) {
        fused->rests--;
        return none;
    }
    if (look_style(look) != &glow_style || !dots_are_small(world, look)) return none;
    if (!raster_is_one_band(raster, look) || raster->shader != world->behaviour->shader)
        return none;
    fused->look = *look;
    return (PassPartner){step_and_draw, renderer};
}

// Padding can only make equal things seem to differ, which costs a drawing and nothing else.
#define SAME_BYTES(a, b) (memcmp(&(a), &(b), sizeof(a)) == 0) // NOLINT

static bool is_same_light(const Look *a, const Look *b) {
    return SAME_BYTES(a->camera, b->camera) && SAME_BYTES(a->optics, b->optics) &&
           SAME_BYTES(a->render, b->render) && a->width == b->width && a->height == b->height &&
           a->any_non_finite == b->any_non_finite;
}

static bool guessed_right(const Fused *fused, const Drawing *drawing) {
    const World *world = drawing->world;
    return fused->changes == world->changes && fused->version == world->behaviour->params.version &&
           fused->time == drawing->moment->clock.time &&
           drawing->moment->particles == world->particles &&
           SAME_BYTES(fused->inputs, world->inputs) && is_same_light(&fused->look, drawing->look);
}

static bool draw_nothing(const Drawing *drawing, Error *error) {
    (void)drawing, (void)error;
    return true;
}

// Leaves the frame either holding this picture's light already, or empty.
static bool prepare_drawing(Drawing *drawing, Error *error) {
    (void)error;
    Fused *fused = drawer_state(drawing->states, &fused_drawer);
    if (fused->judged != drawing->world->behaviour->shader) forget_shader(fused);
    if (drawing->picks || !drawing->raster->is_drawn_ahead) return true;
    if (!guessed_right(fused, drawing)) {
        discard(fused, drawing->raster, drawing->world);
        return true;
    }
    drawing->raster->is_drawn_ahead = false;
    drawing->draw_particles = draw_nothing;
    fused->pictures++;
    return true;
}

static void report(const void *state, cJSON *reply) {
    const Fused *fused = state;
    cJSON *total = cJSON_GetObjectItem(reply, "fused_pictures");
    if (!total) total = cJSON_AddNumberToObject(reply, "fused_pictures", 0);
    if (total) cJSON_SetNumberHelper(total, total->valuedouble + (double)fused->pictures);
}

static void free_fused(void *state) {
    forget_shader(state);
}

const Drawer fused_drawer = {
    .state_size = sizeof(Fused),
    .free_state = free_fused,
    .prepare_drawing = prepare_drawing,
    .join_step = join_step,
    .report = report,
};
