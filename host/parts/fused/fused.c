#include "parts/fused/fused.h"

#include "render/raster.h"

#include <string.h>

// With fewer, a frame is short anyway, and one more program to compile would cost more than it
// saved.
enum { FEWEST_PARTICLES = 1 << 26 };
enum { SAMPLE_ROWS = 1 << 16, RESTS = 30 };

bool fused_is_worth_trying(const World *world) {
    const Gpu *gpu = world->device->gpu;
    return gpu_is_forced(gpu, "fused") ||
           (gpu->fast && !gpu->software && world->particles->count >= FEWEST_PARTICLES);
}

// Each half must need only its own particle. The drawing must not be able to fault, nor use what
// changes between a step and its picture in ways that the guess cannot follow.
static bool can_fuse(const Shader *shader, const Pass *pass) {
    const Outline *outline = &shader->outline;
    const char *unfit = "for while do motes_phase motes_sound";
    return !pass->uses && !outline->draw_uses && !outline->entries[ENTRY_DRAW] &&
           !outline->grids.count && !outline->births.pragma && !outline->sampler_count &&
           !shader->rewrite.has_prints && !outline_has_variables(outline) &&
           !outline_reaches(outline, outline->entries[ENTRY_SHADE], unfit) &&
           !outline_reaches(outline, outline->entries[ENTRY_DRAW_RADIUS], unfit);
}

// With `rows` of 0, it steps but draws nothing.
static void run_fused(Raster *raster, World *world, const Stage *stage, Program *program,
                      const Store *store, uint32_t rows) {
    raster->band[0] = 0;
    raster->band[1] = (int32_t)rows;
    raster_describe_fused(raster, world, &raster->fused.look, program);
    world_bind_salt(world, program, "motes_pass_salt", stages_stream(world, stage));
    program_uint(program, "motes_round", stage->round);
    program_matrix(program, "motes_pass_view", world->inputs.view);
    program_matrix(program, "motes_pass_projection", world->inputs.projection);
    program_float(program, "motes_next_time", (float)(world->clock->time + world->inputs.dt));
    dots_visit(world->behaviour->shader, store, program);
}

// A compiler is free to round one expression differently in two programs. So before the fused one
// is trusted, both step a copy of the first particles.
static bool steps_alike(Raster *raster, World *world, const Stage *stage, Program *program) {
    Store *all = world->particles;
    uint32_t count =
        MIN(MIN(all->count, SAMPLE_ROWS), MIN(rows_batch(&all->layout), all->part_size));
    size_t size = sizeof(Word) * all->layout.words * count;
    Word *results[2] = {memory_new(size), memory_new(size)};
    Store *sample = store_describe(world->device, &all->layout, count, all->with_ids);
    bool ok = store_allocate(sample, &(Error){0});
    for (int fused = 0; ok && fused < 2; fused++) {
        store_transfer(sample, all, (Fit){0});
        Program *plain = fused ? NULL : stages_prepare_pass(world, stage, &(Error){0});
        if (plain) program_run(plain, world_bind_part(sample, 0, plain));
        if (fused) run_fused(raster, world, stage, program, sample, 0);
        store_read(sample, 0, count, results[fused]);
    }
    ok = ok && !memcmp(results[0], results[1], size);
    store_release(sample);
    free(results[0]);
    free(results[1]);
    return ok;
}

// Null until it has compiled and been checked, and for good if it cannot be used.
static Program *find_program(Raster *raster, World *world, const Stage *stage) {
    Shader *shader = world->behaviour->shader;
    if (shader->fusing == FUSING_UNTRIED)
        shader->fusing = can_fuse(shader, stage->pass) ? FUSING_POSSIBLE : FUSING_NEVER;
    if (shader->fusing == FUSING_NEVER ||
        (raster->fused.look.never_waits &&
         !shader_program_ready(shader, PROGRAM_FUSED, stage->pass)))
        return NULL;
    Program *program = shader_program(shader, PROGRAM_FUSED, stage->pass, &(Error){0});
    if (shader->fusing == FUSING_POSSIBLE)
        shader->fusing =
            program && steps_alike(raster, world, stage, program) ? FUSING_CHECKED : FUSING_NEVER;
    return shader->fusing == FUSING_CHECKED ? program : NULL;
}

static bool step_and_draw(void *context, World *world, const Stage *stage) {
    Raster *raster = context;
    Fused *fused = &raster->fused;
    // A repeat of no times could leave another pass last, which has not been judged.
    const Outline *outline = &world->behaviour->shader->outline;
    if (stage->pass != &outline->passes.items[outline->passes.count - 1]) return false;
    Program *program = find_program(raster, world, stage);
    if (!program) return false;
    run_fused(raster, world, stage, program, world->particles, fused->look.height);
    fused->drawn = true;
    fused->changes = world->changes + 1;
    fused->version = world->behaviour->params.version;
    fused->time = world->clock->time + world->inputs.dt;
    memcpy(&fused->inputs, &world->inputs, sizeof(Inputs));
    return true;
}

static void discard(Raster *raster, const World *world) {
    if (!raster->fused.drawn) return;
    device_clear(world->device, &raster->frame, NULL);
    raster->fused.drawn = false;
    raster->fused.rests = RESTS;
}

void fused_offer(Raster *raster, World *world, const Look *look) {
    discard(raster, world);
    if (raster->fused.rests) {
        raster->fused.rests--;
    } else if (raster_program_kind(look) == PROGRAM_GLOW && dots_are_small(world, look) &&
               raster_is_one_band(raster, look) && raster->shader == world->behaviour->shader) {
        raster->fused.look = *look;
        world->partner = (PassPartner){step_and_draw, raster};
    }
}

// Padding can only make equal things seem to differ, which costs a drawing and nothing else.
#define SAME_BYTES(a, b) (memcmp(&(a), &(b), sizeof(a)) == 0) // NOLINT

static bool is_same_light(const Look *a, const Look *b) {
    return SAME_BYTES(a->camera, b->camera) && SAME_BYTES(a->render, b->render) &&
           a->width == b->width && a->height == b->height && a->lens[0] == b->lens[0] &&
           a->lens[1] == b->lens[1] && a->any_non_finite == b->any_non_finite;
}

bool fused_take(Raster *raster, const World *world, const Look *look) {
    Fused *fused = &raster->fused;
    bool right = fused->drawn && fused->changes == world->changes &&
                 fused->version == world->behaviour->params.version &&
                 fused->time == world->clock->time && SAME_BYTES(fused->inputs, world->inputs) &&
                 is_same_light(&fused->look, look);
    if (!right) discard(raster, world);
    fused->drawn = false;
    fused->pictures += right;
    return right;
}
