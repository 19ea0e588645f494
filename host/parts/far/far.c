#include "parts/far/far.h"

#include "lib/number.h"
#include "state/living.h"

#include <math.h>

// The bytes of the kernels' structs.
enum { VEC4 = 16, NODE_SIZE = 80, SUMMARY_SIZE = 32, EXTREMES_SIZE = 32, KEY_BYTES = 8 };
// Bodies in a leaf of the tree, in a work group of the walk, and in the sample that calibrates it.
enum { LEAF = 8, GROUP = 32, SAMPLES = 128, SAMPLE_RANGES = 512 };
// Of the radix sort: the values of a digit, and the pairs that a work group takes.
enum { DIGITS = 256, SORT_BLOCK = 4096 };
static const Define defines[] = {DEFINE(LEAF),   DEFINE(GROUP),      DEFINE(SAMPLES),
                                 DEFINE(DIGITS), DEFINE(SORT_BLOCK), {0}};

// Up to these counts the exact sum is quicker than the tree. --no-fast-paths does without that.
enum { MOST_EXACT = 24576, MOST_EXACT_SOFTWARE = 65536 };
// Below this tolerance, a walk would open nearly every node, and 32-bit sums are no better anyway.
static const float LEAST_TOLERANCE = 2e-6F;
enum { CALIBRATIONS = 2 };
enum { MOST_FEW = 16 }; // Bodies that finish.comp gathers and sums by itself.
// A GPU is reset if one job takes seconds.
static const double MOST_PAIRS_IN_A_JOB = 2e10;

size_t far_bytes(const World *world) {
    // Three vec4s and three pairs of words for each body; a vec4 and two nodes for each leaf.
    size_t each = 3 * VEC4 + 3 * 8 + (VEC4 + 2 * NODE_SIZE) / LEAF;
    return each * world->particles->count;
}

bool far_prepare(World *world, Error *error) {
    const Outline *outline = &world->behaviour->shader->outline;
    size_t limit =
        world->device->gpu->block_limit / (2 * NODE_SIZE / LEAF) / SORT_BLOCK * SORT_BLOCK;
    if (world->particles->count > limit)
        return source_fail(
            outline->source, far_spec(outline)->pragma, error,
            "a count of %u is too many: on this GPU, the limit for far forces is %zu",
            world->particles->count, limit);
    return kernels_require(&world->device->kernels, (KernelSet){"far", defines}, error);
}

// One computation of the field.
typedef struct {
    const World *world;
    FarField *far;
    const Store *particles;
    float common_mass, softening, tolerance;
    const Buffer *bodies; // In order of id at first, and then in the tree's.
} Job;

static bool read_value(const World *world, Quantity quantity, float *value, Error *error) {
    const Shader *shader = world->behaviour->shader;
    double components[3];
    behaviour_quantity(world->behaviour, quantity, components);
    *value = (float)components[0];
    const char *misfit = number_float_misfit(quantity.number);
    if (!misfit) return true;
    return source_fail(&shader->source, far_spec(&shader->outline)->pragma, error, "%g is %s",
                       quantity.number, misfit);
}

static bool is_exact(const Job *job) {
    const Gpu *gpu = job->world->device->gpu;
    uint32_t most = !gpu->fast ? GROUP : gpu->software ? MOST_EXACT_SOFTWARE : MOST_EXACT;
    return job->tolerance < LEAST_TOLERANCE || job->particles->count <= most;
}

// One of the kernels in shaders/, with what most of them need.
static Program *prepare(const Job *job, const char *name) {
    const FarField *far = job->far;
    Program *program = kernels_get(&job->particles->device->kernels, name);
    program_buffer(program, "Bodies", job->bodies);
    program_buffer(program, "Summary", &far->summary);
    program_buffer(program, "Fields", &far->fields);
    program_buffer(program, "Items", &far->items[0]);
    program_buffer(program, "Keys", &far->keys);
    program_buffer(program, "Nodes", &far->nodes);
    program_buffer(program, "Leaves", &far->leaves);
    program_uint(program, "leaf_count", DIVIDE_UP(job->particles->count, LEAF));
    program_uint(program, "count", job->particles->count);
    program_buffer(program, "Extremes", &far->extremes[0]);
    program_buffer(program, "motes_Record", &job->world->monitor.record);
    program_uint(program, "motes_step", (uint32_t)job->world->clock->step);
    program_uint(program, "first_fault", outline_fault(world_outline(job->world), &far_feature, 0));
    program_float(program, "softening", job->softening);
    return program;
}

