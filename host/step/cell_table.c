#include "step/cell_table.h"

#include <float.h>
#include <math.h>

// Empty cells cost time too, so the table grows with the count. It has room besides for the hash
// to keep tiles apart, and for the sort's own cells and rounding.
enum { CELLS_PER_PARTICLE = 4, FEWEST_CELLS = 65536, SORT_CELLS = 16384 };
// With more cells along a tile, rounding would matter. With fewer, a sphere could meet one twice.
enum { MOST_CELLS_ON_AXIS = 4096, FEWEST_CELLS_ON_AXIS = 3 };
// A walk that crosses the end of a row takes twice the turns, so tiles are long in x.
enum { SHORTEST_ROW = 32, ROW_TO_SIDE = 8, LONGEST_SIDE = 32 };
// Along x, cells are cut into as many as this, so that a walk can trim its rows to the sphere.
enum { MOST_SLICES = 4 };
// Lengths between these have inverses that are ordinary floats.
static const double SHORTEST = 1e-35, LONGEST = 4e37;

// All the counts must fit in a storage block with room to spare, and in one line of work groups.
static double largest_table(const Gpu *gpu) {
    return (double)gpu->block_limit / 8 - SORT_CELLS;
}

// For a box, or for hashed tiles. Tiles round a box are mostly empty, and have half as many again.
static double affordable_cells(const Gpu *gpu, uint32_t count) {
    return fmin((double)CELLS_PER_PARTICLE * count + FEWEST_CELLS, largest_table(gpu));
}

uint32_t cell_table_most_cells(const Gpu *gpu, uint32_t count) {
    return (uint32_t)fmin(1.5 * affordable_cells(gpu, count), largest_table(gpu));
}

static double tile_cells(const CellTable *table) {
    return (double)table->cells[0] * table->cells[1] * table->cells[2];
}

uint32_t cell_table_outer_cells(const CellTable *table) {
    return table->tile_starts ? table->tile_starts + (uint32_t)tile_cells(table) : 0;
}

uint32_t cell_table_length(const CellTable *table) {
    return cell_table_outer_cells(table) + (uint32_t)tile_cells(table);
}

// Cuts space into tiles of up to `most[axis]` cells. Returns whether one tile holds the whole box.
static bool cut_tiles(CellTable *table, const double most[3]) {
    const SearchSpace *space = &table->space;
    double cell = table->reach;
    bool holds_box = true;
    for (int c = 0; c < 3; c++) {
        double size = most[c] * cell;
        table->tile_mask[c] = UINT32_MAX;
        if (space->wraps) {
            int halvings = 0;
            while (ldexp(table->box_size[c], -halvings) > most[c] * cell) halvings++;
            size = ldexp(table->box_size[c], -halvings);
            if (halvings < 32) table->tile_mask[c] = (1U << halvings) - 1;
            if (halvings) holds_box = false;
        }
        double cells = space->wraps ? floor(size / cell) : most[c];
        bool is_ignored = cells < FEWEST_CELLS_ON_AXIS || size > LONGEST;
        table->tile_size[c] = is_ignored ? 0 : (float)size;
        table->cells[c] = is_ignored ? 1 : (uint32_t)cells;
        if (is_ignored) table->tile_mask[c] = 0;
    }
    return holds_box;
}

// Rounding grows with the number of cells along a tile.
static double reach_for(double radius, double cells_on_axis) {
    return fmax(radius, SHORTEST) * (1.001 + 4e-6 * cells_on_axis);
}

// Makes the box one tile, and returns whether that has few enough cells.
static bool fit_box(CellTable *table, double most_cells) {
    const SearchSpace *space = &table->space;
    double widest = fmaxf(table->box_size[0], fmaxf(table->box_size[1], table->box_size[2]));
    double across = widest / fmax(space->radius, SHORTEST), cells[3];
    if (widest == 0 || across > MOST_CELLS_ON_AXIS) return false;
    table->reach = reach_for(space->radius, fmax(across, SHORTEST_ROW));
    for (int c = 0; c < 3; c++)
        cells[c] = fmax(ceil(table->box_size[c] / table->reach), FEWEST_CELLS_ON_AXIS);
    // With a cell to spare at each end, no walk within the box crosses the end of a row.
    cells[0] = fmax(cells[0] + 2, SHORTEST_ROW);
    return cut_tiles(table, cells) && tile_cells(table) <= most_cells;
}

