#include "parts/grids/code.h"

#include "behaviour/words.h"
#include "glsl/changes.h"
#include "parts/grids/add_methods.h"
#include "parts/grids/adds.h"
#include "parts/grids/light_passes.h"

#include <math.h>

// The shared memory for a program's tiles, with a quarter as much again for its sums. Every GPU has
// 32 KiB, and less lets more work groups run at once.
enum { TILE_BYTES = 20 << 10 };

bool grid_code_uses_texture(const Outline *outline, const TableSpec *grid, Uses uses) {
    uint32_t blocks = 0;
    array_each (active, &outline->features) blocks += active->feature->storage_blocks;
    array_each (earlier, &outline->tables)
        if (earlier < grid && grid_is_read(earlier, uses)) blocks++;
    return blocks >= GRID_MOST_BLOCKS;
}

// A software renderer gains nothing from shared memory, nor much from the order of particles.
static bool has_short_cuts(const Shader *shader) {
    return shader->gpu->fast && !shader->gpu->software && !shader->outline.own_main;
}

const TableSpec *grid_code_leading_grid(const Shader *shader) {
    const Outline *outline = &shader->outline;
    // With births, the order of ids keeps the living together, and so passes short.
    if (!has_short_cuts(shader) || outline->neighbours || outline->has_lives) return NULL;
    Uses uses = {0};
    array_each (pass, &outline->passes)
        if (!pass->table) uses_add_all(&uses, pass->uses);
    const TableSpec *read = NULL;
    array_each (grid, &outline->tables) {
        if (grid->axes > 1 && grid_is_added_to(grid, uses)) return grid;
        if (grid->axes > 1 && grid_is_read(grid, uses) && !read) read = grid;
    }
    return read;
}

uint32_t grid_code_cells_each(const Shader *shader, const Pass *pass) {
    const Outline *outline = &shader->outline;
    const GridsSpec *spec = outline_spec(outline, &grids_feature);
    if (!has_short_cuts(shader) || pass == &pass->table->spawn) return 1;
    return spec->is_light[pass - outline->passes.items] ? LIGHT_PASS_CELLS : 1;
}

static void write_size(const TableSpec *grid, Listing *listing, Origin origin) {
    const Quantity *size = grid->size;
    if (grid_constant_cells(grid) == 0) {
        listing_line(listing, origin, "uniform ivec3 motes_grid%u_size;", grid->index);
        listing_line(listing, origin, "ivec3 %s_size = motes_grid%u_size;", grid->name->text,
                     grid->index);
    } else {
        listing_line(listing, origin, "const ivec3 %s_size = ivec3(%.0f, %.0f, %.0f);",
                     grid->name->text, size[0].number, size[1].number, size[2].number);
    }
}

// The last argument of MOTES_EACH_AMOUNT's X. For a scaled word it is the word's number.
static void write_scale(const TableSpec *grid, const Field *field, uint32_t word, Text *out) {
    Quantity unit = grid_field_rule(grid, field).unit;
    if (grid_add_method(grid, field) != ADD_FIXED)
        text_format(out, "MOTES_FIRST_WORD + %uu", word);
    else if (unit.uniform)
        text_format(out, "motes_grid%u_scales[%td]", grid->index, field - grid->layout.fields);
    else if (field->type.scalar == SCALAR_DOUBLE)
        listing_spell_double(out, 1 / unit.number);
    else
        text_format(out, "%.17e", 1 / unit.number);
}

static bool may_have_bins(const TableSpec *grid) {
    return grid_has_method(grid, ADD_SCALED) && grid_constant_cells(grid) <= GRID_MOST_EXACT_CELLS;
}

static void write_siblings(const TableSpec *grid, Listing *listing, Origin origin) {
    const Layout *layout = &grid->layout;
    listing_line(listing, origin, "#define MOTES_EACH_SIBLING(MOTES_X)");
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++) {
        if (grid_add_method(grid, field) != ADD_SCALED) continue;
        for (uint32_t a = 0; a < field->type.width; a++)
            for (uint32_t b = 0; b < field->type.width; b++)
                if (a != b)
                    text_format(&listing->text, " MOTES_X(%uu, %uu)", field_word(field, a),
                                field_word(field, b));
    }
}

