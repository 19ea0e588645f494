// `void draw(Particle p)`, and the functions with which it makes dots, lines, triangles, sprites
// and meshes.
#include "glsl/feature.h"
#include "behaviour/wrapper.h"
#include "glsl/calls.h"
#include "glsl/entries.h"
#include "parts/shapes/sampler_numbers.h"

#define SHAPES "motes_dot motes_line motes_triangle"
#define MODELS "motes_sprite motes_mesh" // The shapes that show a parameter.
#define RULE "shapes are only for `void draw(Particle p)` and its helpers"

static const HostFunction functions[] = {
    {SHAPES, 0, RULE},
    {MODELS, 0, RULE},
    {0},
};

static const EntryPoint draw_entry = {"draw", "void", "Particle", .place = IN_DRAWING,
                                      .also =
                                          "for_each_neighbour for_each_near " SHAPES " " MODELS};

static bool makes_shapes(const Outline *outline, Uses uses) {
    return outline_calls(outline, uses, "motes_dot") ||
           outline_calls(outline, uses, "motes_sprite");
}

// A `draw` that makes shapes takes the place of the dot. One that makes none is only a helper.
static bool find_draw(Outline *outline, void *spec, Error *error) {
    (void)spec;
    const Symbol *draw = entry_find(outline, &draw_entry);
    if (!draw || !makes_shapes(outline, outline_uses(outline, draw->body).possible)) return true;
    outline->custom_draw = draw;
    return entry_check(outline, draw, &draw_entry, &outline->draw_uses, error);
}

static void write_functions(Wrapper *wrapper) {
    bool runs_draw = makes_shapes(wrapper->outline, wrapper->uses);
    sampler_numbers_declare(wrapper);
    wrapper_include(wrapper, runs_draw ? "shapes/shapes.glsl" : "shapes/no_shapes.glsl");
}

const Feature shapes_feature = {
    .functions = functions,
    .entry = &draw_entry,
    .scan = find_draw,
    .rewrite = sampler_numbers_pass,
    .write = write_functions,
};
