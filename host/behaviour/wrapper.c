#include "behaviour/wrapper.h"

#include "base/parts.h"
#include "behaviour/shader.h"
#include "behaviour/words.h"
#include "glsl/changes.h"
#include "glsl/entries.h"
#include "glsl/feature.h"

#include <string.h>

// What a program's generated lines ask of the behaviour. The host's files reach it only through
// macros, so they need not be searched.
typedef struct Needs {
    Reach reach;
    size_t searched; // How many bytes of the listing.
} Needs;

static Uses no_uses(const Outline *outline) {
    (void)outline;
    return (Uses){0};
}

static void write_empty_main(Wrapper *wrapper) {
    wrapper_line(wrapper, "void motes_main(uint motes_slot) {}");
}

static Uses spawn_uses(const Outline *outline) {
    return outline->spawn_uses;
}

const ProgramType program_spawn = {"SPAWN", .before = "behaviour/step.glsl", .uses = spawn_uses};
const ProgramType program_pass = {.before = "behaviour/step.glsl", .steps = true};
const ProgramType program_check = {.write = write_empty_main, .uses = no_uses};

Uses wrapper_uses(const Outline *outline, const ProgramType *type, const Pass *pass) {
    if (type->uses) return type->uses(outline);
    return pass ? pass->uses : outline->draw_uses;
}

static void skip_lines(Wrapper *wrapper) {
    wrapper->needs->searched = wrapper->listing->text.length;
}

static void search_lines(Wrapper *wrapper) {
    Needs *needs = wrapper->needs;
    reach_add_text(&needs->reach, text_string(&wrapper->listing->text) + needs->searched);
    skip_lines(wrapper);
}

