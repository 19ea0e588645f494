#include "behaviour/wrapper.h"

#include "behaviour/shader.h"
#include "behaviour/words.h"
#include "glsl/changes.h"
#include "parts/births/code.h"
#include "parts/grids/code.h"

#include <string.h>

const ProgramType old_programs[] = {
    {"DRAW GLOW", .before = "behaviour/draw.glsl", .quicker = PROGRAM_STAGED},
    {"DRAW SOLID", .before = "behaviour/draw.glsl", .quicker = PROGRAM_STAGED},
    {"DRAW POINTS", .before = "behaviour/draw.glsl"},
    {"DRAW PICK", .before = "behaviour/draw.glsl"},
    {"DRAW STAGED", .before = "behaviour/draw.glsl"},
    {0},
    {"DRAW GLOW FUSED", .first = "fused/salt.glsl",
     .before = "fused/fused.glsl behaviour/draw.glsl", .steps = true},
};

static Uses spawn_uses(const Outline *outline) {
    return outline->spawn_uses;
}

const ProgramType program_spawn = {"SPAWN", .before = "behaviour/step.glsl", .uses = spawn_uses};
const ProgramType program_pass = {.before = "behaviour/step.glsl", .steps = true};

Uses wrapper_uses(const Outline *outline, const ProgramType *type, const Pass *pass) {
    if (type->uses) return type->uses(outline);
    return pass ? pass->uses : outline->draw_uses;
}

void wrapper_include(Wrapper *wrapper, const char *files) {
    char *list = string_copy(files);
    for (char *rest = list, *name; (name = strsep(&rest, " "));) {
        const Source *file = prelude_file(wrapper->shader->prelude, name, wrapper->error);
        if (file && wrapper->listing) listing_source(wrapper->listing, file, NULL);
    }
    free(list);
}

bool wrapper_load(const Shader *shader, const ProgramType *type, Error *error) {
    int problems = error->count;
    Wrapper reader = {.shader = shader, .error = error};
    wrapper_include(&reader, type->first);
    wrapper_include(&reader, type->before);
    wrapper_include(&reader, type->after);
    return error->count == problems;
}

static bool names_any(const Source *source, const char *words) {
    array_each (token, &source->tokens)
        if (token_in(token, words)) return true;
    return false;
}

// The functions may be there with no pragma to run them.
static bool reads_picture(const Shader *shader) {
    return shader->outline.posts.count ||
           names_any(&shader->source, "motes_picture motes_depth motes_previous");
}

static bool may_use_doubles(const Source *source) {
    array_each (token, &source->tokens) {
        Type type;
        uint32_t columns = 0;
        if (token->kind == TOKEN_SYMBOL) continue;
        if ((*token->text == 'd' && type_parse_with_columns(token->text, &type, &columns) &&
             type.scalar == SCALAR_DOUBLE) ||
            (token->kind == TOKEN_NUMBER &&
             (strstr(token->text, "lf") || strstr(token->text, "LF"))) ||
            token_in(token, "packDouble2x32 float64_t f64vec2 f64vec3 f64vec4 int64_t uint64_t"))
            return true;
    }
    return false;
}

static bool some_function_uses(const Outline *outline, unsigned uses) {
    array_each (symbol, &outline->symbols)
        if (symbol->uses.possible & uses) return true;
    return false;
}

