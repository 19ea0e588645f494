#include "step/neighbours.h"

#include "state/living.h"

#include <string.h>

// A particle that is dead or not finite goes in one of these cells, which come after all the
// others. There are several, so that such particles do not all queue for one.
enum { STRAY_CELLS = 1024 };
enum { MOST_OUTER_GROUPS = 2048 };

// With nothing allocated.
static Neighbours describe(const Outline *outline, const Store *particles) {
    CopiedWords words = words_of_copy(outline, NULL);
    size_t row_bytes = 4 * sizeof(Word) * words_quads_in_copy(&words);
    const Gpu *gpu = particles->device->gpu;
    uint32_t sorted = particles->with_ids ? particles->count : 0;
    uint32_t window = long_buffer_window_rows(gpu, row_bytes);
    return (Neighbours){.references = 1,
                        .words = words,
                        .copy = long_buffer_describe(gpu, particles->count, row_bytes, window),
                        .sieve = long_buffer_describe(gpu, sorted, 2 * sizeof(Word), window),
                        .members = long_buffer_describe(
                            gpu, sorted, sizeof(Word), long_buffer_window_rows(gpu, sizeof(Word)))};
}

size_t neighbours_bytes(const Outline *outline, const Store *particles) {
    size_t count = particles->count, copy = count * describe(outline, particles).copy.row_bytes;
    if (!particles->with_ids) return copy;
    // The sieve, the tickets, the members and the store's slots; and the counts and the starts.
    size_t words = (2 + 2 + 1 + 1) * count +
                   2 * (size_t)cell_table_most_cells(particles->device->gpu, particles->count);
    return copy + words * sizeof(Word);
}

uint32_t neighbours_limit(const Outline *outline, const Store *particles) {
    LongBuffer copy = describe(outline, particles).copy;
    return outline->own_main ? copy.window_rows : MOST_COPY_PIECES * copy.piece_rows;
}

bool neighbours_require_kernels(Device *device, Error *error) {
    static const Define defines[] = {DEFINE(SCAN_BLOCK_CELLS), DEFINE(STRAY_CELLS), {0}};
    return kernels_require(&device->kernels, (KernelSet){"step", defines}, error);
}

Neighbours *neighbours_create(const Outline *outline, const Store *particles, Error *error) {
    if (!neighbours_require_kernels(particles->device, error)) return NULL;
    Neighbours described = describe(outline, particles),
               *neighbours = memory_copy(&described, sizeof described);
    bool ok = long_buffer_allocate(&neighbours->copy, error) &&
              long_buffer_allocate(&neighbours->sieve, error) &&
              long_buffer_allocate(&neighbours->members, error);
    for (size_t section = 0; ok && particles->with_ids && section < particles->sections.count;
         section++) {
        Buffer tickets = {0};
        ok = buffer_resize(&tickets, 2 * sizeof(Word) * store_section_rows(particles, section),
                           error);
        array_push(&neighbours->tickets, tickets);
    }
    buffer_resize_small(&neighbours->sources, sizeof described.words.from);
    buffer_write(&neighbours->sources, 0, sizeof described.words.from, described.words.from);
    if (ok) return neighbours;
    neighbours_release(neighbours);
    return NULL;
}

Neighbours *neighbours_share(Neighbours *neighbours, const Outline *outline) {
    CopiedWords words = words_of_copy(outline, NULL);
    if (memcmp(&words, &neighbours->words, sizeof words) != 0) return NULL;
    neighbours->references++;
    return neighbours;
}

void neighbours_release(Neighbours *neighbours) {
    if (!neighbours || --neighbours->references) return;
    long_buffer_free(&neighbours->copy);
    long_buffer_free(&neighbours->sieve);
    long_buffer_free(&neighbours->members);
    array_each (tickets, &neighbours->tickets) buffer_destroy(tickets);
    array_free(&neighbours->tickets);
    Buffer *buffers[] = {&neighbours->counts, &neighbours->starts, &neighbours->blocks,
                         &neighbours->sources};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
    free(neighbours);
}

