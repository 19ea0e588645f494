// `#pragma motes births`, and the functions with which particles are born and die.
#include "glsl/pragmas.h"
#include "parts/births/births.h"
#include "parts/births/lives.h"
#include "step/resources.h"

enum { MOST_CHILDREN = 65536 };

static bool read_alive(PragmaReader *reader, void *target) {
    BirthsSpec *spec = target;
    return pragma_accept(reader, "=") && pragma_read_count(reader, 0, &spec->alive);
}

static bool read_most(PragmaReader *reader, void *target) {
    BirthsSpec *spec = target;
    Quantity most = {0};
    if (!pragma_accept(reader, "=") || !pragma_read_count(reader, 1, &most)) return false;
    if (most.uniform || most.number > MOST_CHILDREN) return false;
    spec->most = (uint32_t)most.number;
    return true;
}

static bool read_pragma(PragmaReader *reader, void *target) {
    static const PragmaKey keys[] = {
        {"alive", KEY_OTHER, .read = read_alive},
        {"most", KEY_OTHER, .read = read_most},
    };
    Outline *outline = reader->outline;
    BirthsSpec *spec = target;
    *spec = (BirthsSpec){.pragma = reader->directive,
                         .alive.number = -1,
                         .most = 1,
                         .emits = outline_use(outline, "motes_emit"),
                         .dies = outline_use(outline, "motes_die"),
                         .finds_child = outline_use(outline, "motes_child")};
    outline->has_lives = outline->can_fault = true;
    return pragma_read_keys(reader, keys, COUNT_OF(keys), spec);
}

static const HostFunction functions[] = {
    {"motes_emit", IN_PASSES, "motes_emit is only for passes and their helpers"},
    {"motes_die", IN_PARTICLE_PASS | IN_MAIN,
     "motes_die is only for passes over particles, and their helpers"},
    {"motes_child", IN_PASSES, "motes_child is only for passes and their helpers"},
    {"motes_alive motes_serial", ANYWHERE},
    {0},
};

static void define_lives(Wrapper *wrapper) {
    wrapper_line(wrapper, "#define MOTES_HEADER_WORDS %du", BIRTHS_HEADER_WORDS);
    wrapper_include(wrapper, "births/alive.glsl");
}

static void write_functions(Wrapper *wrapper) {
    const BirthsSpec *spec = births_spec(wrapper->outline);
    wrapper_line(wrapper, "#define MOTES_MOST %uu", spec->most);
    if (uses_have(wrapper->uses, spec->emits)) wrapper_line(wrapper, "#define MOTES_EMITS");
    if (uses_have(wrapper->uses, spec->dies)) wrapper_line(wrapper, "#define MOTES_DIES");
    if (uses_have(wrapper->uses, spec->finds_child)) wrapper_line(wrapper, "#define MOTES_CHILD");
    wrapper_include(wrapper, "births/births.glsl");
}

static const ResourceKind resources[] = {
    {RESOURCE_BIRTHS, RESOURCE_CHANGES | RESOURCE_RESTARTS, .declare = lives_declare,
     .migrate = lives_migrate, .settle = births_index, .migrate_without = lives_end},
    {0},
};

static bool resolve(World *world, const Stage *stage, Error *error) {
    (void)error;
    births_resolve(world, stage->pass);
    return true;
}

static void plan_after_pass(Planner *planner, const Outline *outline, const Stage *stage) {
    const BirthsSpec *spec = births_spec(outline);
    const Pass *pass = stage->pass;
    if (uses_have(pass->uses, spec->emits) || uses_have(pass->uses, spec->dies))
        planner_add(planner,
                    (Stage){resolve, .writes = DATA_PARTICLES | DATA_POSITIONS, WORK_STEP, pass});
}

// The call that is one too many if each in the span runs once, or else the last, or else null.
static const Token *find_emit(Span span, uint32_t most) {
    const Token *found = NULL;
    uint32_t calls = 0;
    for (const Token *token = span.first; token < span.end && calls <= most; token++) {
        if (!token_is(token, "motes_emit")) continue;
        found = token;
        calls++;
    }
    return found;
}

// The code is twice the pass's index, plus 1 if there was no room for the child.
static bool explain_fault(const Outline *outline, uint32_t code, Error *error) {
    const Pass *pass = &outline->passes.items[code / 2];
    uint32_t most = births_spec(outline)->most;
    const Token *call = find_emit(pass->function->body, most);
    array_each (symbol, &outline->symbols)
        if (!call && symbol->kind == SYMBOL_FUNCTION) call = find_emit(symbol->body, most);
    if (!call) call = pass->name;
    if (code % 2)
        return outline_fail(outline, call, error,
                            "too many children: the pass '%s' emitted more in all than motes can "
                            "hold until it ends; emit fewer at once, or raise the count",
                            pass->name->text);
    return outline_fail(outline, call, error,
                        "too many children: one %s called motes_emit more than %u time%s in the "
                        "pass '%s'; raise `most` in #pragma motes births",
                        pass->table ? "cell" : "particle", most, most == 1 ? "" : "s",
                        pass->name->text);
}

const Feature births_feature = {
    .pragma = {"births",
               "[alive=N] [most=K], where N is a whole number or an int uniform, and K is from 1 "
               "to 65536",
               read_pragma, .needed_as = "births", .needs_particles = true},
    .functions = functions,
    .spec_size = sizeof(BirthsSpec),
    .define = define_lives,
    .write = write_functions,
    .storage_blocks = 1,
    .resources = resources,
    .state_size = sizeof(Births),
    .bytes = births_bytes,
    .create = births_create,
    .destroy = births_free,
    .plan_after_pass = plan_after_pass,
    .bind = births_bind,
    .bind_pass = births_bind_pass,
    .run_section = births_run_section,
    .explain_fault = explain_fault,
};