static void write_switches(const Wrapper *variant, Listing *listing, Origin origin) {
    const Shader *shader = variant->shader;
    const Outline *outline = &shader->outline;
    unsigned uses = variant->uses;
    char *list = string_copy(variant->type->switches);
    for (char *rest = list, *name; (name = strsep(&rest, " "));)
        listing_line(listing, origin, "#define MOTES_%s", name);
    free(list);
    listing_defines(listing, origin, variant->type->defines);
    if (outline->custom_draw)
        listing_line(listing, origin, "#define MOTES_CUSTOM_DRAW %s",
                     outline->custom_draw->name->text);
    bool own_main = variant->pass && !variant->pass->grid && outline->own_main;
    bool fast = shader->gpu->fast;
    const struct {
        const char *name;
        bool on;
    } switches[] = {
        {"PASS", variant->type->steps},
        {"HAS_LIVES", outline->has_lives},
        {"OVER_CELLS", variant->pass && variant->pass->grid},
        {"OWN_MAIN", own_main},
        {"SORTED", outline->neighbours != NULL},
        {"REORDERED", grid_code_leading_grid(shader) != NULL},
        {"WRAP", outline->wrap},
        {"NEIGHBOURS", uses & USES_NEIGHBOURS},
        {"NEAR_LOOPS", shader->rewrite.has_near_loops},
        {"GROUP_IDS", shader->rewrite.has_group_ids},
        {"HAS_STILL", outline_has_still_pass(outline)},
        {"LOAD", uses & USES_LOAD},
        {"FAR", uses & USES_FAR},
        {"HAS_FAR", outline->far.pragma != NULL},
        {"BARRIER", uses & USES_BARRIER},
        {"GUARD", shader->guard && shader->rewrite.has_loops},
        {"MATRICES", names_any(&shader->source, "view projection")},
        {"PICTURE", reads_picture(shader)},
        {"JUMPS", outline->has_jumps},
        {"PHASE", names_any(&shader->source, "motes_phase")},
        {"DOUBLES", may_use_doubles(&shader->source)},
        {"SOFTWARE", shader->gpu->software},
        {"MESA", shader->gpu->mesa},
        {"FAST", fast},
        {"MERGE", fast && !shader->gpu->software},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (switches[i].on) listing_line(listing, origin, "#define MOTES_%s", switches[i].name);
    listing_line(listing, origin, "#define MOTES_SITES %zu", shader->rewrite.sites.count + 1);
    if (variant->pass)
        listing_line(listing, origin, "#define MOTES_PASS_FUNCTION %s",
                     variant->pass->function->name->text);
    if (variant->pass && variant->pass->still)
        listing_line(listing, origin, "#define MOTES_STILL_FAULT %uu",
                     STILL_FAULT | (uint32_t)(variant->pass - outline->passes.items));
    for (Entry entry = 0; entry < ENTRY_COUNT; entry++)
        if (outline->entries[entry])
            listing_line(listing, origin, "#define MOTES_ENTRY_%s %s", entry_name(entry),
                         outline->entries[entry]->name->text);
}

static void write_pieces(Pieces pieces, unsigned uses, Listing *listing, Origin origin) {
    const struct {
        const char *name;
        uint32_t count;
    } buffers[] = {
        {"COPY", uses & (USES_NEIGHBOURS | USES_LOAD) ? pieces.copy : 0},
        {"SIEVE", uses & USES_NEIGHBOURS ? MAX(pieces.sieve, 1) : 0},
        {"SLOTS", uses & USES_LOAD ? pieces.slots : 0},
    };
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        if (!buffers[i].count) continue;
        listing_line(listing, origin, "#define MOTES_%s_PIECES %u", buffers[i].name,
                     buffers[i].count);
    }
}

static void write_fields(const Shader *shader, Listing *listing, Origin origin) {
    const Layout *layout = &shader->outline.layout;
    words_declare_struct(&shader->outline, shader->outline.particle, listing);
    if (!outline_has_particles(&shader->outline))
        listing_line(listing, origin, "struct Particle { vec3 position; };");
    listing_line(listing, origin, "#define MOTES_WORDS %uu", layout->words);
    listing_line(listing, origin, "#define MOTES_EACH_WORD(MOTES_X)");
    words_of_layout(layout, &listing->text);
    listing_line(listing, origin, "#define MOTES_EACH_QUAD(MOTES_X)");
    for (uint32_t quad = 0; quad <= layout->words / 4; quad++)
        text_format(&listing->text, " MOTES_X(%uu)", quad);
    const Field *color = layout_find(layout, "color");
    if (color && color->type.scalar != SCALAR_BOOL && color->type.scalar != SCALAR_DOUBLE)
        listing_line(listing, origin, "#define MOTES_HAS_COLOR");
}

