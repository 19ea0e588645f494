// The shapes of a behaviour's `draw`. Its program puts them in a queue, in world
// units, and the kernels in shaders/ measure and draw them. If they do not all fit in the queue,
// the particles are taken in batches.
#include "parts/samplers/picture_texture.h"
#include "parts/shapes/order.h"
#include "parts/shapes/sampler_numbers.h"
#include "render/dots.h"

#include <math.h>
#include <stdio.h>

extern const Drawer shapes_drawer;

// The layout of the queue, which shaders/queue.glsl describes, and of a task.
enum {
    MOST_SHARDS = 32,
    SHARD_COUNT_WORDS = 64,
    QUEUE_HEADER = MOST_SHARDS * SHARD_COUNT_WORDS * 4,
    SLOT_SIZE = 64,
    TASK_SIZE = 8,
};

enum {
    SIZES = 124, // The classes of size that the tally counts, four to an octave.
    SMALL = 96,  // A shape with no more pixels than this is drawn by one invocation,
    TEAM = 32,   // and a piece of any other by so many.
};

// Each kernel is compiled for one sort of shape, when such a shape is first drawn. Plain shapes are
// dots, lines and triangles. A model is a sprite or a copy of a mesh.
typedef enum { SORT_PLAIN, SORT_SPRITES, SORT_MESHES, SORTS } Sort;

#define SIZE_DEFINES DEFINE(SIZES), DEFINE(SMALL), DEFINE(TEAM)
static const Define defines[SORTS][5] = {
    {SIZE_DEFINES}, {SIZE_DEFINES, {"SPRITES", 1}}, {SIZE_DEFINES, {"MESHES", 1}}};
#define FOR_EACH_SORT(folder)                                                                      \
    {                                                                                              \
        {folder, defines[SORT_PLAIN]}, {folder "+sprites", defines[SORT_SPRITES]}, {               \
            folder "+meshes", defines[SORT_MESHES]                                                 \
        }                                                                                          \
    }
static const KernelSet COMMON_KERNELS[SORTS] = FOR_EACH_SORT("shapes");
static const KernelSet GLOW_KERNELS[SORTS] = FOR_EACH_SORT("shapes/glow");
static const KernelSet SOLID_KERNELS[SORTS] = FOR_EACH_SORT("shapes/solid");
static const KernelSet SOFT_KERNELS[SORTS] = FOR_EACH_SORT("shapes/soft");
static const KernelSet GL_KERNELS[SORTS] = FOR_EACH_SORT("shapes/gl");
static const KernelSet LISTING_KERNELS = {"shapes/meshes", defines[SORT_MESHES]};

// In a picture, and of meshes' triangles in one dispatch.
enum { MOST_SHAPES = 1 << 28, MOST_TRIANGLES = 2000000000, TRIANGLES_AT_ONCE = 1 << 25 };

// How many times over the shapes may cover the picture, before the largest are drawn more cheaply.
static const double GLOW_COVERS = 48, COVERS = 200;
// With more particles than this, lines and triangles dim in step with dots. A pixel of one then has
// the light of a whole dot in a picture 1080 high, and is as bright in a picture of any size.
static const double FULL_SURFACE_COUNT = GLOW_TOTAL_LIGHT * 1080 * 1080;

// Particles whose shapes fit in the queue together.
typedef struct {
    size_t section; // Of the store.
    uint32_t first, count;
    uint32_t shards;                // The queue is in so many equal shards for this batch.
    uint32_t fullest;               // The most shapes in any of them.
    uint64_t total, model_total;    // Of shapes, and of the models among them.
    uint32_t models[SAMPLERS_MOST]; // How many show each sampler.
} ShapeBatch;

typedef struct {
    Buffer queue;
    Buffer sizes;  // For each slot of the queue, how many pixels its shape may cover.
    Buffer tasks;  // The pieces of large shapes.
    Buffer copies; // Of meshes: see shaders/read_mesh.glsl.
    Buffer tally;
    Order order;
    Readback readback;
    // The rest is about the drawing that was last planned.
    ARRAY(ShapeBatch) batches;
    size_t queued;        // The batch that is in the queue.
    uint32_t most_pixels; // That one shape may try, to bound the cost.
    uint32_t most_tasks;  // In any batch.
    bool has_corners[3];  // Whether there are dots, lines and triangles.
} Shapes;

