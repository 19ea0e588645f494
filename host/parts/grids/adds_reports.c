// Tells the user what the notes of adds have recorded: warnings, and the meaning of a fault.
#include "parts/grids/adds.h"

#include "lib/clock.h"
#include "parts/grids/add_methods.h"
#include "step/world.h"

#include <string.h>

static const double CHECK_SECONDS = 0.25;

// Whether any word of the field, or of the array or matrix that it is part of, has had the note
// since the last look.
static bool is_noted(const Adds *adds, const TableSpec *spec, const Field *field,
                     const uint32_t *notes, uint32_t note) {
    const Layout *layout = &spec->layout;
    notes += (size_t)ADDS_NOTES * (adds->grids[spec->index].first_word + 1);
    for (const Field *part = layout->fields; part < layout->fields + layout->count; part++) {
        if (!grid_field_is(part, field->name)) continue;
        for (uint32_t word = part->offset; word < part->offset + type_words(part->type); word++) {
            uint32_t landing = notes[word * ADDS_NOTES + note];
            if (landing > adds->checked && landing <= adds->sent) return true;
        }
    }
    return false;
}

// The comment that ends the token's line, or null.
static const char *comment_after(const Token *token) {
    while (!token->comment && token[1].kind != TOKEN_END && token[1].line == token->line) token++;
    return token->comment;
}

static void warn_of_field(World *world, const TableSpec *spec, const Field *field,
                          const uint32_t *notes) {
    Adds *adds = adds_of(world);
    bool added = is_noted(adds, spec, field, notes, ADDS_NOTE_ADDED);
    bool asked = added && grid_field_rule(spec, field).warns;
    bool too_small = !added && grid_add_method(spec, field) == ADD_FIXED &&
                     is_noted(adds, spec, field, notes, ADDS_NOTE_SMALL);
    if (!asked && !too_small) return;

    int length = (int)strcspn(field->name, "[");
    char *name = string_format("%s.%.*s", spec->name->text, length, field->name);
    if (!strings_have(&world->warned, name)) {
        const Source *source = &world->behaviour->shader->source;
        const Token *declaration = grid_field_token(spec, field);
        const char *comment = comment_after(declaration);
        Error warning = {0};
        if (asked)
            source_fail(source, declaration, &warning, "%s: %s", name,
                        comment ? comment + strspn(comment, " \t") : "it has been added to");
        else
            source_fail(
                source, spec->pragma, &warning,
                "every amount added to %s is under 1,000 times its unit of %g, so rounding "
                "loses much of it; leave the unit out, or give a smaller one with unit.%.*s=U",
                name, adds_unit(world, spec, field), length, field->name);
        messages_warning(world->messages, &warning);
        strings_add(&world->warned, name);
    }
    free(name);
}

static void receive_notes(World *world) {
    Adds *adds = adds_of(world);
    const uint32_t *notes = readback_wait(&adds->notes);
    array_each (grid, grids_of(world)) {
        const Layout *layout = &grid->spec->layout;
        if (!outline_adds_to(world_outline(world), grid->spec)) continue;
        for (uint32_t i = 0; i < layout->count; i++)
            warn_of_field(world, grid->spec, &layout->fields[i], notes);
    }
    readback_end(&adds->notes);
    adds->checked = adds->sent;
}

static bool can_warn(const World *world) {
    array_each (grid, grids_of(world)) {
        if (grid_has_method(grid->spec, ADD_FIXED)) return true;
        array_each (rule, &grid_details(grid->spec)->rules)
            if (rule->warns) return true;
    }
    return false;
}

void adds_check(World *world, bool wait) {
    Adds *adds = adds_of(world);
    if (adds->checked == adds->landing || !can_warn(world)) return;
    if (!wait && !clock_is_due(&adds->next_check, CHECK_SECONDS)) return;
    if (adds->notes.fence && !wait) {
        if (readback_ready(&adds->notes)) receive_notes(world);
        return;
    }
    readback_start(&adds->notes, &adds->sums, (adds->words + 1) * sizeof(Word) * ADDS_NOTES);
    adds->sent = adds->landing;
    if (wait) receive_notes(world);
}

bool adds_explain(const Outline *outline, uint32_t code, Error *error) {
    const TableSpec *spec = &outline->tables.items[code / ADDS_FAULTS_OF_GRID];
    const Field *field = spec->layout.fields + spec->layout.count - 1;
    while (field->offset > code % ADDS_FAULT_OF_AMOUNT) field--;
    const Source *source = outline->source;
    const char *grid = spec->name->text;
    bool of_amount = code & ADDS_FAULT_OF_AMOUNT;
    if (grid_add_method(spec, field) == ADD_FIXED)
        return source_fail(
            source, spec->pragma, error,
            "%s %s.%s is %sbeyond 2^63 times its unit; leave the unit out, or give a "
            "larger one with unit.%.*s=U",
            of_amount ? "an amount added to" : "the total added to a cell's", grid, field->name,
            of_amount ? "not finite, or is " : "", (int)strcspn(field->name, "["), field->name);
    if (of_amount)
        return source_fail(source, spec->pragma, error, "an amount added to %s.%s is not finite",
                           grid, field->name);
    return source_fail(source, spec->pragma, error,
                       "the total added to a cell's %s.%s is too large for a %s", grid, field->name,
                       scalar_name(field->type.scalar));
}
