#include "behaviour/grid_code.h"

#include "behaviour/words.h"

#include <math.h>
#include <string.h>

// The shared memory for a program's tiles, with a quarter as much again for its sums. Every GPU has
// 32 KiB, and less lets more work groups run at once.
enum { TILE_BYTES = 20 << 10 };

bool grid_code_uses_texture(const Outline *outline, const GridSpec *grid, unsigned uses) {
    int earlier = __builtin_popcount(uses & USES_READ_GRIDS & (grid_reads(grid) - 1));
    return earlier + outline->has_jumps + (outline->births.pragma != NULL) >= GRID_MOST_BLOCKS;
}

// A software renderer gains nothing from shared memory, nor much from the order of particles.
static bool has_short_cuts(const Shader *shader) {
    return shader->gpu->fast && !shader->gpu->software && !shader->outline.own_main;
}

const GridSpec *grid_code_leading_grid(const Shader *shader) {
    const Outline *outline = &shader->outline;
    // With births, the order of ids keeps the living together, and so passes short.
    if (!has_short_cuts(shader) || outline->neighbours || outline->births.pragma) return NULL;
    unsigned uses = 0;
    array_each (pass, &outline->passes) uses |= pass->grid ? 0 : pass->uses;
    const GridSpec *read = NULL;
    array_each (grid, &outline->grids) {
        if (grid->axes > 1 && uses & grid_adds(grid)) return grid;
        if (grid->axes > 1 && uses & grid_reads(grid) && !read) read = grid;
    }
    return read;
}

static void write_size(const GridSpec *grid, Listing *listing, Origin origin) {
    const Quantity *size = grid->size;
    if (size[0].uniform || size[1].uniform || size[2].uniform) {
        listing_line(listing, origin, "uniform ivec3 motes_grid%u_size;", grid->index);
        listing_line(listing, origin, "ivec3 %s_size = motes_grid%u_size;", grid->name->text,
                     grid->index);
    } else {
        listing_line(listing, origin, "const ivec3 %s_size = ivec3(%.0f, %.0f, %.0f);",
                     grid->name->text, size[0].number, size[1].number, size[2].number);
    }
}

static void write_fields(const GridSpec *grid, Listing *listing, Origin origin) {
    const Layout *layout = &grid->layout;
    listing_line(listing, origin, "uniform float motes_grid%u_scales[%u];", grid->index,
                 layout->count);
    listing_line(listing, origin, "#define MOTES_CELL_WORDS %uu", layout->words);
    listing_line(listing, origin, "#define MOTES_EACH_CELL_WORD(MOTES_X)");
    words_of_layout(layout, &listing->text);
    listing_line(listing, origin, "#define MOTES_EACH_AMOUNT(MOTES_X)");
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++) {
        Quantity unit = grid_field_rule(grid, field).unit;
        Text words = {0};
        words_of_field(field, &words);
        // Each gains the scale as one more argument.
        for (char *rest = words.data, *word; (word = strsep(&rest, ")")) && *word;) {
            text_format(&listing->text, "%s, ", word);
            if (unit.uniform)
                text_format(&listing->text, "motes_grid%u_scales[%td]", grid->index,
                            field - layout->fields);
            else if (field->type.scalar == SCALAR_DOUBLE)
                listing_spell_double(&listing->text, 1 / unit.number);
            else
                text_format(&listing->text, "%.17e", 1 / unit.number);
            text_add(&listing->text, ")");
        }
        text_free(&words);
    }
}

// The largest tile that is worth having and fits, if there is one.
static void write_tile(const GridSpec *grid, size_t bytes, Listing *listing, Origin origin) {
    static const uint32_t most[] = {32, 1024, 512, 512}, least[] = {1, 16, 64, 128};
    uint32_t shape[3] = {1, 1, 1}, slots = 1;
    size_t slot_bytes = (2 * grid->layout.words + 1) * sizeof(Word);
    for (uint32_t turn = 0; 2 * slots <= most[grid->axes] && 2 * slots * slot_bytes <= bytes;
         turn++) {
        uint32_t axis = turn % MAX(grid->axes, 1);
        if (grid->axes == 1 && !grid->size[0].uniform && slots >= fmax(grid->size[0].number, 16))
            break;
        shape[axis] *= 2;
        slots *= 2;
    }
    if (slots < least[grid->axes] || slots * slot_bytes > bytes) return;
    listing_line(listing, origin, "#define MOTES_TILE ivec3(%u, %u, %u)", shape[0], shape[1],
                 shape[2]);
    listing_line(listing, origin, "#define MOTES_TILE_SLOTS %uu", slots);
}