static uint32_t slots(const Shapes *shapes) {
    return (uint32_t)(shapes->sizes.size / sizeof(uint32_t));
}

// The limit that MOTES_QUEUE_BYTES sets, so that tests can have batches with few shapes, or 0.
static size_t test_queue_bytes(void) {
    static size_t bytes = SIZE_MAX;
    if (bytes == SIZE_MAX) {
        const char *text = getenv("MOTES_QUEUE_BYTES");
        bytes = text ? MAX(strtoull(text, NULL, 10), 1) : 0;
    }
    return bytes;
}

static size_t most_slots(const Shapes *shapes, const Device *device) {
    size_t room = MAX(device_free_memory(device) / 4, MAX(shapes->queue.size, 64 << 20));
    size_t most = test_queue_bytes() ? test_queue_bytes() : MIN(room, 1 << 30);
    return MAX(MIN(most, device->gpu->block_limit - QUEUE_HEADER) / SLOT_SIZE, MOST_SHARDS);
}

static bool resize_queue(Shapes *shapes, size_t count, Error *error) {
    bool ok = buffer_resize(&shapes->queue, QUEUE_HEADER + count * SLOT_SIZE, error);
    if (ok) ok = buffer_resize(&shapes->sizes, count * sizeof(uint32_t), error);
    if (ok) return true;
    buffer_destroy(&shapes->queue);
    buffer_destroy(&shapes->sizes);
    return false;
}

static void bind_queue(const Shapes *shapes, const ShapeBatch *batch, Program *program) {
    program_buffer(program, "motes_Queue", &shapes->queue);
    program_uint(program, "motes_shards", batch->shards);
    program_uint(program, "motes_shard_room", slots(shapes) / batch->shards);
}

static bool run_draw(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch,
                     Error *error) {
    static const uint32_t zeros[QUEUE_HEADER / sizeof(uint32_t)];
    buffer_write(&shapes->queue, 0, sizeof zeros, zeros);
    Program *program = drawing_program(drawing, error);
    if (!program) return false;
    world_bind_section(drawing->moment->particles, batch->section, program);
    bind_queue(shapes, batch, program);
    program_uint(program, "motes_shard_limit", MOST_SHAPES / batch->shards);
    program_uint(program, "motes_batch_first", batch->first);
    program_uint(program, "motes_batch_count", batch->count);
    program_run(program, batch->count);
    return true;
}

// The shapes of a batch that one dispatch takes: all the plain ones, the sprites of one picture, or
// some copies of one mesh.
typedef struct {
    const ShapeBatch *batch;
    Sort sort;
    uint32_t sampler; // Its number.
    const ParameterTexture *source;
    uint32_t list_start, first_copy, copies;
    uint64_t items; // How many invocations it takes.
} Group;

typedef void GroupWork(Shapes *shapes, const Drawing *drawing, const Group *group);

// What the sampler of that number holds. It is null if a stand-in's is no longer a parameter.
static const ParameterTexture *source_of(const Drawing *drawing, uint32_t sampler) {
    const Uniform *uniform = sampler_numbers_find(&drawing->shader->outline, sampler);
    array_each (param, &drawing->world->behaviour->params.list)
        if (uniform && token_is(uniform->name, param->name))
            return (const ParameterTexture *)param->texture;
    return NULL;
}

static Sort sort_of(const ParameterTexture *source) {
    return source->texture.target == GL_TEXTURE_3D ? SORT_MESHES : SORT_SPRITES;
}

static Program *kernel(const Shapes *shapes, const Drawing *drawing, const Group *group,
                       const char *set, const char *file) {
    char name[64];
    snprintf(name, sizeof name, "%s/%s", set, file);
    Program *program = kernels_get(&drawing->world->device->kernels, name);
    drawing_bind(drawing, program);
    bind_queue(shapes, group->batch, program);
    program_buffer(program, "Sizes", &shapes->sizes);
    program_uint(program, "fullest", group->batch->fullest);
    if (group->sort == SORT_PLAIN) {
        program_uint(program, "has_models", group->batch->model_total > 0);
        return program;
    }
    program_uint(program, "sampler_number", group->sampler);
    if (group->sort == SORT_SPRITES) {
        program_texture(program, "picture", group->source->texture.name);
        return program;
    }
    const Triangles *triangles = &group->source->triangles;
    program_buffer(program, "Copies", &shapes->copies);
    program_buffer(program, "Corners", &triangles->corners);
    program_buffer(program, "Vertices", &triangles->vertices);
    program_uint(program, "triangle_count", triangles->count);
    program_uint(program, "list_start", group->list_start);
    program_uint(program, "first_copy", group->first_copy);
    program_uint(program, "copy_count", group->copies);
    return program;
}

