// The copy of the particles that a pass reads others from, and the counting sort that puts that
// copy in order of cell, so that neighbours lie together. shaders/step/ does the work.
#pragma once

#include "behaviour/shader.h"
#include "behaviour/words.h"
#include "state/store.h"
#include "step/cell_table.h"

// What was last made for programs that run between steps, and from what. Zeroed, it is nothing.
typedef struct {
    uint64_t data; // As a stage's `writes`.
    const Store *particles;
    uint64_t changes, params_version;
    uint32_t loop_budget;
} Provided;

typedef struct {
    int references;
    Provided provided;
    CellTable table; // Of the last sort.
    uint32_t sorts;  // How many there have been.
    uint32_t slices; // How many runs each of its kernels takes over the particles.
    LongBuffer copy;
    CopiedWords words; // What each of its rows holds,
    Buffer sources;    // and the same on the GPU.
    LongBuffer
        sieve; // A rough position for each slot of the copy: see shaders/behaviour/sift.glsl.
    LongBuffer members;            // Scratch for the sort: each cell's ids,
    ARRAY(Buffer) tickets;         // and for each section of the store, where its particles go.
    Buffer counts, starts, blocks; // As large as the number of cells.
} Neighbours;

// The kernels "step/sum" and "step/scan" are a prefix sum, which other sorts may use too. A work
// group takes a block of this many cells.
enum { SCAN_BLOCK_CELLS = 4096 };
bool neighbours_require_kernels(Device *device, Error *error);

// The memory that the search needs at most for these particles. It can sort them if they are
// `with_ids`.
size_t neighbours_bytes(const Outline *outline, const Store *particles);
// The most particles like these that the copy can hold, given memory enough. A behaviour's own main
// may store any particle, so for that they must fit in one storage block.
uint32_t neighbours_limit(const Outline *outline, const Store *particles);
Neighbours *neighbours_create(const Outline *outline, const Store *particles, Error *error);
// Null if the behaviour needs other fields in its copy.
Neighbours *neighbours_share(Neighbours *neighbours, const Outline *outline);
void neighbours_release(Neighbours *neighbours);

// Makes the copy in order of cell. The pass that follows must write every particle to the store at
// its new slot. With `find_slots`, the store's slots become the new ones. Cells with more than
// `fullest` particles are not put in order of id.
bool neighbours_sort(Neighbours *neighbours, Store *store, SearchSpace space, bool find_slots,
                     uint32_t fullest, Error *error);
// Makes the copy in the store's order. The cells of the last sort stay.
void neighbours_copy(Neighbours *neighbours, Store *store);

// How programs must be compiled to read the copy.
Pieces neighbours_pieces(const Neighbours *neighbours, const Store *particles);
// For a program that reads other particles; one that finds them by id; and one that walks
// the cells.
void neighbours_bind_copy(const Neighbours *neighbours, Program *program);
void neighbours_bind_slots(const Neighbours *neighbours, const Store *particles, Program *program);
void neighbours_bind_cells(const Neighbours *neighbours, Program *program);
