#include "step/adds.h"

#include "base/clock.h"
#include "base/number.h"
#include "behaviour/grid_code.h"
#include "step/world.h"

#include <string.h>

// As in shaders/grid/sums.glsl and landing.glsl.
enum { NOTE_SMALL, NOTE_ADDED, NOTES = 4, SHARES = 1024, GROUP = 256 };
enum { AMOUNT_FAULT = 1 << 16, FAULT_GRID_SHIFT = 20 };

typedef struct {
    uint32_t scalar;
    float unit;
    double exact_unit;
} Format;

static const double CHECK_SECONDS = 0.25;

static bool is_real(const Field *field) {
    return field->type.scalar == SCALAR_FLOAT || field->type.scalar == SCALAR_DOUBLE;
}

size_t adds_bytes(const GridSpec *spec, const Store *cells) {
    size_t parts = spec->axes ? 1 : 3;
    for (uint32_t i = 0; i < spec->layout.count; i++)
        if (is_real(&spec->layout.fields[i])) parts = 3;
    return parts * spec->layout.words * (spec->axes ? store_plane(cells, 0) : SHARES) *
           sizeof(Word);
}

bool adds_create(World *world, Error *error) {
    const Shader *shader = world->behaviour->shader;
    Adds *adds = &world->adds;
    if (!outline_adds_to(&shader->outline, NULL)) return true;
    adds->note_count = NOTES;
    array_each (grid, &world->grids) {
        adds->grids[grid->spec->index].first_note = adds->note_count;
        adds->note_count += NOTES * grid->spec->layout.words;
    }
    // Planes start on a cache line.
    size_t size = DIVIDE_UP(adds->note_count * sizeof(Word), 128) * 128;
    array_each (grid, &world->grids) {
        const GridSpec *spec = grid->spec;
        if (!outline_adds_to(&shader->outline, spec)) continue;
        adds->grids[spec->index].first_sum = (uint32_t)(size / sizeof(Word));
        size += adds_bytes(spec, grid->cells);
        if (size > shader->gpu->block_limit)
            return source_fail(&shader->source, spec->pragma, error,
                               "the grid '%s' is too large to add to: the sums need %s, and this "
                               "GPU's limit is %s",
                               spec->name->text, number_bytes((double)size).text,
                               number_bytes((double)shader->gpu->block_limit).text);
    }
    if (!buffer_resize(&adds->sums, size, error)) return false;
    grids_zero(world, &adds->sums);
    program_barrier();
    return true;
}

void adds_free(Adds *adds) {
    buffer_destroy(&adds->sums);
    for (int i = 0; i < OUTLINE_MAX_GRIDS; i++) buffer_destroy(&adds->grids[i].formats);
    readback_destroy(&adds->notes);
    strings_free(&adds->warned);
}

static double unit_of(const World *world, const GridSpec *spec, const Field *field) {
    Quantity unit = grid_field_rule(spec, field).unit;
    double value[3];
    behaviour_quantity(world->behaviour, unit, value);
    // A shader multiplies by the inverse of a uniform, as a float.
    return unit.uniform ? 1 / (double)(float)(1 / value[0]) : unit.number;
}

static bool has_uniform_unit(const GridSpec *spec) {
    array_each (unit, &spec->rules)
        if (unit->unit.uniform) return true;
    return spec->unit.uniform;
}

static void write_formats(World *world) {
    Adds *adds = &world->adds;
    if (adds->params_version == world->behaviour->params.version) return;
    adds->params_version = world->behaviour->params.version;
    array_each (grid, &world->grids) {
        const Layout *layout = &grid->spec->layout;
        Buffer *buffer = &adds->grids[grid->spec->index].formats;
        if (buffer->name && !has_uniform_unit(grid->spec)) continue;
        Format formats[LAYOUT_MAX_WORDS];
        for (const Field *field = layout->fields; field < layout->fields + layout->count; field++) {
            double unit = unit_of(world, grid->spec, field);
            for (uint32_t word = 0; word < type_words(field->type); word++)
                formats[field->offset + word] = (Format){field->type.scalar, (float)unit, unit};
        }
        buffer_resize_small(buffer, layout->words * sizeof(Format));
        buffer_write(buffer, 0, buffer->size, formats);
    }
}

static void give_scales(const World *world, const GridSpec *spec, Program *program) {
    float scales[LAYOUT_MAX_FIELDS];
    for (uint32_t i = 0; i < spec->layout.count; i++)
        scales[i] = (float)(1 / unit_of(world, spec, &spec->layout.fields[i]));
    glProgramUniform1fv(program->name,
                        glGetUniformLocation(program->name, GRID_NAMES("scales")[spec->index]),
                        (GLsizei)spec->layout.count, scales);
}

// Old notes must not be taken for new ones when the count comes round again.
static void restart_landings(Adds *adds) {
    Word *zeros = memory_new(adds->note_count * sizeof(Word));
    buffer_write(&adds->sums, 0, adds->note_count * sizeof(Word), zeros);
    free(zeros);
    adds->landing = adds->checked = adds->sent = 0;
}