// Does the work for a mesh's copies, a few million triangles at a time.
static void each_few_copies(Shapes *shapes, const Drawing *drawing, Group group, GroupWork *work) {
    uint32_t triangles = group.source->triangles.count, count = group.batch->models[group.sampler];
    for (; triangles && group.first_copy < count; group.first_copy += group.copies) {
        if (group.first_copy) glFlush(); // The driver resets a card whose one job takes seconds.
        group.copies = CLAMP(TRIANGLES_AT_ONCE / triangles, 1, count - group.first_copy);
        group.items = (uint64_t)group.copies * triangles;
        work(shapes, drawing, &group);
    }
}

// Does the work for each group of the batch, which must be in the queue.
static void each_group(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch,
                       GroupWork *work) {
    Group group = {batch, .items = (uint64_t)batch->shards * batch->fullest};
    if (batch->model_total < batch->total) work(shapes, drawing, &group);
    for (; group.sampler < SAMPLERS_MOST; group.sampler++) {
        group.source = batch->models[group.sampler] ? source_of(drawing, group.sampler) : NULL;
        if (!group.source) continue;
        group.sort = sort_of(group.source);
        if (group.sort == SORT_SPRITES) {
            work(shapes, drawing, &group);
        } else {
            each_few_copies(shapes, drawing, group, work);
            group.list_start += batch->models[group.sampler];
        }
    }
}

static void put_in_order(Shapes *shapes, const Drawing *drawing, const Group *group,
                         ShapeList list) {
    if (order_is_worthwhile(list.most))
        order_list(&shapes->order, kernel(shapes, drawing, group, ORDER_KERNELS, "sort"), list);
}

static void measure_group(Shapes *shapes, const Drawing *drawing, const Group *group) {
    const ShapeBatch *batch = group->batch;
    if (group->sort == SORT_MESHES && !group->first_copy) {
        Program *list = kernel(shapes, drawing, group, LISTING_KERNELS.name, "list");
        program_float(list, "mesh_radius", group->source->triangles.radius);
        program_float(list, "longest_edge", group->source->triangles.longest_edge);
        program_run(list, (uint64_t)batch->shards * batch->fullest);
        put_in_order(shapes, drawing, group,
                     (ShapeList){&shapes->copies, group->sampler, SAMPLERS_MOST + group->list_start,
                                 1, batch->models[group->sampler]});
    }
    Program *program = kernel(shapes, drawing, group, COMMON_KERNELS[group->sort].name, "measure");
    program_buffer(program, "Tally", &shapes->tally);
    program_uint(program, "solid", drawing->style->has_depth);
    program_run(program, group->items);
}

static void measure(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch) {
    static const uint32_t zeros[SAMPLERS_MOST];
    if (shapes->copies.name) buffer_write(&shapes->copies, 0, sizeof zeros, zeros);
    each_group(shapes, drawing, batch, measure_group);
}

// The folders that serve another part's style are compiled only when that style is chosen.
static KernelSet style_kernels(const Style *style, Sort sort) {
    if (style->has_depth) return SOLID_KERNELS[sort];
    if (style->is_translucent) return SOFT_KERNELS[sort];
    return style->frame_words ? GLOW_KERNELS[sort] : GL_KERNELS[sort];
}

static bool require_kernels(const Drawing *drawing, Sort sort, Error *error) {
    Kernels *kernels = &drawing->world->device->kernels;
    if (sort == SORT_MESHES && !kernels_require(kernels, LISTING_KERNELS, error)) return false;
    if (!kernels_require(kernels, COMMON_KERNELS[sort], error)) return false;
    return kernels_require(kernels, style_kernels(drawing->style, sort), error);
}

