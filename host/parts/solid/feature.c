// `vec3 light(motes_surface s)`, with which a behaviour colours the pixels of the solid look.
#include "glsl/feature.h"
#include "glsl/entries.h"
#include "parts/solid/own_light.h"

extern const Feature solid_feature;

typedef struct {
    const Symbol *function; // Null if the shader only has helpers that take a surface.
    Uses uses;
} LightSpec;

static const HostFunction functions[] = {{"motes_surface", ANYWHERE}, {0}};

static const EntryPoint light_entry = {"light", "vec3", "motes_surface", .place = IN_DRAWING};

static bool find_light(Outline *outline, void *target, Error *error) {
    LightSpec *spec = target;
    spec->function = entry_find(outline, &light_entry);
    if (!spec->function) return true;
    if (!entry_check(outline, spec->function, &light_entry, &spec->uses, error)) return false;
    // So that the world has a copy of the particles to read from.
    if (uses_have(spec->uses, USE_LOAD)) uses_add(&outline->draw_uses, USE_LOAD);
    array_push(&outline->extra_programs, (ExtraProgram){&own_light_program});
    return true;
}

static void define_switch(Wrapper *wrapper) {
    if (own_light_exists(wrapper->outline)) wrapper_line(wrapper, "#define MOTES_HAS_LIGHT");
}

static void write_surface(Wrapper *wrapper) {
    wrapper_include(wrapper, "solid/own_light/light.glsl");
}

const Feature solid_feature = {
    .functions = functions,
    .entry = &light_entry,
    .spec_size = sizeof(LightSpec),
    .scan = find_light,
    .define = define_switch,
    .write = write_surface,
};

bool own_light_exists(const Outline *outline) {
    const LightSpec *spec = outline_spec(outline, &solid_feature);
    return spec && spec->function;
}

Uses own_light_uses(const Outline *outline) {
    const LightSpec *spec = outline_spec(outline, &solid_feature);
    return spec->uses;
}

static void write_call(Wrapper *wrapper) {
    const LightSpec *spec = outline_spec(wrapper->outline, &solid_feature);
    wrapper_line(wrapper, "vec3 motes_own_light(motes_surface motes_s) { return %s(motes_s); }",
                 spec->function->name->text);
}

const ProgramType own_light_program = {"LIGHT", .write = write_call, .uses = own_light_uses};
