#include "behaviour/shader.h"

#include "base/interrupt.h"
#include "behaviour/surroundings.h"
#include "glsl/hints.h"
#include "glsl/scanner.h"
#include "glsl/warnings.h"
#include "gpu/compiler.h"
#include "gpu/program_cache.h"

#include <string.h>

static bool is_same_code(const Pass *a, const Pass *b) {
    return token_is(a->name, b->name->text) && a->still == b->still;
}

// The variant has a program only if one of the same text has been kept.
static Variant write_variant(Shader *shader, const ProgramType *type, const Pass *pass) {
    Variant variant = {.type = type, .pass = pass};
    Error error = {0};
    if (!wrapper_write(shader, type, pass, &variant.listing, &error)) {
        variant.failure = memory_copy(&error, sizeof error);
        return variant;
    }
    variant.program = program_find_kept(variant.listing.text.data);
    if (variant.program) listing_free(&variant.listing);
    return variant;
}

static Variant *find_or_write(Shader *shader, const ProgramType *type, const Pass *pass) {
    array_each (variant, &shader->variants)
        if (variant->type == type && (!pass || is_same_code(variant->pass, pass))) return variant;
    Variant variant = write_variant(shader, type, pass);
    array_push(&shader->variants, variant);
    return &shader->variants.items[shader->variants.count - 1];
}

static Variant *start(Variant *variant) {
    if (!variant->program && !variant->failure)
        variant->program = program_start(variant->listing.text.data);
    return variant;
}

static Variant *find_or_start(Shader *shader, const ProgramType *type, const Pass *pass) {
    return start(find_or_write(shader, type, pass));
}

static void variant_free(Variant *variant) {
    program_destroy(variant->program);
    listing_free(&variant->listing);
    free(variant->failure);
}

// Errors are clearer with each loop as it was written. A driver may also refuse a round in which an
// index is beyond its array, though the shader never comes to it.
static void retry_with_loops(Shader *shader, Variant *variant) {
    rewrite_keep_loops(&shader->rewrite);
    Variant plain = write_variant(shader, variant->type, variant->pass);
    plain.used = variant->used;
    variant_free(variant);
    *variant = *start(&plain);
}

static bool finish(Shader *shader, Variant *variant, Error *error) {
    if (!variant->program && !variant->failure) return true;
    // Keeping an edit would lengthen the wait for it, and push out programs that are used again.
    if (shader->is_edit && variant->program) program_cache_leave_out(variant->program);
    Text log = {0};
    bool is_compiling = variant->program && variant->listing.origins.count;
    if (is_compiling && !program_finish(variant->program, &log)) {
        if (variant->listing.has_unrolled && !interrupted) {
            text_free(&log);
            retry_with_loops(shader, variant);
            return finish(shader, variant, error);
        }
        variant->failure = memory_new(sizeof(Error));
        listing_explain(&variant->listing, log.data, variant->failure);
        hints_add(&shader->outline, shader->prelude->library, variant->failure);
    }
    if (is_compiling && !variant->failure) program_keep(variant->program);
    text_free(&log);
    listing_free(&variant->listing);
    if (variant->failure) error_merge(error, variant->failure);
    return !variant->failure;
}

static bool read_source(Shader *shader, const char *path, const char *text, Watch *watch,
                        Error *error) {
    SourceOptions options = {include_folders(shader->prelude->library), driver_defines,
                             &shader->prelude->driver_macros, &shader->warnings};
    bool ok = source_preprocess(&shader->source, path, text, &options, watch, error);
    strings_free(&options.folders);
    return ok;
}

static bool start_programs(Shader *shader, bool starting_up, Error *error) {
    shader->is_held = memory_new(shader->outline.symbols.count);
    array_each (pass, &shader->outline.passes) find_or_start(shader, &program_pass, pass);
    find_or_start(shader, &program_check, NULL);
    if (!wrapper_load(shader, shader->drawing, error)) return false;
    array_each (extra, &shader->outline.extra_programs)
        if (!wrapper_load(shader, extra->type, error)) return false;
    // Those have found every error, so the rest can wait until they are needed. But at start-up
    // with Mesa, they would then wait for the queue's worker.
    bool rest_can_wait = shader->gpu->fast && !(shader->gpu->mesa && starting_up);
    if (rest_can_wait || !outline_has_particles(&shader->outline)) return true;
    find_or_start(shader, shader->drawing, NULL);
    find_or_start(shader, &program_spawn, NULL);
    return true;
}

Shader *shader_start(const char *path, const char *text, const ShaderOptions *options, Watch *watch,
                     Error *error) {
    Shader *shader = memory_new(sizeof *shader);
    static uint64_t last_serial;
    shader->serial = ++last_serial;
    shader->references = 1;
    shader->gpu = options->gpu;
    shader->guard = options->guard;
    shader->drawing = options->drawing;
    shader->pieces = options->pieces;
    shader->prelude = prelude_open(options->library, options->prelude);
    bool ok = read_source(shader, path, text, watch, error) &&
              outline_scan(&shader->outline, &shader->source, error) &&
              rewrite_plan(&shader->rewrite, &shader->outline, options->guard, error);
    if (!shader->gpu->fast) rewrite_keep_loops(&shader->rewrite);
    ok = ok && start_programs(shader, !options->prelude, error);
    watch_include(watch, &shader->prelude->watch);
    if (!ok) {
        shader_release(shader);
        return NULL;
    }
    outline_warn(&shader->outline, &shader->warnings);
    return shader;
}