// One of the programs in shaders/step/, with the cells.
static Program *prepare(const Neighbours *neighbours, const Store *store, const char *name) {
    Program *program = kernels_get(&store->device->kernels, name);
    program_buffer(program, "Counts", &neighbours->counts);
    program_buffer(program, "Starts", &neighbours->starts);
    program_buffer(program, "Blocks", &neighbours->blocks);
    return program;
}

// In the first sort, each particle goes far from the last, so the cells are taken a slice at a
// time. The caller places the barrier.
static void visit_particles(const Neighbours *neighbours, const Store *store, Program *program) {
    uint32_t cells = cell_table_length(&neighbours->table) + STRAY_CELLS;
    uint32_t slice = DIVIDE_UP(cells, neighbours->slices);
    program_uint(program, "words", store->layout.words);
    program_uint(program, "slice_cells", slice);
    for (uint32_t first = 0; first < cells; first += slice)
        for (size_t section = 0; section < store->sections.count; section++) {
            program_buffer(program, "Store", &store->sections.items[section]);
            if (store->with_ids)
                program_buffer(program, "Tickets", &neighbours->tickets.items[section]);
            program_uint(program, "slice_first", first);
            program_uint(program, "first_slot", (uint32_t)section * store->section_rows);
            program_uint(program, "count", store_section_rows(store, section));
            program_dispatch(program, store_section_rows(store, section));
        }
}

// Any particle may belong in any window, so all are visited for each.
static void visit_for_window(const Neighbours *neighbours, const Store *store, Program *program,
                             const LongBuffer *buffer, uint32_t window, const char *block) {
    program_uint(program, "window_first", window * buffer->window_rows);
    program_uint(program, "window_rows", long_buffer_bind_window(buffer, window, program, block));
    visit_particles(neighbours, store, program);
}

static bool is_windowed(const Neighbours *neighbours) {
    return long_buffer_windows(&neighbours->copy) > 1;
}

static void bind_copy_steps(const Neighbours *neighbours, Program *program) {
    uint32_t quads = words_quads_in_copy(&neighbours->words);
    program_uint(program, "slot_step", is_windowed(neighbours) ? quads : 1);
    program_uint(program, "quad_step", is_windowed(neighbours) ? 1 : neighbours->copy.rows);
}

static void place(Neighbours *neighbours, Store *store, bool find_slots, uint32_t fullest) {
    Program *program = prepare(neighbours, store, "step/place");
    cell_table_bind(&neighbours->table, program);
    long_buffer_bind_pieces(&neighbours->members, program, "four_members_pieces", "members_piece");
    program_uint(program, "fullest", fullest);
    program_uint(program, "windowed", is_windowed(neighbours));
    bind_copy_steps(neighbours, program);
    // The slots have the smaller rows, and so no more windows than the copy.
    for (uint32_t window = 0; window < long_buffer_windows(&neighbours->copy); window++) {
        uint32_t ids =
            find_slots ? long_buffer_bind_window(&store->slots, window, program, "Slots") : 0;
        program_uint(program, "first_id", ids ? window * store->slots.window_rows : 0);
        program_uint(program, "id_rows", ids);
        long_buffer_bind_window(&neighbours->sieve, window, program, "Sieve");
        visit_for_window(neighbours, store, program, &neighbours->copy, window, "Copy");
    }
}

static bool reserve_cells(Neighbours *neighbours, const Device *device, size_t blocks,
                          Error *error) {
    size_t size = blocks * SCAN_BLOCK_CELLS * sizeof(Word);
    if (neighbours->counts.size >= size && neighbours->starts.size >= size) return true;
    buffer_resize_small(&neighbours->blocks, (blocks + 1) * sizeof(Word));
    if (!buffer_resize(&neighbours->counts, size, error)) return false;
    device_zero(device, &neighbours->counts);
    if (!buffer_resize(&neighbours->starts, size, error)) return false;
    device_zero(device, &neighbours->starts);
    return true;
}

