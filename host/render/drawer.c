#include "render/drawer.h"

#include "render/dots.h"

#include <math.h>

// The choices of one setting. The first is the core's.
typedef struct {
    const char *names[MOST_DRAWERS + 1];
    const Style *styles[MOST_DRAWERS];
    size_t count;
} Choices;

static Choices looks, renderers;

static void add_choice(Choices *choices, const char *name, const Style *style) {
    if (!name) return;
    if (choices->count == MOST_DRAWERS) abort();
    choices->names[choices->count] = name;
    choices->styles[choices->count++] = style;
}

static void add_style(const Style *style) {
    add_choice(&looks, style->look, style);
    add_choice(&renderers, style->renderer, style);
}

static void list_choices(void) {
    if (looks.count) return;
    add_style(&glow_style);
    drawers_each (drawer, styles)
        for (const Style *const *style = drawer->styles; *style; style++) add_style(*style);
}

const char *const *look_choices(void) {
    list_choices();
    return looks.names;
}

const char *const *renderer_choices(void) {
    list_choices();
    return renderers.names;
}

// The looks are all drawn by the first renderer. Any other has one look of its own.
const Style *look_style(const Look *look) {
    list_choices();
    if (look->render.renderer) return renderers.styles[look->render.renderer];
    return looks.styles[look->render.look];
}

bool look_has_depth(const Look *look) {
    return look_style(look)->has_depth;
}

static void *block_of(DrawerStates *blocks, const Drawer *drawer, size_t size) {
    size_t index = 0;
    while (drawer_list[index] != drawer) index++;
    if (index >= MOST_DRAWERS) abort();
    if (size && !blocks->of[index]) blocks->of[index] = memory_new(size);
    return blocks->of[index];
}

void *drawer_state(DrawerStates *states, const Drawer *drawer) {
    return block_of(states, drawer, drawer->state_size);
}

void *drawer_marks(DrawerStates *marks, const Drawer *drawer) {
    return block_of(marks, drawer, drawer->marks_size);
}

static void free_blocks(DrawerStates *blocks) {
    for (size_t i = 0; i < MOST_DRAWERS; i++) free(blocks->of[i]);
    *blocks = (DrawerStates){0};
}

void drawers_free_states(DrawerStates *states) {
    drawers_each (drawer, free_state) drawer->free_state(drawer_state(states, drawer));
    free_blocks(states);
}

void drawers_free_marks(DrawerStates *marks) {
    drawers_each (drawer, free_marks) drawer->free_marks(drawer_marks(marks, drawer));
    free_blocks(marks);
}

static bool compile_choices(const Choices *choices, Shader *shader, Error *error) {
    for (size_t i = 0; i < choices->count; i++)
        if (!shader_program(shader, choices->styles[i]->program, NULL, error)) return false;
    return true;
}

bool drawers_compile_programs(Shader *shader, Error *error) {
    list_choices();
    if (!compile_choices(&looks, shader, error)) return false;
    if (!compile_choices(&renderers, shader, error)) return false;
    if (shader->outline.custom_draw) return true;
    if (!shader_program(shader, &pick_program, NULL, error)) return false;
    return shader_program(shader, &staged_program, NULL, error) != NULL;
}

bool drawers_bound(const World *world, double min[3], double max[3]) {
    bool any = false;
    drawers_each (drawer, bound) any |= drawer->bound(world, min, max);
    return any;
}

bool drawers_show_more(const World *world) {
    double min[3] = {NAN, NAN, NAN}, max[3] = {NAN, NAN, NAN};
    return drawers_bound(world, min, max);
}

WorldMoment moment_now(const World *world) {
    return (WorldMoment){world, *world->clock, world->particles};
}

Inputs look_inputs(const Look *look, const World *world) {
    Inputs inputs = world->inputs;
    camera_matrices(&look->camera, (float)look->width / (float)look->height, inputs.view,
                    inputs.projection);
    return inputs;
}

void drawing_monitor_begin(DrawingMonitor *drawn, const World *world) {
    uint64_t version = world->behaviour->params.version;
    if (drawn->version != version || drawn->budget != world->inputs.loop_budget)
        monitor_clear(&drawn->monitor);
    drawn->version = version;
    drawn->budget = world->inputs.loop_budget;
}

bool drawing_monitor_check(DrawingMonitor *drawn, const World *world, bool wait, Error *error) {
    const Behaviour *behaviour = world->behaviour;
    if (drawn->version != behaviour->params.version) return true;
    return monitor_check(&drawn->monitor, behaviour->shader, drawn->budget, wait, world->messages,
                         error);
}