static void write_changeable(const Outline *outline, const Pass *pass, Listing *listing,
                             Origin origin) {
    Change changes[LAYOUT_MAX_FIELDS];
    changes_of_pass(outline, pass, changes);
    listing_line(listing, origin, "#define MOTES_EACH_CHANGEABLE(MOTES_IF, MOTES_X)");
    for (uint32_t i = 0; i < outline->layout.count; i++) {
        const Field *field = &outline->layout.fields[i];
        if (!changes[i].components) continue;
        if (!changes[i].is_expected)
            text_format(&listing->text, " MOTES_IF(%s, %s)", field->name,
                        scalar_name(field->type.scalar));
        text_add(&listing->text, " {");
        for (uint32_t c = 0; c < field->type.width; c++)
            if (changes[i].components >> c & 1)
                words_of_component(field, c, field_word(field, c), &listing->text);
        text_add(&listing->text, " }");
    }
}

// The driver works out a default only if the program uses it. They are read from the first pass.
static void write_uniform_uses(const Shader *shader, Listing *listing, Origin origin) {
    Text sum = {0};
    array_each (uniform, &shader->outline.uniforms)
        if (uniform->has_default && !uniform->has_plain_default)
            text_format(&sum, " + float(%s%s)", uniform->name->text,
                        uniform->length ? "[motes_zero]" : "");
    if (sum.length) listing_line(listing, origin, "#define MOTES_PARAMETERS 0.0%s", sum.data);
    text_free(&sum);
}

// Libraries hold functions for fragment shaders too. Nothing calls those, but they must compile.
static void write_derivatives(const Outline *outline, Listing *listing, Origin origin) {
    static const char *const names[] = {"dFdx", "dFdy", "fwidth"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (some_function_uses(outline, USES_DERIVATIVE) && !outline_symbol(outline, names[i]))
            listing_line(listing, origin, "#define %s(MOTES_X) (MOTES_X)", names[i]);
}

bool wrapper_write(const Shader *shader, const ProgramType *type, const Pass *pass,
                   Listing *listing, Error *error) {
    const Outline *outline = &shader->outline;
    Origin origin = origin_of(&shader->source, outline->particle.first);
    Uses uses = wrapper_uses(outline, type, pass);
    Wrapper wrapper = {shader, outline, type, pass, uses, listing, origin, error};
    int problems = error->count;
    listing_header(listing, &shader->source);
    write_switches(&wrapper, listing, origin);
    write_pieces(shader->pieces, uses, listing, origin);
    write_fields(shader, listing, origin);
    if (type->steps) write_changeable(outline, pass, listing, origin);
    if (type == &program_pass && pass == outline->passes.items)
        write_uniform_uses(shader, listing, origin);
    births_code_switches(outline, uses, listing);
    wrapper_include(&wrapper, type->first);
    wrapper_include(&wrapper, "behaviour/prelude.glsl");
    if (outline->births.pragma) wrapper_include(&wrapper, "births/births.glsl");
    if (shader->rewrite.has_prints) wrapper_include(&wrapper, "behaviour/print.glsl");
    if (uses & USES_NEIGHBOURS) wrapper_include(&wrapper, "behaviour/neighbours.glsl");
    grid_code_write(shader, type->steps ? pass : NULL, uses, listing);
    wrapper_include(&wrapper, type->before);
    if (some_function_uses(outline, USES_SHAPES))
        wrapper_include(&wrapper,
                        uses & USES_SHAPES ? "shapes/shapes.glsl" : "shapes/no_shapes.glsl");
    if (reads_picture(shader)) wrapper_include(&wrapper, "post/post.glsl");
    write_derivatives(outline, listing, origin);
    listing_source(listing, &shader->source, shader->rewrite.edits);
    // An error this late comes from what the behaviour did or left out, so it is reported there.
    size_t first = listing->origins.count;
    if (type->write) type->write(&wrapper);
    wrapper_include(&wrapper, type->after);
    wrapper_include(&wrapper, "behaviour/entry.glsl");
    if (pass) origin = origin_of(&shader->source, pass->name);
    origin.stands_in = true;
    for (size_t i = first; i < listing->origins.count; i++) listing->origins.items[i] = origin;
    return error->count == problems;
}
