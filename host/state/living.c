#include "state/living.h"

#include <string.h>

void living_follow(Store *store, Store *lives) {
    store_share(lives);
    store_release(store->lives);
    store->lives = lives;
}

void living_bind(const Store *store, Program *program) {
    program_uint(program, "has_lives", store->lives != NULL);
    program_uint(program, "id_plane", store->reordered ? store->layout.words : 0);
    if (store->lives) program_buffer(program, "Lives", &store->lives->sections.items[0]);
}

bool living_has(Store *store, uint32_t id) {
    Word entry = {.u = 1};
    if (store->lives) store_read(store->lives, id, 1, &entry);
    return entry.u & 1;
}

static bool read_living(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    (void)error;
    Store *store = rows->context;
    size_t words = rows->layout.words;
    uint32_t batch = MIN(rows_batch(&rows->layout), store->count);
    Word *all = memory_new(batch * words * sizeof(Word));
    const uint32_t *id = rows->ids + first, *end = id + count;
    while (id < end) {
        uint32_t start = *id, run = MIN(batch, end[-1] + 1 - start);
        store_read(store, start, run, all);
        for (; id < end && *id - start < run; id++, out += words)
            memcpy(out, all + (*id - start) * words, words * sizeof(Word));
    }
    free(all);
    return true;
}

Rows living_rows(Store *store) {
    if (!store->lives) return store_rows(store);
    Rows rows = {store->layout, 0, read_living, store, memory_new(store->count * sizeof(uint32_t))};
    uint32_t batch = MIN(rows_batch(&store->lives->layout), store->count);
    Word *lives = memory_new(batch * sizeof(Word));
    for (uint32_t first = 0; first < store->count; first += batch) {
        batch = MIN(batch, store->count - first);
        store_read(store->lives, first, batch, lives);
        for (uint32_t i = 0; i < batch; i++)
            if (lives[i].u & 1) rows.ids[rows.count++] = first + i;
    }
    free(lives);
    return rows;
}

void living_free(Rows *rows) {
    free(rows->ids);
}