static void write_grid(const Shader *shader, const GridSpec *grid, const Pass *pass, unsigned uses,
                       Listing *listing) {
    static const char *const macros[] = {
        "CELL",       "NAMED",          "OWN",         "AXES",        "WRAPS",
        "CELL_WORDS", "EACH_CELL_WORD", "EACH_AMOUNT", "READS_BLOCK", "READS_TEXTURE",
        "ADDS",       "TILE",           "TILE_SLOTS",  "VISITED"};
    const char *name = grid->name->text, *type = grid->type->name->text;
    Origin origin = origin_of(&shader->source, grid->pragma);
    words_declare_struct(&shader->outline, grid->declaration, listing);
    write_size(grid, listing, origin);
    write_fields(grid, listing, origin);
    listing_line(listing, origin, "#define MOTES_CELL %s", type);
    listing_line(listing, origin, "#define MOTES_NAMED(MOTES_X) %s##MOTES_X", name);
    listing_line(listing, origin, "#define MOTES_OWN(MOTES_X) motes_grid%u_##MOTES_X", grid->index);
    listing_line(listing, origin, "#define MOTES_AXES %u", grid->axes);
    listing_line(listing, origin, "#define MOTES_WRAPS %s", grid->wrap ? "true" : "false");
    if (uses & grid_reads(grid) && grid_code_uses_texture(&shader->outline, grid, uses))
        listing_line(listing, origin, "#define MOTES_READS_TEXTURE %u",
                     GRID_FIRST_TEXTURE + grid->index);
    else if (uses & grid_reads(grid))
        listing_line(listing, origin, "#define MOTES_READS_BLOCK");
    if (uses & grid_adds(grid)) listing_line(listing, origin, "#define MOTES_ADDS");
    if (uses & grid_adds(grid) && has_short_cuts(shader)) {
        // A sum needs little, so the grids with a size share most of the room.
        size_t alike = 1;
        array_each (added, &shader->outline.grids)
            if (added != grid && uses & grid_adds(added) && !added->axes == !grid->axes) alike++;
        write_tile(grid, (grid->axes ? TILE_BYTES : TILE_BYTES / 4) / alike, listing, origin);
    }
    if (pass && pass->grid == grid) listing_line(listing, origin, "#define MOTES_VISITED");
    listing_source(listing, &shader->prelude->parts[PART_GRID], NULL);
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        listing_line(listing, origin, "#undef MOTES_%s", macros[i]);
    if (!grid->axes) listing_line(listing, origin, "%s %s = %s_cell(ivec3(0));", type, name, name);
}

void grid_code_write(const Shader *shader, const Pass *pass, unsigned uses, Listing *listing) {
    const Outline *outline = &shader->outline;
    if (!outline->grids.count) return;
    Origin origin = origin_of(&shader->source, outline->grids.items[0].pragma);
    if (uses & USES_ADD_GRIDS) {
        listing_line(listing, origin, "#define MOTES_ADDING(MOTES_X)");
        array_each (grid, &outline->grids)
            if (uses & grid_adds(grid))
                text_format(&listing->text, " motes_grid%u_##MOTES_X();", grid->index);
    }
    if (outline_adds_to(outline, NULL)) listing_line(listing, origin, "#define MOTES_ADDS_FAULT");
    if (pass && pass->grid)
        listing_line(listing, origin, "#define MOTES_PASS_CELL %s", pass->grid->type->name->text);
    listing_source(listing, &shader->prelude->parts[PART_GRIDS], NULL);
    array_each (grid, &outline->grids) write_grid(shader, grid, pass, uses, listing);
}