void wrapper_include(Wrapper *wrapper, const char *files) {
    char *list = string_copy(files);
    for (char *rest = list, *name; (name = strsep(&rest, " "));) {
        const Source *file = prelude_file(wrapper->shader->prelude, name, wrapper->error);
        if (!file || !wrapper->listing) continue;
        search_lines(wrapper);
        listing_source(wrapper->listing, file, NULL, NULL);
        skip_lines(wrapper);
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

static void write_switches(Wrapper *wrapper) {
    const Shader *shader = wrapper->shader;
    const Outline *outline = wrapper->outline;
    const Pass *pass = wrapper->pass;
    char *list = string_copy(wrapper->type->switches);
    for (char *rest = list, *name; (name = strsep(&rest, " "));)
        wrapper_line(wrapper, "#define MOTES_%s", name);
    free(list);
    listing_defines(wrapper->listing, wrapper->origin, wrapper->type->defines);

    const struct {
        const char *name;
        bool on;
    } switches[] = {
        {"PASS", wrapper->type->steps},
        {"OWN_MAIN", pass && !pass->table && outline->own_main},
        {"SORTED", outline->neighbours != NULL},
        {"WRAP", outline->wrap},
        {"FLAT", outline_may_be_flat(outline)},
        {"HAS_LIVES", outline->has_lives},
        {"CAN_FAULT", wrapper->type->steps && outline->can_fault},
        {"NEIGHBOURS", uses_have(wrapper->uses, USE_NEIGHBOURS)},
        {"LOAD", uses_have(wrapper->uses, USE_LOAD)},
        {"BARRIER", uses_have(wrapper->uses, USE_BARRIER)},
        {"NEAR_LOOPS", shader->rewrite.has_near_loops},
        {"GROUP_IDS", shader->rewrite.has_group_ids},
        {"GUARD", shader->guard && shader->rewrite.has_loops},
        {"MATRICES", outline_find_word(outline, "view projection") != NULL},
        {"PHASE", outline_find_word(outline, "motes_phase") != NULL},
        {"DOUBLES", may_use_doubles(&shader->source)},
        {"SOFTWARE", shader->gpu->software},
        {"MESA", shader->gpu->mesa},
        {"FAST", shader->gpu->fast},
        {"MERGE", shader->gpu->fast && !shader->gpu->software},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (switches[i].on) wrapper_line(wrapper, "#define MOTES_%s", switches[i].name);
    wrapper_line(wrapper, "#define MOTES_SITES %zu", shader->rewrite.sites.count + 1);
}

// Whether the program may call the entry points that say how particles look.
static bool draws(const Wrapper *wrapper) {
    const ProgramType *type = wrapper->type;
    if (type == &program_spawn || type == &program_check) return false;
    return !wrapper->pass || (type->switches && strstr(type->switches, "DRAW"));
}

// Names the behaviour's functions that the host's code calls.
static void write_entries(Wrapper *wrapper) {
    const Outline *outline = wrapper->outline;
    const Pass *pass = wrapper->pass;
    if (pass) wrapper_line(wrapper, "#define MOTES_PASS_FUNCTION %s", pass->function->name->text);
    if (pass && pass->table && wrapper->type->steps)
        wrapper_line(wrapper, "#define MOTES_TABLE_ROW %s", pass->table->type->name->text);
    if (pass && pass->still)
        wrapper_line(wrapper, "#define MOTES_STILL_FAULT %tdu",
                     FAULT_STILL + (pass - outline->passes.items));
    search_lines(wrapper);
    if (outline->custom_draw) {
        wrapper_line(wrapper, "#define MOTES_CUSTOM_DRAW %s", outline->custom_draw->name->text);
        if (draws(wrapper)) reach_add(&wrapper->needs->reach, outline->custom_draw->name->text);
    }
    for (Entry entry = 0; entry < ENTRY_COUNT; entry++) {
        if (!outline->entries[entry]) continue;
        const char *name = outline->entries[entry]->name->text;
        wrapper_line(wrapper, "#define MOTES_ENTRY_%s %s", entry_name(entry), name);
        bool is_for_drawing = entry > ENTRY_MAIN;
        if (entry == ENTRY_SPAWN ? wrapper->type == &program_spawn
                                 : is_for_drawing && draws(wrapper))
            reach_add(&wrapper->needs->reach, name);
    }
    skip_lines(wrapper);
}

static void write_copy(Wrapper *wrapper) {
    wrapper_line(wrapper, "#define MOTES_EACH_COPIED(MOTES_X)");
    CopiedWords words = words_of_copy(wrapper->outline, &wrapper->listing->text);
    wrapper_line(wrapper, "#define MOTES_COPY_QUADS %uu", words_quads_in_copy(&words));
    wrapper_line(wrapper, "#define MOTES_EACH_QUAD(MOTES_X)");
    for (uint32_t quad = 0; 4 * quad < words.count; quad++)
        text_format(&wrapper->listing->text, " MOTES_X(%uu)", quad);

    Pieces pieces = wrapper->shader->pieces;
    if (pieces.copy) wrapper_line(wrapper, "#define MOTES_COPY_PIECES %u", pieces.copy);
    if (uses_have(wrapper->uses, USE_NEIGHBOURS))
        wrapper_line(wrapper, "#define MOTES_SIEVE_PIECES %u", MAX(pieces.sieve, 1));
    if (pieces.slots && uses_have(wrapper->uses, USE_LOAD))
        wrapper_line(wrapper, "#define MOTES_SLOTS_PIECES %u", pieces.slots);
}

static void write_fields(Wrapper *wrapper) {
    const Outline *outline = wrapper->outline;
    const Layout *layout = &outline->layout;
    words_declare_struct(outline, outline->particle, wrapper->listing);
    if (!outline_has_particles(outline))
        wrapper_line(wrapper, "struct Particle { vec3 position; };");
    wrapper_line(wrapper, "#define MOTES_WORDS %uu", layout->words);
    wrapper_line(wrapper, "#define MOTES_EACH_WORD(MOTES_X)");
    words_of_layout(layout, &wrapper->listing->text);
    const Field *color = layout_find(layout, "color");
    if (color && color->type.scalar != SCALAR_BOOL && color->type.scalar != SCALAR_DOUBLE)
        wrapper_line(wrapper, "#define MOTES_HAS_COLOR");
}

static void write_changeable(Wrapper *wrapper) {
    const Layout *layout = pass_layout(wrapper->outline, wrapper->pass);
    Text *text = &wrapper->listing->text;
    Change changes[LAYOUT_MAX_FIELDS];
    changes_of_pass(wrapper->outline, wrapper->pass, changes);
    wrapper_line(wrapper, "#define MOTES_EACH_CHANGEABLE(MOTES_IF, MOTES_X)");
    for (uint32_t i = 0; i < layout->count; i++) {
        const Field *field = &layout->fields[i];
        if (!changes[i].components) continue;
        if (!changes[i].is_expected)
            text_format(text, " MOTES_IF(%s, %s)", field->name, scalar_name(field->type.scalar));
        text_add(text, " {");
        for (uint32_t c = 0; c < field->type.width; c++)
            if (changes[i].components >> c & 1)
                words_of_component(field, c, field_word(field, c), text);
        text_add(text, " }");
    }
    wrapper_line(wrapper, "#define MOTES_EACH_UNCHANGEABLE(MOTES_X)");
    for (uint32_t i = 0; i < layout->count; i++)
        for (uint32_t c = 0; c < layout->fields[i].type.width; c++)
            if (!(changes[i].components >> c & 1))
                words_of_component(&layout->fields[i], c, field_word(&layout->fields[i], c), text);
}

// The driver works out a default only if the program uses it.
static void write_uniform_uses(Wrapper *wrapper) {
    Text sum = {0};
    array_each (uniform, &wrapper->outline->uniforms)
        if (uniform->has_default && !uniform->has_plain_default)
            text_format(&sum, " + float(%s%s)", uniform->name->text,
                        uniform->length ? "[motes_zero]" : "");
    if (sum.length) wrapper_line(wrapper, "#define MOTES_PARAMETERS 0.0%s", sum.data);
    text_free(&sum);
}

// Libraries hold functions for fragment shaders too. Nothing calls those, but they must compile.
static void write_derivatives(Wrapper *wrapper) {
    static const char *const names[] = {"dFdx", "dFdy", "fwidth"};
    Uses all = {0};
    array_each (symbol, &wrapper->outline->symbols) uses_add_all(&all, symbol->uses.possible);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (uses_have(all, USE_DERIVATIVE) && !outline_symbol(wrapper->outline, names[i]))
            wrapper_line(wrapper, "#define %s(MOTES_X) (MOTES_X)", names[i]);
}

// An error this late comes from what the behaviour did or left out, so it is reported there.
static void write_ending(Wrapper *wrapper) {
    Listing *listing = wrapper->listing;
    if (wrapper->type->write) wrapper->type->write(wrapper);
    wrapper_include(wrapper, wrapper->type->after);
    wrapper_include(wrapper, "behaviour/entry.glsl");
    Origin origin = wrapper->origin;
    if (wrapper->pass) origin = origin_of(wrapper->outline->source, wrapper->pass->name);
    origin.stands_in = true;
    array_each (line, &listing->origins) *line = origin;
}

// Errors in the lines that a feature generates are reported at its pragma.
static void call_feature(Wrapper wrapper, const ActiveFeature *active, void (*hook)(Wrapper *)) {
    if (active->pragma) wrapper.origin = origin_of(wrapper.outline->source, active->pragma);
    if (hook) hook(&wrapper);
}

static void write_behaviour(Wrapper *wrapper, Shader *shader) {
    Reach *reach = &wrapper->needs->reach;
    const Symbol *symbols = shader->outline.symbols.items;
    for (size_t i = 0; i < shader->outline.symbols.count; i++)
        if (wrapper->type == &program_check && !shader->is_held[i])
            reach_add(reach, symbols[i].name->text);
    for (size_t i = 0; i < shader->outline.symbols.count; i++)
        if (reach_holds(reach, symbols[i].name)) shader->is_held[i] = true;
    listing_source(wrapper->listing, &shader->source, shader->rewrite.edits, reach);
}

bool wrapper_write(Shader *shader, const ProgramType *type, const Pass *pass, Listing *listing,
                   Error *error) {
    const Outline *outline = &shader->outline;
    Origin origin = origin_of(&shader->source, outline->particle.first);
    Uses uses = wrapper_uses(outline, type, pass);
    Needs needs = {reach_create(outline, type == &program_check)};
    Wrapper wrapper = {shader, outline, type, pass, uses, listing, origin, error, &needs};
    int problems = error->count;

    listing_header(listing, &shader->source);
    write_switches(&wrapper);
    write_entries(&wrapper);
    if (uses_other_particles(uses)) write_copy(&wrapper);
    write_fields(&wrapper);
    if (type->steps) write_changeable(&wrapper);
    if (type == &program_check) write_uniform_uses(&wrapper);
    array_each (active, &outline->features) call_feature(wrapper, active, active->feature->define);
    wrapper_include(&wrapper, type->first);

    wrapper_include(&wrapper, "behaviour/prelude.glsl");
    if (shader->rewrite.has_pow) wrapper_include(&wrapper, "behaviour/pow.glsl");
    if (shader->rewrite.has_prints) wrapper_include(&wrapper, "behaviour/print.glsl");
    if (uses_have(uses, USE_NEIGHBOURS)) wrapper_include(&wrapper, "behaviour/neighbours.glsl");
    wrapper_include(&wrapper, type->before);
    array_each (active, &outline->features) call_feature(wrapper, active, active->feature->write);
    wrapper_line(&wrapper, "%s", parts_idle_hints);

    write_derivatives(&wrapper);
    search_lines(&wrapper);

    // The ending is written first, since it too may name the behaviour's functions.
    Listing ending = {0};
    wrapper.listing = &ending;
    skip_lines(&wrapper);
    write_ending(&wrapper);
    wrapper.listing = listing;
    write_behaviour(&wrapper, shader);
    listing_append(listing, &ending);
    reach_free(&needs.reach);
    return error->count == problems;
}
