// Draws the shapes that were planned, or picks among them.
#include "parts/shapes/shapes.h"

#include <math.h>

extern const Drawer shapes_drawer;

// With more particles than this, lines and triangles dim in step with dots. A pixel of one then has
// the light of a whole dot in a picture 1080 high, and is as bright in a picture of any size.
static const double FULL_SURFACE_COUNT = GLOW_TOTAL_LIGHT * 1080 * 1080;

// The light of a pixel that a white shape covers.
static double surface_light(const Drawing *drawing) {
    return fmin(FULL_SURFACE_COUNT / drawing->world->particles->count, 1);
}

// Such a style draws in two passes.
static bool covers(const Style *style) {
    return style->has_depth || style->is_translucent;
}

static uint32_t most_tiled(const Shapes *shapes, const Group *group) {
    return group->sort == SORT_SPRITES ? shapes->most_tiled : 0;
}

// For the small shapes, or else for the tasks.
static void share_out(Shapes *shapes, const Drawing *drawing, const Group *group, bool in_teams) {
    const char *file = !covers(drawing->style) ? "draw" : drawing->second_pass ? "second" : "first";
    Program *program = shapes_style_kernel(shapes, drawing, group, file);
    program_float(program, "motes_surface_gain",
                  (float)(surface_light(drawing) / glow_step_light(drawing)));
    program_buffer(program, "Tasks", &shapes->tasks);
    program_uint(program, "task_room", shapes->most_tasks);
    program_uint(program, "task_pixels", shapes_task_pixels(drawing->look));
    program_uint(program, "most_pixels", shapes->most_pixels);
    program_uint(program, "most_tiled", most_tiled(shapes, group));
    program_uint(program, "in_teams", in_teams);
    program_run(program, in_teams ? (uint64_t)shapes->most_tasks * TEAM : group->items);
}

static void draw_group(Shapes *shapes, const Drawing *drawing, const Group *group) {
    if (most_tiled(shapes, group)) shapes_draw_tiles(shapes, drawing, group);
    buffer_write(&shapes->tasks, 0, sizeof(uint32_t), &(uint32_t){0});
    share_out(shapes, drawing, group, false);
    // The triangles of meshes follow their copies, which are in order already. Glow hides nothing,
    // and its frame fits the cache.
    if (covers(drawing->style) && group->sort != SORT_MESHES)
        shapes_put_in_order(shapes, drawing, group,
                            (ShapeList){&shapes->tasks, 0, 2, 2, shapes->most_tasks});
    share_out(shapes, drawing, group, true);
}

static void draw_primitives(Program *program, GLenum mode, uint32_t corners, const Group *group) {
    program_uint(program, "corners_each", corners);
    glDrawArrays(mode, 0, (GLsizei)(corners * group->items));
}

static void draw_group_with_gl(Shapes *shapes, const Drawing *drawing, const Group *group) {
    static const GLenum modes[] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
    Program *program = shapes_style_kernel(shapes, drawing, group, "primitives");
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
    program_run(shapes_common_kernel(shapes, drawing, group, "pick"), group->items);
}

// One pass over the shapes that were planned: against the pointer; into the frame; or into the
// bound framebuffer as GL's own primitives.
static bool draw_shapes(const Drawing *drawing, Error *error) {
    Shapes *shapes = drawer_state(drawing->states, &shapes_drawer);
    if (drawing->picks) return shapes_each_batch(shapes, drawing, pick_group, error);
    if (drawing->style->frame_words) return shapes_each_batch(shapes, drawing, draw_group, error);
    return shapes_each_batch(shapes, drawing, draw_group_with_gl, error);
}

static void free_shapes(void *state) {
    Shapes *shapes = state;
    Buffer *buffers[] = {&shapes->queue, &shapes->sizes, &shapes->tasks, &shapes->copies,
                         &shapes->tally};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
    tiles_free(&shapes->tiles);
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
    if (!drawing->style->is_translucent) tiles_free(&shapes->tiles);
    drawing->draw_particles = draw_shapes;
    return shapes_plan(shapes, drawing, error);
}

const Drawer shapes_drawer = {
    .state_size = sizeof(Shapes),
    .free_state = free_shapes,
    .prepare_drawing = prepare_drawing,
};