// Compiles and allocates what the batch's shapes need, and adds its meshes' triangles to the total.
static bool prepare_batch(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch,
                          uint64_t *triangles, Error *error) {
    if (batch->model_total < batch->total && !require_kernels(drawing, SORT_PLAIN, error))
        return false;
    size_t copies = 0;
    for (uint32_t sampler = 0; sampler < SAMPLERS_MOST; sampler++) {
        const ParameterTexture *source =
            batch->models[sampler] ? source_of(drawing, sampler) : NULL;
        if (!source) continue;
        if (!require_kernels(drawing, sort_of(source), error)) return false;
        if (sort_of(source) != SORT_MESHES) continue;
        if (source->triangles.is_too_large)
            return fail(error, "the mesh of `%s` has too many triangles for this GPU to draw",
                        sampler_numbers_find(&drawing->shader->outline, sampler)->name->text);
        copies += batch->models[sampler];
        *triangles += (uint64_t)batch->models[sampler] * source->triangles.count;
    }
    if (*triangles > MOST_TRIANGLES)
        return fail(
            error, "`draw` makes too many meshes: a picture may have %d million of their triangles",
            MOST_TRIANGLES / 1000000);
    if (!order_reserve(&shapes->order, &drawing->world->device->kernels, copies, error))
        return false;
    size_t size = (SAMPLERS_MOST + copies) * sizeof(uint32_t);
    if (!copies || shapes->copies.size >= size) return true;
    return buffer_resize(&shapes->copies, size + size / 4, error);
}

// Takes the batch's counts from the head of the queue. It waits for the GPU.
static void read_counts(Shapes *shapes, ShapeBatch *batch) {
    uint32_t counts[MOST_SHARDS][SHARD_COUNT_WORDS / 4][4];
    readback_now(&shapes->readback, &shapes->queue, sizeof counts, counts);
    *batch = (ShapeBatch){batch->section, batch->first, batch->count, batch->shards};
    for (size_t shard = 0; shard < batch->shards; shard++) {
        batch->fullest = MAX(batch->fullest, counts[shard][0][0]);
        batch->total += counts[shard][0][0];
        for (size_t sampler = 0; sampler < SAMPLERS_MOST; sampler++) {
            batch->models[sampler] += counts[shard][1 + sampler][0];
            batch->model_total += counts[shard][1 + sampler][0];
        }
    }
}

// Queues as many of the batch's particles as will fit, and sets its count to that.
static bool fill_queue(Shapes *shapes, const Drawing *drawing, ShapeBatch *batch, uint64_t *total,
                       Error *error) {
    for (;;) {
        batch->shards = batch->count >= 1 << 15 ? MOST_SHARDS : 1;
        if (!run_draw(shapes, drawing, batch, error)) return false;
        read_counts(shapes, batch);
        uint64_t sum = *total + batch->total;
        size_t need = (size_t)batch->fullest * batch->shards;
        if (MAX(need, sum) >= MOST_SHAPES)
            return fail(error, "`draw` makes too many shapes: a picture may have %d million",
                        MOST_SHAPES / 1000000);
        if (need <= slots(shapes)) {
            *total = sum;
            return true;
        }
        size_t most = most_slots(shapes, drawing->world->device);
        if (need > most && batch->count == 1)
            return fail(error, "`draw` makes %zu shapes for one particle, and the limit is %zu",
                        need, most);
        if (need > most) batch->count = (uint32_t)MAX(batch->count * most / need * 7 / 8, 1);
        if (!resize_queue(shapes, MAX(MIN(need + need / 4, most), slots(shapes)), error))
            return false;
    }
}

// The most pixels that a shape counted in that place of the tally has.
static double size_limit(int place) {
    return ceil(ldexp(1.25 + 0.25 * (place % 4), place / 4)) - 1;
}

static double cost_with_limit(const uint32_t *tally, double most_pixels) {
    double cost = 0;
    for (int place = 0; place < SIZES; place++)
        cost += tally[place] * fmin(size_limit(place), most_pixels);
    return cost;
}

static uint32_t task_pixels(const Look *look) {
    return MAX(look->width * look->height / 2048, 1024);
}