static void write_amounts(const Outline *outline, const TableSpec *grid, Listing *listing,
                          Origin origin) {
    static const char *const methods[] = {
        [ADD_WHOLE] = "whole",   [ADD_FLAG] = "flag", [ADD_FIXED] = "fixed",
        [ADD_SCALED] = "scaled", [ADD_MIN] = "min",   [ADD_MAX] = "max"};
    const Layout *layout = &grid->layout;
    listing_line(listing, origin, "uniform float motes_grid%u_scales[%u];", grid->index,
                 layout->count);
    listing_line(listing, origin, "#define MOTES_ADDS");
    listing_line(listing, origin, "#define MOTES_FIRST_WORD %uu",
                 grid_first_added_word(outline, grid));
    if (may_have_bins(grid)) listing_line(listing, origin, "#define MOTES_HAS_BINS");

    Text scaled = {0}, wide = {0};
    text_add(&wide, "#define MOTES_EACH_WIDE(MOTES_X)");
    text_add(&scaled, "#define MOTES_EACH_SCALED(MOTES_X)");
    listing_line(listing, origin, "#define MOTES_EACH_AMOUNT(MOTES_X)");
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++) {
        AddMethod method = grid_add_method(grid, field);
        for (uint32_t c = 0; c < field->type.width; c++) {
            uint32_t word = field_word(field, c);
            FlatName member = words_member(field, c);
            text_format(&listing->text, " MOTES_X(%uu, %s, %s, %s, ", word, member.text,
                        scalar_name(field->type.scalar), methods[method]);
            write_scale(grid, field, word, &listing->text);
            text_add(&listing->text, ")");
            if (method == ADD_SCALED || method == ADD_FIXED)
                text_format(&wide, " MOTES_X(%uu)", word);
            if (method == ADD_SCALED) text_format(&scaled, " MOTES_X(%uu, %s)", word, member.text);
        }
    }
    listing_line(listing, origin, "%s", scaled.data);
    listing_line(listing, origin, "%s", wide.data);
    text_free(&scaled);
    text_free(&wide);
    write_siblings(grid, listing, origin);
}

// The largest tile that is worth having and fits, if there is one.
static void write_tile(const TableSpec *grid, size_t bytes, Listing *listing, Origin origin) {
    static const uint32_t most[] = {32, 1024, 512, 512}, least[] = {1, 16, 64, 128};
    uint32_t shape[3] = {1, 1, 1}, slots = 1;
    double cells = grid_constant_cells(grid);
    size_t slot_bytes = (2 * grid->layout.words + 1) * sizeof(Word);
    for (uint32_t turn = 0; 2 * slots <= most[grid->axes] && 2 * slots * slot_bytes <= bytes;
         turn++) {
        uint32_t axis = turn % MAX(grid->axes, 1);
        if (grid->axes == 1 && cells > 0 && slots >= fmax(cells, 16)) break;
        shape[axis] *= 2;
        slots *= 2;
    }
    if (slots < least[grid->axes] || slots * slot_bytes > bytes) return;
    listing_line(listing, origin, "#define MOTES_TILE ivec3(%u, %u, %u)", shape[0], shape[1],
                 shape[2]);
    listing_line(listing, origin, "#define MOTES_TILE_SLOTS %uu", slots);
}

static void write_grid(Wrapper *wrapper, const TableSpec *grid) {
    const Shader *shader = wrapper->shader;
    Listing *listing = wrapper->listing;
    Uses uses = wrapper->uses;
    static const char *const macros[] = {
        "CELL",         "NAMED",          "OWN",         "AXES",        "WRAPS",
        "CELL_WORDS",   "EACH_CELL_WORD", "EACH_AMOUNT", "READS_BLOCK", "READS_TEXTURE",
        "ADDS",         "TILE",           "TILE_SLOTS",  "VISITED",     "EACH_SCALED",
        "EACH_SIBLING", "FIRST_WORD",     "HAS_BINS",    "EACH_WIDE"};
    const char *name = grid->name->text, *type = grid->type->name->text;
    Origin origin = origin_of(&shader->source, grid->pragma);
    words_declare_struct(&shader->outline, grid->declaration, listing);
    write_size(grid, listing, origin);
    listing_line(listing, origin, "#define MOTES_CELL_WORDS %uu", grid->layout.words);
    listing_line(listing, origin, "#define MOTES_EACH_CELL_WORD(MOTES_X)");
    words_of_layout(&grid->layout, &listing->text);
    listing_line(listing, origin, "#define MOTES_CELL %s", type);
    listing_line(listing, origin, "#define MOTES_NAMED(MOTES_X) %s##MOTES_X", name);
    listing_line(listing, origin, "#define MOTES_OWN(MOTES_X) motes_grid%u_##MOTES_X", grid->index);
    listing_line(listing, origin, "#define MOTES_AXES %u", grid->axes);
    listing_line(listing, origin, "#define MOTES_WRAPS %s", grid->wrap ? "true" : "false");
    if (grid_is_read(grid, uses) && grid_code_uses_texture(&shader->outline, grid, uses))
        listing_line(listing, origin, "#define MOTES_READS_TEXTURE");
    else if (grid_is_read(grid, uses))
        listing_line(listing, origin, "#define MOTES_READS_BLOCK");
    if (grid_is_added_to(grid, uses)) write_amounts(&shader->outline, grid, listing, origin);
    if (grid_is_added_to(grid, uses) && has_short_cuts(shader)) {
        // A sum needs little, so the grids with a size share most of the room.
        size_t alike = 1;
        array_each (added, &shader->outline.tables)
            if (added != grid && grid_is_added_to(added, uses) && !added->axes == !grid->axes)
                alike++;
        write_tile(grid, (grid->axes ? TILE_BYTES : TILE_BYTES / 4) / alike, listing, origin);
    }
    if (wrapper->type->steps && wrapper->pass->table == grid)
        listing_line(listing, origin, "#define MOTES_VISITED");
    wrapper_include(wrapper, "grids/grid.glsl");
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        listing_line(listing, origin, "#undef MOTES_%s", macros[i]);
    if (!grid->axes) listing_line(listing, origin, "%s %s = %s_cell(ivec3(0));", type, name, name);
}

