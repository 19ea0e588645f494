// `void draw(Particle p)`, and the functions with which it makes dots, lines and triangles.
#include "glsl/feature.h"
#include "behaviour/wrapper.h"
#include "glsl/calls.h"
#include "glsl/entries.h"

#define SHAPE_FUNCTIONS "motes_dot motes_line motes_triangle"

static const HostFunction functions[] = {
    {SHAPE_FUNCTIONS, 0, "shapes are only for `void draw(Particle p)` and its helpers"},
    {0},
};

static const EntryPoint draw_entry = {"draw", "void", "Particle", .place = IN_DRAWING,
                                      .also = "for_each_neighbour for_each_near " SHAPE_FUNCTIONS};

// A `draw` that makes shapes takes the place of the dot. One that makes none is only a helper.
static bool find_draw(Outline *outline, void *spec, Error *error) {
    (void)spec;
    const Symbol *draw = entry_find(outline, &draw_entry);
    if (!draw || !outline_calls(outline, outline_uses(outline, draw->body).possible, "motes_dot"))
        return true;
    outline->custom_draw = draw;
    return entry_check(outline, draw, &draw_entry, &outline->draw_uses, error);
}

static void write_functions(Wrapper *wrapper) {
    bool runs_draw = outline_calls(wrapper->outline, wrapper->uses, "motes_dot");
    wrapper_include(wrapper, runs_draw ? "shapes/shapes.glsl" : "shapes/no_shapes.glsl");
}

const Feature shapes_feature = {
    .functions = functions,
    .entry = &draw_entry,
    .scan = find_draw,
    .write = write_functions,
};