// Finds the largest limit for one shape that keeps the whole picture within its budget.
static void bound_cost(Shapes *shapes, const Look *look, const uint32_t *tally) {
    bool solid = look_has_depth(look);
    double pixels = fmax((double)look->width * look->height, 1 << 16);
    double budget = pixels * (solid || look_style(look)->is_translucent ? COVERS : GLOW_COVERS),
           tasks = 0;
    uint32_t most = 0;
    for (uint32_t bit = 1 << 29; bit; bit >>= 1)
        if (cost_with_limit(tally, most | bit) <= budget) most |= bit;
    shapes->most_pixels = MAX(most, solid ? 36 : 4);
    for (int place = 0; place < SIZES; place++) {
        double size = fmin(size_limit(place), shapes->most_pixels);
        if (size > SMALL) tasks += tally[place] * ceil(size / task_pixels(look));
    }
    // A mesh's triangles are measured again as they are drawn, by code that may round another way.
    if (shapes->copies.name) tasks += tasks / 16 + 64;
    // A dispatch has a task for each large shape, and at most one more for each task's worth of
    // budget. A large triangle of a mesh takes up some of the budget itself.
    double large = slots(shapes) + (shapes->copies.name ? budget / SMALL : 0);
    shapes->most_tasks = (uint32_t)fmin(tasks, large + budget / task_pixels(look));
}

// Runs `draw` for every particle, and measures the shapes. It waits for the GPU.
static bool plan(Shapes *shapes, const Drawing *drawing, Error *error) {
    const Store *particles = drawing->world->particles;
    uint32_t tally[SIZES + 4] = {0};
    if (!shapes->queue.name && !resize_queue(shapes, MOST_SHARDS, error)) return false;
    buffer_resize_small(&shapes->tally, sizeof tally);
    buffer_write(&shapes->tally, 0, sizeof tally, tally);
    shapes->batches.count = 0;
    uint64_t total = 0, triangles = 0;
    for (size_t section = 0; section < particles->sections.count; section++) {
        uint32_t count = store_section_rows(particles, section);
        for (ShapeBatch batch = {section, 0, count}; batch.first < count;
             batch.first += batch.count) {
            // Twice as many as last fitted, in case those were the busiest.
            batch.count = (uint32_t)MIN(2 * (uint64_t)batch.count, count - batch.first);
            if (!fill_queue(shapes, drawing, &batch, &total, error)) return false;
            shapes->queued = batch.fullest ? shapes->batches.count : SIZE_MAX;
            if (!batch.fullest) continue;
            if (!prepare_batch(shapes, drawing, &batch, &triangles, error)) return false;
            measure(shapes, drawing, &batch);
            array_push(&shapes->batches, batch);
        }
    }
    readback_now(&shapes->readback, &shapes->tally, sizeof tally, tally);
    shapes->has_corners[0] = tally[SIZES];
    shapes->has_corners[1] = tally[SIZES + 1];
    shapes->has_corners[2] = tally[SIZES + 2] || tally[SIZES + 3];
    bound_cost(shapes, drawing->look, tally);
    if (!order_reserve(&shapes->order, &drawing->world->device->kernels, shapes->most_tasks, error))
        return false;
    size_t size = ((size_t)shapes->most_tasks + 1) * TASK_SIZE;
    if (shapes->tasks.size >= size) return true;
    return buffer_resize(&shapes->tasks, 2 * size, error);
}

// Starts with the batch that is in the queue, so that a picture of one batch runs `draw` once.
static bool each_batch(Shapes *shapes, const Drawing *drawing, GroupWork *work, Error *error) {
    size_t count = shapes->batches.count, start = shapes->queued < count ? shapes->queued : 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = (start + i) % count;
        const ShapeBatch *batch = &shapes->batches.items[index];
        if (index != shapes->queued) {
            if (!run_draw(shapes, drawing, batch, error)) return false;
            measure(shapes, drawing, batch);
            shapes->queued = index;
        }
        each_group(shapes, drawing, batch, work);
        if (count > 1) glFlush(); // The driver resets a card whose one job takes seconds.
    }
    return true;
}

// The light of a pixel that a white shape covers.
static double surface_light(const Drawing *drawing) {
    return fmin(FULL_SURFACE_COUNT / drawing->world->particles->count, 1);
}