uint32_t grid_code_kept_words(const Outline *outline, const Pass *pass, Text *calls) {
    // Any other pass reads from a copy, and so leaves what it read as it was.
    bool writes_in_place =
        !pass->table && !outline->own_main && !uses_have(pass->uses, USE_NEIGHBOURS);
    if (!writes_in_place || !pass_may_retry(outline, pass)) return 0;
    Change changes[LAYOUT_MAX_FIELDS];
    changes_of_pass(outline, pass, changes);
    uint32_t words = 0;
    for (uint32_t i = 0; i < outline->layout.count; i++) {
        const Field *field = &outline->layout.fields[i];
        for (uint32_t c = 0; c < field->type.width; c++) {
            if (!(changes[i].components >> c & 1)) continue;
            if (calls) words_of_component(field, c, words, calls);
            words += scalar_words(field->type.scalar);
        }
    }
    return words;
}

void grid_code_define(Wrapper *wrapper) {
    const Outline *outline = wrapper->outline;
    if (grid_code_leading_grid(wrapper->shader)) wrapper_line(wrapper, "#define MOTES_REORDERED");
    if (!grids_are_added_to(outline, wrapper->uses)) return;
    wrapper_line(wrapper, "#define MOTES_STEP_MAIN motes_step_row");
    if (!grid_code_kept_words(outline, wrapper->pass, NULL)) return;
    wrapper_line(wrapper, "#define MOTES_EACH_KEPT_WORD(MOTES_X)");
    grid_code_kept_words(outline, wrapper->pass, &wrapper->listing->text);
    wrapper_line(wrapper, "#define MOTES_AFTER_READ motes_keep_or_restore");
    wrapper_line(wrapper, "void motes_keep_or_restore(uint motes_slot, inout Particle motes_p);");
}

static void write_adding(Wrapper *wrapper) {
    static const Define defines[] = {ADDS_DEFINES, {0}};
    listing_defines(wrapper->listing, wrapper->origin, defines);
    wrapper_line(wrapper, "#define MOTES_ADDING(MOTES_X)");
    bool has_bins = false;
    array_each (grid, &wrapper->outline->tables) {
        if (!grid_is_added_to(grid, wrapper->uses)) continue;
        text_format(&wrapper->listing->text, " motes_grid%u_##MOTES_X();", grid->index);
        if (may_have_bins(grid)) has_bins = true;
    }
    if (has_bins) wrapper_line(wrapper, "#define MOTES_BINS");
    wrapper_line(wrapper, "#define MOTES_ADDED_WORDS %uu",
                 grid_first_added_word(wrapper->outline, NULL));
}

static void write_restoring(Wrapper *wrapper) {
    wrapper_line(wrapper, "void motes_restore_globals() { sim = MOTES_SIM;");
    array_each (grid, &wrapper->outline->tables) {
        const char *name = grid->name->text;
        if (grid_constant_cells(grid) == 0)
            wrapper_line(wrapper, "%s_size = motes_grid%u_size;", name, grid->index);
        if (!grid->axes) wrapper_line(wrapper, "%s = %s_cell(ivec3(0));", name, name);
    }
    wrapper_line(wrapper, "}");
}

void grid_code_write(Wrapper *wrapper) {
    bool adds = grids_are_added_to(wrapper->outline, wrapper->uses);
    if (adds) write_adding(wrapper);
    bool visits = wrapper->type->steps && wrapper->pass->table;
    bool is_light = visits && grid_code_cells_each(wrapper->shader, wrapper->pass) > 1;
    if (is_light) wrapper_line(wrapper, "#define MOTES_LIGHT_PASS");
    wrapper_include(wrapper, "grids/grids.glsl");
    array_each (grid, &wrapper->outline->tables) write_grid(wrapper, grid);
    if (is_light) write_restoring(wrapper);
    if (adds || visits) wrapper_include(wrapper, "grids/pass.glsl");
}

static void name_shaded_grid(Wrapper *wrapper) {
    wrapper_line(wrapper, "#define MOTES_SHADED(MOTES_X) %s##MOTES_X",
                 wrapper->pass->table->name->text);
}

const ProgramType grid_shade_program = {.write = name_shaded_grid,
                                        .after = "grids/shade_cells.glsl"};
