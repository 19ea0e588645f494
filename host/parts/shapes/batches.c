// Fills the queue with a batch of shapes, and runs kernels over its groups.
#include "parts/shapes/shapes.h"

#include <stdio.h>

#define SIZE_DEFINES DEFINE(SIZES), DEFINE(SMALL), DEFINE(TEAM), DEFINE(TILE)
static const Define defines[SORTS][6] = {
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

enum { TRIANGLES_AT_ONCE = 1 << 25 }; // Of meshes, in one dispatch.

// The folders that serve another part's style are compiled only when that style is chosen.
static KernelSet style_kernels(const Style *style, Sort sort) {
    if (style->has_depth) return SOLID_KERNELS[sort];
    if (style->is_translucent) return SOFT_KERNELS[sort];
    return style->frame_words ? GLOW_KERNELS[sort] : GL_KERNELS[sort];
}

bool shapes_require_kernels(const Drawing *drawing, Sort sort, Error *error) {
    Kernels *kernels = &drawing->world->device->kernels;
    if (sort == SORT_MESHES && !kernels_require(kernels, LISTING_KERNELS, error)) return false;
    if (!kernels_require(kernels, COMMON_KERNELS[sort], error)) return false;
    return kernels_require(kernels, style_kernels(drawing->style, sort), error);
}

static void bind_queue(const Shapes *shapes, const ShapeBatch *batch, Program *program) {
    program_buffer(program, "motes_Queue", &shapes->queue);
    program_uint(program, "motes_shards", batch->shards);
    program_uint(program, "motes_shard_room", shapes_slots(shapes) / batch->shards);
}

bool shapes_run_draw(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch,
                     Error *error) {
    static const uint32_t zeros[QUEUE_HEADER / sizeof(uint32_t)];
    buffer_write(&shapes->queue, 0, sizeof zeros, zeros);
    shapes->tiles.listed = 0;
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

const ParameterTexture *shapes_source(const Drawing *drawing, uint32_t sampler) {
    const Uniform *uniform = sampler_numbers_find(&drawing->shader->outline, sampler);
    array_each (param, &drawing->world->behaviour->params.list)
        if (uniform && token_is(uniform->name, param->name))
            return (const ParameterTexture *)param->texture;
    return NULL;
}

Sort shapes_sort_of(const ParameterTexture *source) {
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

Program *shapes_common_kernel(const Shapes *shapes, const Drawing *drawing, const Group *group,
                              const char *file) {
    return kernel(shapes, drawing, group, COMMON_KERNELS[group->sort].name, file);
}

Program *shapes_style_kernel(const Shapes *shapes, const Drawing *drawing, const Group *group,
                             const char *file) {
    return kernel(shapes, drawing, group, style_kernels(drawing->style, group->sort).name, file);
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
        group.source = batch->models[group.sampler] ? shapes_source(drawing, group.sampler) : NULL;
        if (!group.source) continue;
        group.sort = shapes_sort_of(group.source);
        if (group.sort == SORT_SPRITES) {
            work(shapes, drawing, &group);
        } else {
            each_few_copies(shapes, drawing, group, work);
            group.list_start += batch->models[group.sampler];
        }
    }
}

void shapes_put_in_order(Shapes *shapes, const Drawing *drawing, const Group *group,
                         ShapeList list) {
    if (order_is_worthwhile(list.most))
        order_list(&shapes->order, kernel(shapes, drawing, group, ORDER_KERNELS, "sort"), list);
}

// The lists serve both passes and every band, unless another group's come between.
void shapes_draw_tiles(Shapes *shapes, const Drawing *drawing, const Group *group) {
    if (shapes->tiles.listed != group->sampler + 1) {
        Program *list = kernel(shapes, drawing, group, TILE_KERNELS, "list");
        program_uint(list, "most_tiled", shapes->most_tiled);
        tiles_list(&shapes->tiles, drawing, list, group->items);
        shapes->tiles.listed = group->sampler + 1;
    }
    const char *pass = drawing->second_pass ? "second" : "first";
    tiles_draw(&shapes->tiles, drawing, kernel(shapes, drawing, group, TILE_KERNELS, pass));
}

static void measure_group(Shapes *shapes, const Drawing *drawing, const Group *group) {
    const ShapeBatch *batch = group->batch;
    if (group->sort == SORT_MESHES && !group->first_copy) {
        Program *list = kernel(shapes, drawing, group, LISTING_KERNELS.name, "list");
        program_float(list, "mesh_radius", group->source->triangles.radius);
        program_float(list, "longest_edge", group->source->triangles.longest_edge);
        program_run(list, (uint64_t)batch->shards * batch->fullest);
        shapes_put_in_order(shapes, drawing, group,
                            (ShapeList){&shapes->copies, group->sampler,
                                        SAMPLERS_MOST + group->list_start, 1,
                                        batch->models[group->sampler]});
    }
    Program *program = shapes_common_kernel(shapes, drawing, group, "measure");
    program_buffer(program, "Tally", &shapes->tally);
    program_uint(program, "solid", drawing->style->has_depth);
    program_uint(program, "counts_tiles", tiles_suit(drawing));
    program_run(program, group->items);
}

void shapes_measure(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch) {
    static const uint32_t zeros[SAMPLERS_MOST];
    if (shapes->copies.name) buffer_write(&shapes->copies, 0, sizeof zeros, zeros);
    each_group(shapes, drawing, batch, measure_group);
}

// Starts with the batch that is in the queue, so that a picture of one batch runs `draw` once.
bool shapes_each_batch(Shapes *shapes, const Drawing *drawing, GroupWork *work, Error *error) {
    size_t count = shapes->batches.count, start = shapes->queued < count ? shapes->queued : 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = (start + i) % count;
        const ShapeBatch *batch = &shapes->batches.items[index];
        if (index != shapes->queued) {
            if (!shapes_run_draw(shapes, drawing, batch, error)) return false;
            shapes_measure(shapes, drawing, batch);
            shapes->queued = index;
        }
        each_group(shapes, drawing, batch, work);
        if (count > 1) glFlush(); // The driver resets a card whose one job takes seconds.
    }
    return true;
}
