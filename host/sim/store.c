#include "sim/store.h"

// Planes start on a cache line.
enum { TILE = 32 };

void tools_free(Tools *tools) {
    buffer_destroy(&tools->rows);
    buffer_destroy(&tools->table);
    readback_destroy(&tools->readback);
}

size_t store_bytes(const Layout *layout, uint32_t count, bool with_ids) {
    return DIVIDE_UP((size_t)count, TILE) * TILE * (layout->words + with_ids) * sizeof(Word);
}

uint32_t store_part_count(const Store *store, size_t part) {
    return MIN(store->part_size, store->count - (uint32_t)part * store->part_size);
}

uint32_t store_plane(const Store *store, size_t part) {
    return DIVIDE_UP(store_part_count(store, part), TILE) * TILE;
}

Store *store_create(Tools *tools, const Layout *layout, uint32_t count, bool with_ids,
                    Error *error) {
    Store *store = memory_new(sizeof *store);
    *store = (Store){.tools = tools,
                     .layout = *layout,
                     .count = count,
                     .stored_words = layout->words + with_ids};
    store->part_size =
        (uint32_t)(tools->gpu->block_limit / store_bytes(layout, TILE, with_ids) * TILE);
    bool ok = !with_ids || buffer_resize(&store->slots, count * sizeof(Word), error);
    for (size_t part = 0; ok && part < DIVIDE_UP(count, store->part_size); part++) {
        Buffer buffer = {0};
        ok = buffer_resize(&buffer, store_bytes(layout, store_part_count(store, part), with_ids),
                           error);
        array_push(&store->parts, buffer);
    }
    if (ok) return store;
    store_destroy(store);
    return NULL;
}

void store_destroy(Store *store) {
    if (!store) return;
    array_each (part, &store->parts) buffer_destroy(part);
    array_free(&store->parts);
    buffer_destroy(&store->slots);
    free(store);
}

void store_bind_slots(Store *store) {
    buffer_bind(&store->slots, BIND_SLOTS);
    if (store->slots_fresh || !store->slots.name) return;
    Program *map = kernels_get(store->tools->kernels, "store/map");
    buffer_bind(&store->parts.items[0], BIND_STORE);
    program_uint(map, "count", store->count);
    program_uint(map, "words", store->layout.words);
    program_run(map, store->count);
    store->slots_fresh = true;
}

// One side of a move: a store, or else the rows in the tools' buffer.
typedef struct {
    Store *store;
    const Layout *layout;
} Side;

// Points the kernel at the particle `id`, and returns how many follow it in the same buffer.
static uint32_t aim(Tools *tools, Side side, uint32_t id, uint32_t row, GLuint binding,
                    int32_t out[3]) {
    const Store *store = side.store;
    buffer_bind(store ? &store->parts.items[id / store->part_size] : &tools->rows, binding);
    out[0] = (int32_t)(store ? id % store->part_size : row);
    out[1] = (int32_t)(store ? store_plane(store, id / store->part_size) : side.layout->words);
    out[2] = store ? 1 + store->shuffled : 0;
    return store ? store->part_size - id % store->part_size : UINT32_MAX;
}

static void move(Tools *tools, Side to, Side from, uint32_t first, uint32_t count,
                 const float fit[4]) {
    WordSource sources[LAYOUT_MAX_WORDS];
    int32_t table[LAYOUT_MAX_WORDS][4] = {0};
    layout_match(to.layout, from.layout, sources);
    for (uint32_t w = 0; w < to.layout->words; w++) {
        table[w][0] = sources[w].word;
        table[w][1] = (int32_t)sources[w].from;
        table[w][2] = (int32_t)sources[w].to;
    }
    buffer_resize_small(&tools->table, sizeof table);
    buffer_write(&tools->table, 0, to.layout->words * sizeof table[0], table);
    buffer_bind(&tools->table, 2);
    if (from.store && from.store->shuffled) {
        store_bind_slots(from.store);
        buffer_bind(&from.store->slots, 3);
    }
    if (to.store && to.store->shuffled) store_bind_slots(to.store);

    Program *program = kernels_get(tools->kernels, "store/move");
    program_uint(program, "words", to.layout->words);
    program_floats(program, "fit", 4, fit ? fit : (float[4]){0});
    for (uint32_t done = 0, run = 0; done < count; done += run) {
        int32_t from_side[3], to_side[3];
        uint32_t from_run = aim(tools, from, first + done, done, 0, from_side);
        uint32_t to_run = aim(tools, to, first + done, done, 1, to_side);
        run = MIN(count - done, MIN(from_run, to_run));
        program_ints(program, "from_side", 3, from_side);
        program_ints(program, "to_side", 3, to_side);
        program_uint(program, "count", run);
        program_run(program, run);
    }
}

void store_transfer(Store *to, Store *from, const float fit[4]) {
    move(to->tools, (Side){to, &to->layout}, (Side){from, &from->layout}, 0,
         MIN(to->count, from->count), fit);
}

static size_t reserve_rows(Tools *tools, const Layout *layout, uint32_t count) {
    size_t size = (size_t)count * layout->words * sizeof(Word);
    buffer_resize_small(&tools->rows, MAX(size, tools->rows.size));
    return size;
}

void store_read(Store *store, uint32_t first, uint32_t count, Word *rows) {
    Tools *tools = store->tools;
    size_t size = reserve_rows(tools, &store->layout, count);
    move(tools, (Side){NULL, &store->layout}, (Side){store, &store->layout}, first, count, NULL);
    readback_now(&tools->readback, &tools->rows, size, rows);
}

void store_write(Store *store, uint32_t first, uint32_t count, const Layout *layout,
                 const Word *rows) {
    Tools *tools = store->tools;
    buffer_write(&tools->rows, 0, reserve_rows(tools, layout, count), rows);
    move(tools, (Side){store, &store->layout}, (Side){NULL, layout}, first, count, NULL);
}

static bool read_rows(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    (void)error;
    store_read(rows->context, first, count, out);
    return true;
}

Rows store_rows(Store *store) {
    return (Rows){store->layout, store->count, read_rows, store};
}

bool store_load(Store *store, Rows *rows, Error *error) {
    uint32_t batch = MIN(rows_batch(&rows->layout), rows->count);
    Word *words = memory_new((size_t)batch * rows->layout.words * sizeof(Word));
    bool ok = true;
    for (uint32_t first = 0, count = 0; ok && first < rows->count; first += count) {
        count = MIN(batch, rows->count - first);
        ok = rows->read(rows, first, count, words, error);
        if (ok) store_write(store, first, count, &rows->layout, words);
    }
    free(words);
    return ok;
}
