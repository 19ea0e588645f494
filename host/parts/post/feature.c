// `#pragma motes post`, and the functions with which its passes read the picture.
#include "glsl/entries.h"
#include "glsl/pragmas.h"
#include "parts/post/passes.h"

extern const Feature post_feature;

typedef struct {
    ARRAY(Pass) passes;
    Uses uses; // Of all the passes.
} PostSpec;

static bool read_pragma(PragmaReader *reader, void *target) {
    PostSpec *spec = target;
    while (reader->token->kind == TOKEN_WORD && spec->passes.count < OUTLINE_MAX_PASSES)
        array_push(&spec->passes, (Pass){.name = pragma_read_word(reader)});
    return spec->passes.count > 0;
}

static const HostFunction functions[] = {
    {"motes_picture motes_depth", 0,
     "motes_picture and motes_depth are only for post passes: see #pragma motes post"},
    {"motes_previous", 0, "motes_previous is only for post passes: see #pragma motes post"},
    {0},
};

static bool find_passes(Outline *outline, void *target, Error *error) {
    static const EntryPoint form = {.returns = "vec4",
                                    .takes = "vec2",
                                    .place = IN_DRAWING,
                                    .also = "motes_picture motes_depth motes_previous"};
    PostSpec *spec = target;
    array_each (pass, &spec->passes) {
        pass->function = entry_require(outline, &form, pass->name, error);
        if (!pass->function) return false;
        if (!entry_check(outline, pass->function, &form, &spec->uses, error)) return false;
    }
    // So that the world has a copy of the particles to read from.
    if (uses_have(spec->uses, USE_LOAD)) uses_add(&outline->draw_uses, USE_LOAD);
    if (spec->passes.count) array_push(&outline->extra_programs, (ExtraProgram){&post_program});
    return true;
}

static void free_spec(void *target) {
    PostSpec *spec = target;
    array_free(&spec->passes);
}

static void write_functions(Wrapper *wrapper) {
    wrapper_include(wrapper, "post/post.glsl");
}

const Feature post_feature = {
    .pragma = {"post", "NAME..., with at most 256 names", read_pragma},
    .functions = functions,
    .spec_size = sizeof(PostSpec),
    .scan = find_passes,
    .free_spec = free_spec,
    .write = write_functions,
};

size_t post_count(const Outline *outline) {
    const PostSpec *spec = outline_spec(outline, &post_feature);
    return spec ? spec->passes.count : 0;
}

Uses post_uses(const Outline *outline) {
    const PostSpec *spec = outline_spec(outline, &post_feature);
    return spec ? spec->uses : (Uses){0};
}

bool post_reads_previous(const Outline *outline) {
    return post_count(outline) && outline_calls(outline, post_uses(outline), "motes_previous");
}

static void write_calls(Wrapper *wrapper) {
    const PostSpec *spec = outline_spec(wrapper->outline, &post_feature);
    wrapper_line(wrapper, "vec4 motes_post(vec2 motes_uv) {");
    for (size_t i = 0; i < spec->passes.count; i++)
        wrapper_line(wrapper, "if (motes_post_index == %zuu) return %s(motes_uv);", i,
                     spec->passes.items[i].function->name->text);
    wrapper_line(wrapper, "return vec4(0.0); }");
}

const ProgramType post_program = {"POST", .write = write_calls, .uses = post_uses};