// Tiles that are small beside the table, so that chance evens out their overlaps.
static void cut_small_tiles(CellTable *table, double most_cells) {
    double side = floor(cbrt(most_cells / (8 * ROW_TO_SIDE * MOST_SLICES)));
    side = CLAMP(side, 2 * FEWEST_CELLS_ON_AXIS + 1, LONGEST_SIDE);
    table->reach = reach_for(table->space.radius, ROW_TO_SIDE * side);
    cut_tiles(table, (double[]){ROW_TO_SIDE * side, side, side});
}

// Whether two cells that are `apart` in the table could both be in one walk, were they in one tile.
static bool is_within_walk(const CellTable *table, double apart) {
    double row = table->cells[0], rank = row * table->cells[1];
    apart -= rank * CLAMP(round(apart / rank), -2, 2);
    apart -= row * CLAMP(round(apart / row), -2, 2);
    return fabs(apart) <= 2 * MOST_SLICES + 3;
}

// Whether a walk that reaches into several tiles could meet one part of the table twice.
static bool walks_overlap(const CellTable *table) {
    // On each axis, the other tile is the same, the next either way, or the next round the wrap.
    for (int ways = 0; ways < 5 * 5 * 5; ways++) {
        uint32_t hash = 0;
        double stride = 1, straight = 0;
        bool is_same_tile = true;
        for (int c = 0, rest = ways; c < 3; c++, rest /= 5) {
            int step = (int[]){0, 1, -1, 1, -1}[rest % 5];
            uint32_t mask = table->tile_mask[c], tiles = rest % 5 < 3 && mask ? 1 : -mask;
            hash += (uint32_t)step * tiles * table->tile_hash[c];
            stride *= table->cells[c];
            straight += step * stride; // Where the other tile would be if this one went on.
            if (step && mask) is_same_tile = false;
        }
        if (is_same_tile) continue;
        double apart = ldexp(hash, -32) * table->tile_starts - straight;
        if (is_within_walk(table, apart) || is_within_walk(table, apart - table->tile_starts))
            return true;
    }
    return false;
}

// The multipliers are the powers of 1 / x, where x⁴ = x + 1, which spread any block, sheet or line
// of tiles evenly. They are nudged until no walk can overlap itself, which takes a few tries at
// most.
static void choose_hash(CellTable *table) {
    static const uint32_t even[] = {0xd1b54a33, 0xabc98389, 0x8cb92ba7}, nudge[] = {14, 30, 46};
    uint32_t tries = 0, one_cell = UINT32_MAX / table->tile_starts;
    do {
        for (int c = 0; c < 3; c++) table->tile_hash[c] = even[c] + tries * nudge[c] * one_cell;
        tries++;
    } while (walks_overlap(table));
}

static bool is_planned_for(const CellTable *table, SearchSpace space) {
    for (int c = 0; c < 3; c++)
        if (table->space.box[c] != space.box[c]) return false;
    return table->reach > 0 && table->space.radius == space.radius &&
           table->space.wraps == space.wraps && table->space.may_be_flat == space.may_be_flat;
}

bool cell_table_plan(CellTable *table, const Gpu *gpu, uint32_t count, SearchSpace space,
                     Error *error) {
    space.radius = fmin(fmax(space.radius, 0), FLT_MAX);
    if (is_planned_for(table, space)) return true;
    *table = (CellTable){.space = space};
    for (int c = 0; c < 3; c++) {
        double size = 2 * fabs(space.box[c]);
        if (space.wraps && !(size <= LONGEST))
            return fail(error, "a box of %g is too large to wrap in floats: the limit is %g",
                        space.box[c], LONGEST / 2);
        // Round an axis with no width, every offset comes to 0: it is a whole number of periods.
        if (space.wraps && size < FLT_MIN)
            size = fmax(ldexp(1, ilogb(fmax(space.radius, SHORTEST)) - 40), FLT_MIN);
        table->box_size[c] = (float)fmin(size, FLT_MAX);
    }
    double most = affordable_cells(gpu, count), room = cell_table_most_cells(gpu, count);
    double slices = MOST_SLICES;
    bool is_boxed = fit_box(table, space.wraps ? most : room / 3);
    if (is_boxed)
        slices = CLAMP(floor((space.wraps ? most / 2 : room / 3) / tile_cells(table)), 1, slices);
    else
        cut_small_tiles(table, most);
    if (gpu->fast && table->tile_size[0] > 0) table->cells[0] *= (uint32_t)slices;
    if (!is_boxed)
        table->tile_starts = (uint32_t)fmin(most, room - 2 * tile_cells(table));
    else if (!space.wraps)
        table->tile_starts = (uint32_t)(room / 3);
    if (table->tile_starts) choose_hash(table);
    return true;
}

