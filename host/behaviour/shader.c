#include "behaviour/shader.h"

#include "behaviour/surroundings.h"
#include "gpu/program_cache.h"

#include <string.h>

static bool is_same_code(const Pass *a, const Pass *b) {
    return token_is(a->name, b->name->text) && a->still == b->still;
}

static Variant *find_or_start(Shader *shader, ProgramKind kind, const Pass *pass) {
    array_each (variant, &shader->variants)
        if (variant->kind == kind && (!pass || is_same_code(variant->pass, pass))) return variant;
    Variant variant = {.kind = kind, .pass = pass};
    wrapper_write(shader, &variant);
    variant.program = program_start(variant.listing.text.data, NULL);
    array_push(&shader->variants, variant);
    return &shader->variants.items[shader->variants.count - 1];
}

static bool finish(const Shader *shader, Variant *variant, Error *error) {
    // Keeping an edit would lengthen the wait for it, and push out programs that are used again.
    if (shader->is_edit) program_cache_leave_out(variant->program);
    Text log = {0};
    if (variant->listing.origins.count && !program_finish(variant->program, &log)) {
        variant->failure = memory_new(sizeof(Error));
        listing_explain(&variant->listing, log.data, variant->failure);
    }
    text_free(&log);
    listing_free(&variant->listing);
    if (variant->failure) error_merge(error, variant->failure);
    return !variant->failure;
}

// The user's files are read even if the host's cannot be, so that all of them are watched.
static bool read_files(Shader *shader, const char *path, const char *text,
                       const ShaderOptions *options, Watch *watch, Error *error) {
    Prelude *prelude = prelude_load(options->library, options->prelude, watch, error);
    SourceOptions reading = {include_folders(options->library), prelude ? driver_defines : NULL,
                             prelude ? &prelude->driver_macros : NULL, &shader->warnings};
    bool ok = source_preprocess(&shader->source, path, text, &reading, watch, error);
    strings_free(&reading.folders);
    shader->prelude = prelude;
    return ok && prelude;
}

Shader *shader_start(const char *path, const char *text, const ShaderOptions *options, Watch *watch,
                     Error *error) {
    Shader *shader = memory_new(sizeof *shader);
    shader->references = 1;
    shader->gpu = options->gpu;
    shader->guard = options->guard;
    shader->drawing = options->drawing;
    shader->pieces = options->pieces;
    if (!read_files(shader, path, text, options, watch, error) ||
        !outline_scan(&shader->outline, &shader->source, error) ||
        !rewrite_plan(&shader->rewrite, &shader->outline, options->guard, error)) {
        shader_release(shader);
        return NULL;
    }
    outline_warn(&shader->outline, &shader->warnings);
    array_each (pass, &shader->outline.passes) find_or_start(shader, PROGRAM_PASS, pass);
    // Every program holds all of the code, so the passes find its errors, and the rest can wait
    // until they are needed. But at start-up with Mesa, they would then wait for the queue's
    // worker.
    bool starting_up = !options->prelude;
    if (options->gpu->fast && !(options->gpu->mesa && starting_up)) return shader;
    if (!outline_has_particles(&shader->outline)) return shader;
    find_or_start(shader, options->drawing, NULL);
    find_or_start(shader, PROGRAM_SPAWN, NULL);
    return shader;
}

static bool has_drawn(const Shader *shader) {
    array_each (variant, &shader->variants)
        if (variant->used && variant->kind != PROGRAM_SPAWN && variant->kind != PROGRAM_PASS)
            return true;
    return false;
}

ProgramKind shader_quickest_drawing(const Shader *shader, ProgramKind kind) {
    array_each (variant, &shader->variants)
        if (variant->kind == kind) return kind;
    bool has_dots =
        (kind == PROGRAM_GLOW || kind == PROGRAM_SOLID) && !shader->outline.entries[ENTRY_DRAW];
    return shader->is_edit && has_dots ? PROGRAM_STAGED : kind;
}

void shader_prepare_to_replace(Shader *shader, const Shader *running, bool stages) {
    shader->is_edit = true;
    array_each (grid, &shader->outline.grids)
        if (grid->shade.function && has_drawn(running))
            find_or_start(shader, PROGRAM_CELLS, &grid->shade);
    if (shader->outline.posts.count && has_drawn(running))
        find_or_start(shader, PROGRAM_POST, NULL);
    bool new_fields = !layout_equal(&shader->outline.layout, &running->outline.layout);
    if (new_fields) find_or_start(shader, PROGRAM_SPAWN, NULL);
    // NVIDIA stops the process for each program, so there the old drawing program stands in for a
    // few frames if it can.
    if (!new_fields && !shader->gpu->mesa) return;
    array_each (variant, &running->variants)
        if ((variant->kind == shader->drawing || variant->kind == PROGRAM_STAGED) && variant->used)
            find_or_start(
                shader, stages ? shader_quickest_drawing(shader, shader->drawing) : shader->drawing,
                NULL);
}

bool shader_wait(const Shader *shader, double seconds) {
    array_each (variant, &shader->variants)
        if (!program_wait(variant->program, seconds)) return false;
    return true;
}

bool shader_finish(Shader *shader, Error *error) {
    array_each (variant, &shader->variants)
        if (!finish(shader, variant, error)) return false;
    return true;
}

Program *shader_program(Shader *shader, ProgramKind kind, const Pass *pass, Error *error) {
    Variant *variant = find_or_start(shader, kind, pass);
    variant->used = true;
    return finish(shader, variant, error) ? variant->program : NULL;
}

bool shader_program_ready(Shader *shader, ProgramKind kind, const Pass *pass) {
    return program_ready(find_or_start(shader, kind, pass)->program);
}

static void variant_free(Variant *variant) {
    program_destroy(variant->program);
    listing_free(&variant->listing);
    free(variant->failure);
}

void shader_set_pieces(Shader *shader, Pieces pieces) {
    if (!memcmp(&shader->pieces, &pieces, sizeof pieces)) return;
    shader->pieces = pieces;
    for (size_t i = shader->variants.count; i--;) {
        Variant *variant = &shader->variants.items[i];
        if (!(wrapper_uses(shader, variant) & (USES_NEIGHBOURS | USES_LOAD))) continue;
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
    rewrite_free(&shader->rewrite);
    outline_free(&shader->outline);
    source_free(&shader->source);
    prelude_release(shader->prelude);
    free(shader);
}