// For a kernel that includes shaders/gather.glsl.
static void bind_gather(const Job *job, Program *program) {
    const Store *store = job->particles;
    const FarSpec *spec = far_spec(world_outline(job->world));
    program_uint(program, "mass_word",
                 spec->mass_field ? layout_find(&store->layout, spec->mass_field->text)->offset
                                  : 0);
    program_float(program, "common_mass", job->common_mass);
    living_bind(store, program);
}

static void gather(const Job *job) {
    Program *program = prepare(job, "far/gather");
    bind_gather(job, program);
    for (size_t section = 0; section < job->particles->sections.count; section++)
        program_run(program, world_bind_section(job->particles, section, program));
}

// A range of bodies at a time: llvmpipe cuts longer loops short.
static void sum_exactly(const Job *job) {
    enum { MOST_RANGE = 32768 };
    uint32_t count = job->particles->count;
    uint32_t range = (uint32_t)CLAMP(MOST_PAIRS_IN_A_JOB / count, 1024, MOST_RANGE) / 128 * 128;
    Program *program = prepare(job, "far/exact");
    program_uint(program, "sampling", false);
    program_uint(program, "range_size", range);
    for (uint32_t first = 0; first < count; first += range) {
        if (first) glFlush();
        program_uint(program, "range_first", first);
        program_run(program, count);
    }
}

// Leaves the ids in `items[0]`, in order along the curve.
static void sort_bodies(const Job *job) {
    FarField *far = job->far;
    uint32_t count = job->particles->count, blocks = DIVIDE_UP(count, SORT_BLOCK);
    program_run(prepare(job, "far/frame"), 1);
    program_run(prepare(job, "far/keys"), count);
    for (uint32_t byte = 0; byte < KEY_BYTES; byte++) {
        const char *const names[] = {"far/sort_count", "far/sort_scan", "far/sort_scatter"};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            Program *program = prepare(job, names[i]);
            program_buffer(program, "Counts", &far->digit_counts);
            program_buffer(program, "Sorted", &far->items[1]);
            program_uint(program, "block_count", blocks);
            program_uint(program, "shift", 8 * (byte % 4));
            program_uint(program, "takes_high_word", byte == 3);
            program_run(program, (uint64_t)DIGITS * (i == 1 ? DIGITS : blocks));
        }
        SWAP(far->items[0], far->items[1]);
    }
}

static void build_tree(Job *job) {
    uint32_t count = job->particles->count;
    job->bodies = &job->far->sorted_bodies;
    Program *leaves = prepare(job, "far/leaves");
    program_buffer(leaves, "Unsorted", &job->far->bodies);
    program_run(leaves, count);
    program_run(prepare(job, "far/nodes"), DIVIDE_UP(count, LEAF));
}

// A `first_strictness` of 0 takes the one that was last calibrated.
static void walk(const Job *job, bool sampling, float first_strictness) {
    Program *program = prepare(job, "far/walk");
    if (sampling) program_buffer(program, "Fields", &job->far->trial);
    program_uint(program, "sampling", sampling);
    program_float(program, "first_strictness", first_strictness);
    program_run(program, sampling ? SAMPLES * GROUP : job->particles->count);
}

// Finds how far off a node must be for the errors to meet the tolerance, by trying it on a sample.
static void calibrate(const Job *job) {
    uint32_t count = job->particles->count;
    uint32_t range = DIVIDE_UP(count, SAMPLE_RANGES * 128) * 128, ranges = DIVIDE_UP(count, range);
    Program *exact = prepare(job, "far/exact");
    program_buffer(exact, "Fields", &job->far->exact_samples);
    program_uint(exact, "sampling", true);
    program_uint(exact, "range_size", range);
    program_dispatch(exact, (uint64_t)ranges * SAMPLES);
    for (int round = 0; round < CALIBRATIONS; round++) {
        // The first guess is about right for a star cluster.
        float guess = round ? 0 : 1.0F / powf(job->tolerance, 0.25F);
        walk(job, true, guess);
        Program *program = prepare(job, "far/calibrate");
        program_buffer(program, "Trial", &job->far->trial);
        program_buffer(program, "Exact", &job->far->exact_samples);
        program_uint(program, "range_count", ranges);
        program_float(program, "tolerance", job->tolerance);
        program_float(program, "first_strictness", guess);
        program_run(program, SAMPLES);
    }
}