void adds_give(World *world, const Pass *pass, Program *program) {
    Adds *adds = &world->adds;
    if (adds->landing == UINT32_MAX) restart_landings(adds);
    program_buffer(program, "motes_Sums", &adds->sums);
    program_uint(program, "motes_landing", ++adds->landing);
    array_each (grid, &world->grids) {
        uint32_t index = grid->spec->index;
        if (!(pass->uses & grid_adds(grid->spec))) continue;
        program_uint(program, GRID_NAMES("first_sum")[index], adds->grids[index].first_sum);
        program_uint(program, GRID_NAMES("first_note")[index], adds->grids[index].first_note);
        if (has_uniform_unit(grid->spec)) give_scales(world, grid->spec, program);
    }
}

void adds_land(World *world, const Pass *pass) {
    const Adds *adds = &world->adds;
    write_formats(world);
    array_each (grid, &world->grids) {
        const GridSpec *spec = grid->spec;
        if (!(pass->uses & grid_adds(spec))) continue;
        uint32_t plane = store_plane(grid->cells, 0);
        Program *program =
            grid_kernel(world, spec->axes ? "land" : "total", grid_has_doubles(spec));
        program_buffer(program, "motes_Sums", &adds->sums);
        program_buffer(program, "Cells", &grid->cells->parts.items[0]);
        program_buffer(program, "Formats", &adds->grids[spec->index].formats);
        program_buffer(program, "Record", &world->monitor.record);
        program_uint(program, "motes_landing", adds->landing);
        program_uint(program, "words", spec->layout.words);
        program_uint(program, "plane", plane);
        program_uint(program, "first_sum", adds->grids[spec->index].first_sum);
        program_uint(program, "first_note", adds->grids[spec->index].first_note);
        program_uint(program, "step", (uint32_t)world->clock->step);
        program_uint(program, "fault_code", ADDS_FAULT | spec->index << FAULT_GRID_SHIFT);
        program_dispatch(program,
                         (uint64_t)spec->layout.words * DIVIDE_UP(plane / 4, GROUP) * GROUP);
    }
}

// Whether any word of the field, or of the array or matrix that it is part of, has had the note
// since the last look.
static bool is_noted(const Adds *adds, const GridSpec *spec, const Field *field,
                     const uint32_t *notes, uint32_t note) {
    const Layout *layout = &spec->layout;
    notes += adds->grids[spec->index].first_note;
    for (const Field *part = layout->fields; part < layout->fields + layout->count; part++) {
        if (!grid_field_is(part, field->name)) continue;
        for (uint32_t word = part->offset; word < part->offset + type_words(part->type); word++)
            if (notes[word * NOTES + note] - adds->checked - 1 < adds->sent - adds->checked)
                return true;
    }
    return false;
}

static void warn_of_small_amounts(World *world, const GridSpec *spec, const Field *field) {
    int length = (int)strcspn(field->name, "[");
    char *name = string_format("%s.%.*s", spec->name->text, length, field->name);
    if (!strings_have(&world->adds.warned, name)) {
        Error warning = {0};
        source_fail(&world->behaviour->shader->source, spec->pragma, &warning,
                    "every amount added to %s is under 1,000 times its unit of %g, so rounding "
                    "loses much of it; give a smaller unit with unit.%.*s=U",
                    name, unit_of(world, spec, field), length, field->name);
        messages_warning(world->messages, &warning);
        strings_add(&world->adds.warned, name);
    }
    free(name);
}

static void receive_notes(World *world) {
    Adds *adds = &world->adds;
    const uint32_t *notes = readback_wait(&adds->notes);
    array_each (grid, &world->grids) {
        const Layout *layout = &grid->spec->layout;
        for (const Field *field = layout->fields; field < layout->fields + layout->count; field++)
            if (is_noted(adds, grid->spec, field, notes, NOTE_SMALL) &&
                !is_noted(adds, grid->spec, field, notes, NOTE_ADDED))
                warn_of_small_amounts(world, grid->spec, field);
    }
    readback_end(&adds->notes);
    adds->checked = adds->sent;
}

void adds_check(World *world, bool wait) {
    Adds *adds = &world->adds;
    if (adds->checked == adds->landing) return;
    if (!wait && !clock_is_due(&adds->next_check, CHECK_SECONDS)) return;
    if (adds->notes.fence && !wait) {
        if (readback_ready(&adds->notes)) receive_notes(world);
        return;
    }
    readback_start(&adds->notes, &adds->sums, adds->note_count * sizeof(Word));
    adds->sent = adds->landing;
    if (wait) receive_notes(world);
}

bool adds_explain(const Shader *shader, uint32_t site, Error *error) {
    const GridSpec *spec = &shader->outline.grids.items[(site & ~ADDS_FAULT) >> FAULT_GRID_SHIFT];
    const Field *field = spec->layout.fields + spec->layout.count - 1;
    while (field->offset > site % AMOUNT_FAULT) field--;
    int length = (int)strcspn(field->name, "[");
    return source_fail(&shader->source, spec->pragma, error,
                       site & AMOUNT_FAULT
                           ? "an amount added to %s.%s is not finite, or is beyond 2^63 times its "
                             "unit; unit.%.*s=U gives it a larger unit"
                           : "the total added to a cell's %s.%s is beyond 2^63 times its unit; "
                             "unit.%.*s=U gives it a larger unit",
                       spec->name->text, field->name, length, field->name);
}
