// `#pragma motes far` and motes_far(), the pull of all the other particles. This file joins them to
// the core, and far.c works out the field.
#include "glsl/pragmas.h"
#include "parts/far/far.h"

#include <math.h>
#include <string.h>

// A field wins over a uniform or a constant of its name.
static bool read_mass(PragmaReader *reader, void *target) {
    FarSpec *far = target;
    const Layout *layout = &reader->outline->layout;
    if (!pragma_accept(reader, "=")) return false;
    const Token *name = reader->token;
    const Field *field = layout_find(layout, name->text);
    if (!field && pragma_is_at_number(reader))
        return pragma_read_number(reader, &far->mass.number) && fabs(far->mass.number) <= 1e38;
    if (!field && outline_uniform(reader->outline, name->text))
        return pragma_read_amount(reader, &far->mass);
    if (field && field->type.scalar == SCALAR_FLOAT && field->type.width == 1) {
        far->mass_field = pragma_read_word(reader);
        return true;
    }
    Nearest nearest = {.wrong = name->text};
    for (uint32_t i = 0; !field && i < layout->count; i++)
        if (!strchr(layout->fields[i].name, '[')) nearest_offer(&nearest, layout->fields[i].name);
    return outline_fail(reader->outline, name, reader->error,
                        "bad pragma: the mass '%s' must be a float field or a uniform%s",
                        name->text, nearest.hint);
}

static bool read_pragma(PragmaReader *reader, void *target) {
    static const PragmaKey keys[] = {
        {"mass", KEY_OTHER, .is_required = true, .read = read_mass},
        {"softening", KEY_AMOUNT, offsetof(FarSpec, softening), false},
        {"tolerance", KEY_AMOUNT, offsetof(FarSpec, tolerance), false},
    };
    FarSpec *spec = target;
    *spec = (FarSpec){reader->directive, .tolerance.number = 0.001};
    reader->outline->can_fault = true;
    return pragma_read_keys(reader, keys, COUNT_OF(keys), spec);
}

static const HostFunction functions[] = {
    {"motes_far", IN_PARTICLE_PASS | IN_MAIN,
     "motes_far is only for passes over particles, and their helpers"},
    {0},
};

static void write_function(Wrapper *wrapper) {
    if (outline_calls(wrapper->outline, wrapper->uses, "motes_far"))
        wrapper_include(wrapper, "far/far.glsl");
    else
        wrapper_line(wrapper, "vec4 motes_far() { return vec4(0.0); }");
}

static bool compute_field(World *world, const Stage *stage, Error *error) {
    (void)stage;
    return far_compute(world, error);
}

// The field is worked out before a pass that reads it, unless no particle has changed since.
static void plan_field(Planner *planner, const Outline *outline, Stage *pass) {
    Product field = {data_of(outline_use(outline, "motes_far")), DATA_PARTICLES, compute_field};
    planner_provide(planner, field, pass);
}

static void bind_field(const World *world, Uses uses, Program *program) {
    FarField *far = world_feature_state(world, &far_feature);
    if (outline_calls(world_outline(world), uses, "motes_far"))
        program_buffer_as_texture(program, "motes_far_fields", &far->fields, &far->texture,
                                  GL_RGBA32F);
}

static bool explain_fault(const Outline *outline, uint32_t code, Error *error) {
    // In the order of shaders/faults.glsl.
    static const char *const messages[] = {
        "the pull or potential at some particle is too large for a float, which holds up to "
        "3.4e38; use other units, or more softening",
        "the pull or potential at some particle is too small for a float, which holds down to "
        "1.2e-38; use other units, or remove particles that have flown far away",
        "the distances or masses span too many orders of magnitude for far forces between so many "
        "particles; use fewer, or remove those that have flown far away",
        "the far forces were cut short: the software renderer (llvmpipe) has a budget of 65,535 "
        "iterations for every 8 particles, and a real GPU has no such limit",
    };
    return outline_fail(outline, far_spec(outline)->pragma, error, "%s",
                        messages[code % COUNT_OF(messages)]);
}

const Feature far_feature = {
    .pragma =
        {"far",
         "mass=M [softening=S] [tolerance=E], where each is a uniform or a number, M may be a "
         "float field, and only M may be negative",
         read_pragma, .needed_as = "far mass=M", .needs_particles = true},
    .functions = functions,
    .spec_size = sizeof(FarSpec),
    .write = write_function,
    .state_size = sizeof(FarField),
    .bytes = far_bytes,
    .create = far_prepare,
    .destroy = far_free,
    .plan_before_pass = plan_field,
    .bind = bind_field,
    .explain_fault = explain_fault,
};
