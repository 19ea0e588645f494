// Adds to grids. During a pass they are summed as whole numbers, so that their order does not
// matter, and when it ends the totals land in the cells. shaders/sums.glsl describes
// the buffer.
#pragma once

#include "parts/grids/grids.h"

#define RESOURCE_SCALES "scales"

// As motes_Bins in shaders/sums.glsl. Zeroed, the grid has none.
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
    } grids[GRIDS_MOST];
    uint32_t words;          // Of the cells of all the grids that are added to.
    uint32_t landing;        // Counts the passes that have added.
    uint64_t params_version; // Of the units in `formats`.

    // For running a pass again, when its amounts did not suit their scale.
    Store *scales;      // In the state. Each pass has a stretch of it, with a row for each word.
    Buffer retry;       // How many work groups to run again: all, or none.
    ARRAY(Buffer) kept; // For each section of the particles: what the pass overwrote.

    // For warnings.
    Readback notes;
    double next_check;
    uint32_t checked, sent; // The landings as of the last notes that were read, and asked for.
} Adds;

// A fault's code is the cell's word, plus the first of these if an amount rather than a total is to
// blame, plus the second times the grid's index.
enum { ADDS_FAULT_OF_AMOUNT = 1 << 16, ADDS_FAULTS_OF_GRID = 1 << 20 };
// The sums start with this many notes for the pass, and as many for each word.
enum { ADDS_NOTES = 4 };
enum { ADDS_NOTE_SMALL, ADDS_NOTE_ADDED }; // Two of a word's notes: see shaders/sums.glsl.
// A grid of one cell has this many totals, so that work groups seldom wait for each other. The bins
// of a grid with fewer cells than this have several totals for each cell, for the same reason.
enum { ADDS_SHARES = 1024 };
enum { ADDS_COLUMNS = 32 }; // The cells of a small grid that one work group lands.

// What shaders/sums.glsl needs, in a kernel or in a behaviour's program.
#define ADDS_DEFINES                                                                               \
    {"MOTES_SUMS_NOTES", ADDS_NOTES}, {"MOTES_SUMS_SMALL", ADDS_NOTE_SMALL},                       \
        {"MOTES_SUMS_ADDED", ADDS_NOTE_ADDED}, {                                                   \
        "MOTES_SUMS_SHARES", ADDS_SHARES                                                           \
    }

Adds *adds_of(const World *world);

// The functions of the scales' ResourceKind.
bool adds_declare_scales(World *world, const WorldPlan *plan, Resource blank, Error *error);
bool adds_migrate_scales(World *world, const WorldPlan *plan, Resource *scales,
                         const Resource *from, Error *error);

// The memory that adds_create will take for one grid, and beyond that.
size_t adds_bytes(const TableSpec *spec, const Store *cells);
size_t adds_kept_bytes(const World *world);
// Comes after the grids are made.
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
// Gives the program of a pass what it needs for one section of the particles.
void adds_bind_part(const World *world, size_t part, Program *program);

// The unit that the pragma gives a field, as the parameters are now.
double adds_unit(const World *world, const TableSpec *spec, const Field *field);

// adds_reports.c

// Warns of fields whose amounts have all been tiny beside their unit since the last look, and of
// those with `warn` that have been added to. `wait` is as for monitor_check.
void adds_check(World *world, bool wait);
// Says what such a fault means. Returns false.
bool adds_explain(const Outline *outline, uint32_t code, Error *error);