static void finish(Job *job) {
    FarField *far = job->far;
    uint32_t count = job->particles->count;
    job->bodies = &far->bodies;
    Program *program = prepare(job, "far/finish");
    program_buffer(program, "NextExtremes", &far->extremes[1]);
    program_uint(program, "are_few", count <= MOST_FEW);
    bind_gather(job, program);
    world_bind_section(job->particles, 0, program);
    program_uint(program, "most_redone", (uint32_t)MIN(MOST_PAIRS_IN_A_JOB / count, count));
    program_run(program, count);
    SWAP(far->extremes[0], far->extremes[1]);
}

static void reserve_summaries(FarField *far) {
    if (far->summary.size) return;
    buffer_resize_small(&far->summary, SUMMARY_SIZE);
    for (size_t i = 0; i < COUNT_OF(far->extremes); i++) {
        buffer_resize_small(&far->extremes[i], EXTREMES_SIZE);
        buffer_write(&far->extremes[i], 0, EXTREMES_SIZE, (char[EXTREMES_SIZE]){0});
    }
}

static bool reserve_tree(FarField *far, size_t count, Error *error) {
    buffer_resize_small(&far->trial, SAMPLES * VEC4);
    buffer_resize_small(&far->exact_samples, SAMPLE_RANGES * SAMPLES * VEC4);
    return buffer_resize(&far->sorted_bodies, count * VEC4, error) &&
           buffer_resize(&far->items[0], count * 2 * sizeof(uint32_t), error) &&
           buffer_resize(&far->items[1], count * 2 * sizeof(uint32_t), error) &&
           buffer_resize(&far->keys, count * 2 * sizeof(uint32_t), error) &&
           buffer_resize(&far->digit_counts,
                         (DIVIDE_UP(count, SORT_BLOCK) + 1) * DIGITS * sizeof(uint32_t), error) &&
           buffer_resize(&far->leaves, (DIVIDE_UP(count, LEAF) + 1) * VEC4, error) &&
           buffer_resize(&far->nodes, DIVIDE_UP(count, LEAF) * 2 * NODE_SIZE, error);
}

bool far_compute(World *world, Error *error) {
    const Shader *shader = world->behaviour->shader;
    const FarSpec *spec = far_spec(&shader->outline);
    FarField *far = world_feature_state(world, &far_feature);
    Job job = {world, far, world->particles, .bodies = &far->bodies};
    if (!read_value(world, spec->mass, &job.common_mass, error) ||
        !read_value(world, spec->softening, &job.softening, error) ||
        !read_value(world, spec->tolerance, &job.tolerance, error))
        return false;
    size_t count = world->particles->count;
    bool exact = is_exact(&job);
    if (exact && shader->guard && count > world->inputs.loop_budget)
        return source_fail(
            &shader->source, spec->pragma, error,
            "the exact sum over %zu particles exceeds the budget of %u iterations for "
            "one particle; raise the tolerance, or simulation.loop_budget",
            count, world->inputs.loop_budget);
    reserve_summaries(far);
    if (!buffer_resize(&far->fields, count * VEC4, error) ||
        !buffer_resize(&far->bodies, count * VEC4, error) ||
        !(exact || reserve_tree(far, count, error)))
        return false;
    if (count > MOST_FEW) gather(&job);
    if (count > MOST_FEW && exact) sum_exactly(&job);
    if (!exact) {
        sort_bodies(&job);
        build_tree(&job);
        calibrate(&job);
        walk(&job, false, 0);
    }
    finish(&job);
    return true;
}

void far_free(void *state) {
    FarField *far = state;
    glDeleteTextures(1, &far->texture);
    Buffer *buffers[] = {&far->fields,      &far->bodies,        &far->summary, &far->sorted_bodies,
                         &far->items[0],    &far->items[1],      &far->keys,    &far->digit_counts,
                         &far->nodes,       &far->exact_samples, &far->trial,   &far->leaves,
                         &far->extremes[0], &far->extremes[1]};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
}