void shader_start_first_frame(Shader *shader, const ProgramType *drawing) {
    array_each (extra, &shader->outline.extra_programs)
        find_or_start(shader, extra->type, extra->pass);
    array_each (table, &shader->outline.tables)
        if (table->spawn.function) find_or_start(shader, &program_pass, &table->spawn);
    if (!outline_has_particles(&shader->outline)) return;
    find_or_start(shader, drawing, NULL);
    find_or_start(shader, &program_spawn, NULL);
}

static bool has_drawn(const Shader *shader) {
    array_each (variant, &shader->variants)
        if (variant->used && variant->type != &program_spawn && variant->type != &program_pass &&
            variant->type != &program_check)
            return true;
    return false;
}

const ProgramType *shader_quickest_drawing(Shader *shader, const ProgramType *type) {
    bool has_dots = type->quicker && !shader->outline.custom_draw;
    if (!shader->is_edit || !has_dots) return type;
    return find_or_write(shader, type, NULL)->program ? type : type->quicker;
}

void shader_prepare_to_replace(Shader *shader, const Shader *running, bool stages) {
    shader->is_edit = true;
    compiler_expect_work(); // Even if this edit compiles nothing, the next one may.
    array_each (extra, &shader->outline.extra_programs)
        if (has_drawn(running)) find_or_start(shader, extra->type, extra->pass);
    bool new_fields = !layout_equal(&shader->outline.layout, &running->outline.layout);
    if (new_fields) find_or_start(shader, &program_spawn, NULL);
    // NVIDIA stops the process for each program, so there the old drawing program stands in for a
    // few frames if it can.
    if (!new_fields && !shader->gpu->mesa) return;
    array_each (variant, &running->variants)
        if ((variant->type == shader->drawing || variant->type == shader->drawing->quicker) &&
            variant->used)
            find_or_start(
                shader, stages ? shader_quickest_drawing(shader, shader->drawing) : shader->drawing,
                NULL);
}

bool shader_wait(const Shader *shader, double seconds) {
    array_each (variant, &shader->variants)
        if (variant->program && !program_wait(variant->program, seconds)) return false;
    return true;
}

// A program that holds only some of the code has only some of the errors, and a missing bracket or
// semicolon may show in the wrong place. One that holds all of it gives the better report.
static void explain_failure(Shader *shader, const Error *failure, Error *error) {
    memset(shader->is_held, 0, shader->outline.symbols.count);
    Variant whole = write_variant(shader, &program_check, NULL);
    if (!failure->problems[0].line || finish(shader, start(&whole), error))
        error_merge(error, failure);
    variant_free(&whole);
}

bool shader_finish(Shader *shader, Error *error) {
    // No ending needs a shader that has yet to run, even if Ctrl-C came just before it was started.
    array_each (variant, &shader->variants)
        if (variant->program) variant->program->outlasts_interrupt = false;
    Error failure = {0};
    array_each (variant, &shader->variants)
        if (!failure.count) finish(shader, variant, &failure);
    if (failure.count) explain_failure(shader, &failure, error);
    return !failure.count;
}

Program *shader_program(Shader *shader, const ProgramType *type, const Pass *pass, Error *error) {
    Variant *variant = find_or_start(shader, type, pass);
    variant->used = true;
    return finish(shader, variant, error) ? variant->program : NULL;
}

bool shader_program_ready(Shader *shader, const ProgramType *type, const Pass *pass) {
    const Variant *variant = find_or_start(shader, type, pass);
    return variant->failure || program_ready(variant->program);
}

void shader_set_pieces(Shader *shader, Pieces pieces) {
    if (!memcmp(&shader->pieces, &pieces, sizeof pieces)) return;
    shader->pieces = pieces;
    for (size_t i = shader->variants.count; i--;) {
        Variant *variant = &shader->variants.items[i];
        if (!uses_other_particles(wrapper_uses(&shader->outline, variant->type, variant->pass)))
            continue;
        variant_free(variant);
        array_remove(&shader->variants, variant);
    }
}

Shader *shader_share(Shader *shader) {
    shader->references++;
    return shader;
}

void shader_release(Shader *shader) {
    if (!shader || --shader->references) return;
    array_each (variant, &shader->variants) variant_free(variant);
    array_free(&shader->variants);
    free(shader->is_held);
    rewrite_free(&shader->rewrite);
    outline_free(&shader->outline);
    source_free(&shader->source);
    prelude_release(shader->prelude);
    free(shader);
}

bool shader_compile_extras(Shader *shader, Error *error) {
    array_each (extra, &shader->outline.extra_programs)
        if (!shader_program(shader, extra->type, extra->pass, error)) return false;
    return true;
}
