// Adds to grids. During a pass they are summed as whole numbers, so that their order does not
// matter, and when it ends the totals land in the cells. parts/grids/shaders/sums.glsl describes
// the buffer.
#pragma once

#include "parts/grids/grids.h"

#define RESOURCE_SCALES "scales"

// As motes_Bins in parts/grids/shaders/sums.glsl. Zeroed, the grid has none.
typedef struct {
    uint32_t first_note, first_plane, in_word, totals, stride;
} Bins;

// Zeroed, it has no grid to add to.
typedef struct {
    Buffer sums;
    Buffer formats; // The type, method and unit of each word that is added to.
    struct {
        uint32_t first_word; // Among the formats.
        uint32_t first_sum;  // In words.
        Bins bins;
    } grids[OUTLINE_MAX_GRIDS];
    uint32_t words;          // Of the cells of all the grids that are added to.
    uint32_t landing;        // Counts the passes that have added.
    uint64_t params_version; // Of the units in `formats`.

    // For running a pass again, when its amounts did not suit their scale.
    Store *scales;      // In the state. Each pass has a stretch of it, with a row for each word.
    Buffer retry;       // How many work groups to run again: all, or none.
    ARRAY(Buffer) kept; // For each part of the particles: what the pass overwrote.

    // For warnings.
    Readback notes;
    double next_check;
    uint32_t checked, sent; // The landings as of the last notes that were read, and asked for.
    Strings warned;         // Each GRID.FIELD that has had one.
} Adds;

// A landing reports a fault as a site with this bit, the grid's index from bit 20, whether an
// amount rather than a total is to blame in bit 16, and the cell's word.
#define ADDS_FAULT 0x80000000U
enum { ADDS_FAULT_OF_AMOUNT = 1 << 16, ADDS_FAULT_GRID_SHIFT = 20 };
// The sums start with this many notes for the pass, and as many for each word.
enum { ADDS_NOTES = 4 };

// Adds the scales to the state if the behaviour needs them, as ResourceKind.declare does.
void adds_declare_scales(World *world, Resource blank);

// The memory that adds_create will take for one grid, and beyond that.
size_t adds_bytes(const GridSpec *spec, const Store *cells);
size_t adds_kept_bytes(const World *world);
// Fills world->adds, once world->grids is made.
bool adds_create(World *world, Error *error);
void adds_free(Adds *adds);

// A pass that adds takes these in order, with a barrier after each dispatch: adds_bind and the
// pass; if adds_review says so, adds_bind and adds_retry; and then adds_resolve.
void adds_bind(World *world, const Pass *pass, bool is_retry, Program *program);
// Has the GPU decide whether to run the pass again. False if that can never be needed.
bool adds_review(World *world, const Pass *pass, const Program *program);
// Runs the pass again, if the GPU decided so.
void adds_retry(World *world, const Pass *pass, Program *program);
void adds_resolve(World *world, const Pass *pass);
// Gives the program of a pass what it needs for one part of the particles.
void adds_bind_part(const World *world, size_t part, Program *program);

// The unit that the pragma gives a field, as the parameters are now.
double adds_unit(const World *world, const GridSpec *spec, const Field *field);

// adds_reports.c

// Warns of fields whose amounts have all been tiny beside their unit since the last look, and of
// those with `warn` that have been added to. `wait` is as for monitor_check.
void adds_check(World *world, bool wait);
// Says what such a fault means. Returns false.
bool adds_explain(const Shader *shader, uint32_t site, Error *error);