static void bind_uints(Program *program, const char *name, const uint32_t value[3]) {
    program_ints(program, name, 3, (const int32_t *)value);
}

void cell_table_bind(const CellTable *table, Program *program) {
    float cells[3], cells_per_unit[3], tiles_per_unit[3], boxes_per_unit[3];
    float cell_size[3], rough_scale[3];
    for (int c = 0; c < 3; c++) {
        float size = table->tile_size[c];
        cells[c] = (float)table->cells[c];
        tiles_per_unit[c] = size > 0 ? 1 / size : 0;
        cells_per_unit[c] = size > 0 ? cells[c] / size : 0;
        boxes_per_unit[c] = table->space.wraps ? 1 / table->box_size[c] : 0;
        cell_size[c] = (float)(size / cells[c] / table->reach);
    }
    // A cell's side is at most 60 steps, so that squared distances fit in 15 bits. Rounding moves a
    // pair apart by under 1.8 steps.
    float steps = 60 / fmaxf(1, fmaxf(cell_size[1], cell_size[2]));
    for (int c = 0; c < 3; c++) rough_scale[c] = steps * cell_size[c];
    program_floats(program, "motes_rough_scale", 3, rough_scale);
    program_uint(program, "motes_sieve_limit", (uint32_t)pow(steps + 1.8, 2) + 2);
    // On an ignored axis, every point is in the middle of one cell, and the next is out of reach.
    program_float(program, "motes_row_reach", cell_size[0] > 0 ? 1 / cell_size[0] : 0);
    program_floats(
        program, "motes_row_size", 2,
        (float[]){cell_size[1] > 0 ? cell_size[1] : 4, cell_size[2] > 0 ? cell_size[2] : 4});

    program_floats(program, "motes_cells", 3, cells);
    program_floats(program, "motes_cells_per_unit", 3, cells_per_unit);
    program_floats(program, "motes_tile_size", 3, table->tile_size);
    program_floats(program, "motes_tiles_per_unit", 3, tiles_per_unit);
    program_floats(program, "motes_box_size", 3, table->box_size);
    program_floats(program, "motes_boxes_per_unit", 3, boxes_per_unit);
    program_uint(program, "motes_wraps", table->space.wraps);
    program_uint(program, "motes_row_cells", table->cells[0]);
    program_uint(program, "motes_all_cells", cell_table_length(table));
    program_uint(program, "motes_outer_cells", cell_table_outer_cells(table));
    program_uint(program, "motes_tile_starts", table->tile_starts);
    bind_uints(program, "motes_tile_mask", table->tile_mask);
    bind_uints(program, "motes_tile_hash", table->tile_hash);
}

void cell_table_bind_walk(const CellTable *table, Program *program) {
    cell_table_bind(table, program);
    // As motes_ruler does in shaders/behaviour/near.glsl.
    float radius = (float)table->space.radius;
    float scale = radius < 0x1p-40F ? 0x1p63F : radius > 0x1p40F ? 0x1p-63F : 1;
    bool is_flat = table->space.may_be_flat && table->space.box[2] == 0;
    float half = 0.49F * fminf(fminf(table->box_size[0], table->box_size[1]),
                               is_flat ? FLT_MAX : table->box_size[2]);
    program_float(program, "motes_flatness", is_flat ? FLT_MAX : 0);
    float unwrapped2 = table->space.wraps ? fminf(half * half, FLT_MAX) : FLT_MAX;
    program_float(program, "motes_unwrapped2", unwrapped2);
    program_float(program, "motes_radius_ruler.scale", scale);
    program_float(program, "motes_radius_ruler.reach2", (scale * radius) * (scale * radius));
    program_float(program, "motes_radius_ruler.plain2", scale == 1 ? unwrapped2 : 0);
}