// Such a style draws in two passes.
static bool covers(const Style *style) {
    return style->has_depth || style->is_translucent;
}

static void share_out(Shapes *shapes, const Drawing *drawing, const Group *group, bool in_teams) {
    const char *file = !covers(drawing->style) ? "draw" : drawing->second_pass ? "second" : "first";
    Program *program =
        kernel(shapes, drawing, group, style_kernels(drawing->style, group->sort).name, file);
    program_float(program, "motes_surface_gain",
                  (float)(surface_light(drawing) / glow_step_light(drawing)));
    program_buffer(program, "Tasks", &shapes->tasks);
    program_uint(program, "task_room", shapes->most_tasks);
    program_uint(program, "task_pixels", task_pixels(drawing->look));
    program_uint(program, "most_pixels", shapes->most_pixels);
    program_uint(program, "in_teams", in_teams);
    program_run(program, in_teams ? (uint64_t)shapes->most_tasks * TEAM : group->items);
}

static void draw_group(Shapes *shapes, const Drawing *drawing, const Group *group) {
    buffer_write(&shapes->tasks, 0, sizeof(uint32_t), &(uint32_t){0});
    share_out(shapes, drawing, group, false);
    // The triangles of meshes follow their copies, which are in order already. Glow hides nothing,
    // and its frame fits the cache.
    if (covers(drawing->style) && group->sort != SORT_MESHES)
        put_in_order(shapes, drawing, group,
                     (ShapeList){&shapes->tasks, 0, 2, 2, shapes->most_tasks});
    share_out(shapes, drawing, group, true);
}

static void draw_primitives(Program *program, GLenum mode, uint32_t corners, const Group *group) {
    program_uint(program, "corners_each", corners);
    glDrawArrays(mode, 0, (GLsizei)(corners * group->items));
}

static void draw_group_with_gl(Shapes *shapes, const Drawing *drawing, const Group *group) {
    static const GLenum modes[] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
    Program *program = kernel(shapes, drawing, group, GL_KERNELS[group->sort].name, "primitives");
    program_float(program, "motes_surface_gain", (float)surface_light(drawing));
    program_use(program);
    if (group->sort == SORT_PLAIN) {
        for (uint32_t i = 0; i < COUNT_OF(modes); i++)
            if (shapes->has_corners[i]) draw_primitives(program, modes[i], i + 1, group);
    } else {
        draw_primitives(program, GL_TRIANGLES, group->sort == SORT_SPRITES ? 6 : 3, group);
    }
    program_barrier();
}

static void pick_group(Shapes *shapes, const Drawing *drawing, const Group *group) {
    program_run(kernel(shapes, drawing, group, COMMON_KERNELS[group->sort].name, "pick"),
                group->items);
}

// One pass over the shapes that were planned: against the pointer; into the frame; or into the
// bound framebuffer as GL's own primitives.
static bool draw_shapes(const Drawing *drawing, Error *error) {
    Shapes *shapes = drawer_state(drawing->states, &shapes_drawer);
    if (drawing->picks) return each_batch(shapes, drawing, pick_group, error);
    if (drawing->style->frame_words) return each_batch(shapes, drawing, draw_group, error);
    return each_batch(shapes, drawing, draw_group_with_gl, error);
}

static void free_shapes(void *state) {
    Shapes *shapes = state;
    Buffer *buffers[] = {&shapes->queue, &shapes->sizes, &shapes->tasks, &shapes->copies,
                         &shapes->tally};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
    order_free(&shapes->order);
    readback_destroy(&shapes->readback);
    array_free(&shapes->batches);
    *shapes = (Shapes){0};
}

static bool prepare_drawing(Drawing *drawing, Error *error) {
    Shapes *shapes = drawer_state(drawing->states, &shapes_drawer);
    if (!drawing->shader->outline.custom_draw) {
        if (shapes->queue.name) free_shapes(shapes);
        return true;
    }
    drawing->draw_particles = draw_shapes;
    return plan(shapes, drawing, error);
}

const Drawer shapes_drawer = {
    .state_size = sizeof(Shapes),
    .free_state = free_shapes,
    .prepare_drawing = prepare_drawing,
};