// Turns the counts into starts.
static void sum_counts(const Neighbours *neighbours, const Store *store, size_t blocks) {
    static const char *const halves[] = {"step/sum", "step/scan"};
    uint32_t outer_blocks = cell_table_outer_cells(&neighbours->table) / SCAN_BLOCK_CELLS;
    // Starting a work group takes time even if its blocks are empty.
    uint32_t extra_blocks = outer_blocks / MOST_OUTER_GROUPS;
    uint32_t outer_groups = outer_blocks / (extra_blocks + 1);
    bool is_one_block = blocks == 1; // It needs no sum of those before it.
    for (size_t i = is_one_block; i < COUNT_OF(halves); i++) {
        Program *program = prepare(neighbours, store, halves[i]);
        program_uint(program, "sort_number", neighbours->sorts);
        program_uint(program, "outer_groups", outer_groups);
        program_uint(program, "extra_blocks", extra_blocks);
        program_run(program, 256 * (blocks - (size_t)outer_groups * extra_blocks));
        program_uint(program, "outer_groups", 0); // For others that run these kernels.
    }
}

bool neighbours_sort(Neighbours *neighbours, Store *store, SearchSpace space, bool find_slots,
                     uint32_t fullest, Error *error) {
    CellTable *table = &neighbours->table;
    if (!cell_table_plan(table, store->device->gpu, store->count, space, error)) return false;
    size_t blocks = DIVIDE_UP(cell_table_length(table) + STRAY_CELLS + 1, SCAN_BLOCK_CELLS);
    if (!reserve_cells(neighbours, store->device, blocks, error)) return false;
    size_t written = store->count * (neighbours->copy.row_bytes + 4 * sizeof(Word));
    neighbours->slices = store->reordered ? 1 : gpu_slices(store->device->gpu, written);
    Program *count = prepare(neighbours, store, "step/count");
    cell_table_bind(table, count);
    program_uint(count, "block_count", (uint32_t)blocks);
    program_uint(count, "sort_number", ++neighbours->sorts);
    living_bind(store, count);
    visit_particles(neighbours, store, count);
    program_barrier();
    sum_counts(neighbours, store, blocks);
    Program *scatter = prepare(neighbours, store, "step/scatter");
    for (uint32_t window = 0; window < long_buffer_windows(&neighbours->members); window++)
        visit_for_window(neighbours, store, scatter, &neighbours->members, window, "Members");
    program_barrier();
    place(neighbours, store, find_slots, fullest);
    store->reordered = true;
    store->slots_fresh = find_slots;
    return true;
}

void neighbours_copy(Neighbours *neighbours, Store *store) {
    neighbours->slices = 1;
    Program *program = kernels_get(&store->device->kernels, "step/copy");
    program_buffer(program, "Sources", &neighbours->sources);
    program_uint(program, "quad_count", DIVIDE_UP(neighbours->words.count, 4));
    bind_copy_steps(neighbours, program);
    for (uint32_t window = 0; window < long_buffer_windows(&neighbours->copy); window++)
        visit_for_window(neighbours, store, program, &neighbours->copy, window, "Copy");
}

Pieces neighbours_pieces(const Neighbours *neighbours, const Store *particles) {
    if (!is_windowed(neighbours)) return (Pieces){0};
    return (Pieces){long_buffer_pieces(&neighbours->copy), long_buffer_pieces(&neighbours->sieve),
                    long_buffer_pieces(&particles->slots)};
}

void neighbours_bind_copy(const Neighbours *neighbours, Program *program) {
    const LongBuffer *copy = &neighbours->copy;
    if (is_windowed(neighbours))
        long_buffer_bind_pieces(copy, program, "motes_quad_pieces", "motes_copy_piece");
    else
        long_buffer_bind_window(copy, 0, program, "motes_Before");
}

void neighbours_bind_slots(const Neighbours *neighbours, const Store *particles, Program *program) {
    const LongBuffer *slots = &particles->slots;
    if (is_windowed(neighbours))
        long_buffer_bind_pieces(slots, program, "motes_four_slots_pieces", "motes_slots_piece");
    else
        long_buffer_bind_window(slots, 0, program, "motes_Slots");
}

void neighbours_bind_cells(const Neighbours *neighbours, Program *program) {
    program_buffer(program, "motes_Starts", &neighbours->starts);
    cell_table_bind_walk(&neighbours->table, program);
    long_buffer_bind_pieces(&neighbours->sieve, program, "motes_sieve_pieces", "motes_sieve_piece");
}
