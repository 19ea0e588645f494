// Particles on the GPU, and moving them in, out and between layouts.
// shaders/kernel/common.glsl says where each word is.
#pragma once

#include "base/layout.h"
#include "glsl/kernels.h"
#include "gpu/buffer.h"

// Binding points, as the shaders number them.
enum {
    BIND_STORE,
    BIND_BEFORE,
    BIND_STARTS,
    BIND_BLOCKS,
    BIND_SLOTS,
    BIND_RECORD,
    BIND_WORK,
    BIND_MORE_WORK
};

// What work on any store needs. Set the first two; the rest start zeroed.
typedef struct {
    const Gpu *gpu;
    const Kernels *kernels;
    Buffer rows, table;
    Readback readback;
} Tools;

void tools_free(Tools *tools);

typedef struct {
    Tools *tools;
    Layout layout;
    uint32_t count;
    uint32_t stored_words; // One more than the layout's if each particle has its id with it.
    uint32_t part_size;    // Particles in each part but the last.
    ARRAY(Buffer) parts;   // No larger than a shader can address.
    bool shuffled;         // In cell order rather than id order. It then has one part.
    Buffer slots;          // The slot of each id, if `slots_fresh`.
    bool slots_fresh;
} Store;

size_t store_bytes(const Layout *layout, uint32_t count, bool with_ids);
// The contents are undefined.
Store *store_create(Tools *tools, const Layout *layout, uint32_t count, bool with_ids,
                    Error *error);
void store_destroy(Store *store);
uint32_t store_part_count(const Store *store, size_t part);
// Words from one plane of a part to the next.
uint32_t store_plane(const Store *store, size_t part);
// Binds the slot of each id, for a store with ids.
void store_bind_slots(Store *store);

// Copies the ids and the fields that both have. `fit` is null, or a shift and a scale for
// positions.
void store_transfer(Store *to, Store *from, const float fit[4]);
// Rows are in the store's own layout. `count` is at most rows_batch.
void store_read(Store *store, uint32_t first, uint32_t count, Word *rows);
void store_write(Store *store, uint32_t first, uint32_t count, const Layout *layout,
                 const Word *rows);
// Valid while the store is.
Rows store_rows(Store *store);
bool store_load(Store *store, Rows *rows, Error *error);
