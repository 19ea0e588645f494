// Lays out one program: switches and fields, the host's kernel, the behaviour, and `main`.
// shaders/behaviour/prelude.glsl says what each macro means.
#include "behaviour/words.h"
#include "glsl/changes.h"
#include "parts/births/code.h"
#include "parts/grids/code.h"

#include <string.h>

static bool is_drawing(const Variant *variant) {
    return variant->kind == PROGRAM_FUSED ||
           (variant->kind != PROGRAM_SPAWN && variant->kind != PROGRAM_POST && !variant->pass);
}

unsigned wrapper_uses(const Shader *shader, const Variant *variant) {
    if (is_drawing(variant)) return shader->outline.draw_uses;
    if (variant->kind == PROGRAM_POST) return shader->outline.post_uses;
    if (variant->kind == PROGRAM_CELLS)
        return variant->pass->uses | grid_reads(variant->pass->grid);
    return variant->pass ? variant->pass->uses : shader->outline.spawn_uses;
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

static void write_switches(const Shader *shader, const Variant *variant, Listing *listing,
                           Origin origin) {
    static const char *const kinds[] = {"SPAWN",  "GLOW", "SOLID", "POINTS", "PICK",
                                        "STAGED", "PASS", "CELLS", "POST",   "FUSED"};
    const Outline *outline = &shader->outline;
    unsigned uses = wrapper_uses(shader, variant);
    bool own_main = variant->pass && !variant->pass->grid && outline->own_main;
    bool fast = shader->gpu->fast;
    const struct {
        const char *name;
        bool on;
    } switches[] = {
        {kinds[variant->kind], true},
        {"PASS", variant->kind == PROGRAM_FUSED},
        {"GLOW", variant->kind == PROGRAM_FUSED},
        {"DRAW", is_drawing(variant)},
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

static void write_post_calls(const Outline *outline, Listing *listing, Origin origin) {
    listing_line(listing, origin, "vec4 motes_post(vec2 motes_uv) {");
    for (size_t i = 0; i < outline->posts.count; i++)
        listing_line(listing, origin, "if (motes_post_index == %zuu) return %s(motes_uv);", i,
                     outline->posts.items[i].function->name->text);
    listing_line(listing, origin, "return vec4(0.0); }");
}

void wrapper_write(const Shader *shader, Variant *variant) {
    Listing *listing = &variant->listing;
    Origin origin = origin_of(&shader->source, shader->outline.particle.first);
    listing_header(listing, &shader->source);
    write_switches(shader, variant, listing, origin);
    write_pieces(shader->pieces, wrapper_uses(shader, variant), listing, origin);
    write_fields(shader, listing, origin);
    const Pass *pass = variant->kind == PROGRAM_CELLS ? NULL : variant->pass;
    if (pass) write_changeable(&shader->outline, pass, listing, origin);
    if (variant->kind == PROGRAM_PASS && pass == shader->outline.passes.items)
        write_uniform_uses(shader, listing, origin);
    births_code_switches(&shader->outline, wrapper_uses(shader, variant), listing);
    const Source *parts = shader->prelude->parts;
    listing_source(listing, &parts[PART_BASE], NULL);
    births_code_write(shader, listing);
    if (shader->rewrite.has_prints) listing_source(listing, &parts[PART_PRINT], NULL);
    if (wrapper_uses(shader, variant) & USES_NEIGHBOURS)
        listing_source(listing, &parts[PART_NEIGHBOURS], NULL);
    grid_code_write(shader, pass, wrapper_uses(shader, variant), listing);
    if (variant->kind == PROGRAM_FUSED) listing_source(listing, &parts[PART_FUSED], NULL);
    listing_source(listing, &parts[is_drawing(variant) ? PART_DRAW : PART_STEP], NULL);
    if (some_function_uses(&shader->outline, USES_SHAPES)) {
        bool runs_draw = wrapper_uses(shader, variant) & USES_SHAPES;
        listing_source(listing, &parts[runs_draw ? PART_SHAPES : PART_NO_SHAPES], NULL);
    }
    if (reads_picture(shader)) listing_source(listing, &parts[PART_POST], NULL);
    write_derivatives(&shader->outline, listing, origin);
    listing_source(listing, &shader->source, shader->rewrite.edits);
    // An error this late comes from what the behaviour did or left out, so it is reported there.
    size_t first = listing->origins.count;
    if (variant->kind == PROGRAM_CELLS) {
        listing_line(listing, origin, "#define MOTES_SHADED(MOTES_X) %s##MOTES_X",
                     variant->pass->grid->name->text);
        listing_source(listing, &parts[PART_SHADE_CELLS], NULL);
    }
    if (variant->kind == PROGRAM_POST) write_post_calls(&shader->outline, listing, origin);
    listing_source(listing, &parts[PART_ENTRY], NULL);
    if (variant->pass) origin = origin_of(&shader->source, variant->pass->name);
    origin.stands_in = true;
    for (size_t i = first; i < listing->origins.count; i++) listing->origins.items[i] = origin;
}
