// A table on the GPU, such as the particles: numbered rows with typed fields. Each 32-bit word of a
// row is kept in a plane of its own, as shaders/behaviour/common.glsl describes.
#pragma once

#include "base/rows.h"
#include "gpu/long_buffer.h"
#include "state/device.h"

typedef struct Store {
    int references;
    Device *device;
    Layout layout;
    uint32_t count;
    bool with_ids;         // Each row has its id as one more word, so that rows can be reordered.
    uint32_t section_rows; // Rows in each section but the last.
    // The sections, each no larger than a shader can address. None until the store is allocated.
    ARRAY(Buffer) sections;
    bool reordered;   // Rows are not in order of id.
    LongBuffer slots; // For each id, where its row is. Valid only while `slots_fresh`.
    bool slots_fresh;
    // Null unless rows may be dead. Then it has a word for each id, which is odd if that is alive.
    struct Store *lives;
} Store;

// Describes a store, and takes no GPU memory yet.
Store *store_describe(Device *device, const Layout *layout, uint32_t count, bool with_ids);
// The contents are undefined.
bool store_allocate(Store *store, Error *error);
// A new store with these rows, or null.
Store *store_from_rows(Device *device, Rows *rows, Error *error);
// Both accept null.
Store *store_share(Store *store);
void store_release(Store *store);

size_t store_bytes(const Store *store);
// Of a copy in order of id, which need not keep the ids.
size_t store_copy_bytes(const Store *store);
uint32_t store_section_rows(const Store *store, size_t section);
// Words from one plane of a section to the next.
uint32_t store_plane(const Store *store, size_t section);
// Where each id's row is, brought up to date. It has no rows unless the store is `with_ids`.
const LongBuffer *store_slots(Store *store);
// Whether some rows of one section may have the ids that another would have if they were in order.
bool store_sections_mix(const Store *store, size_t section, size_t id_section);
// Tells a kernel which ids those are: see shaders/state/ids.glsl.
void store_bind_ids(const Store *store, size_t id_section, Program *program);

// Scales positions, and then shifts them. Zeroed, it leaves them alone.
typedef struct {
    float shift[3], scale;
} Fit;

// Copies the ids and the fields that both stores have, converting types.
void store_transfer(Store *to, Store *from, Fit fit);
// The same from a file's rows. They are read on another thread, so a reader must not call GL.
bool store_load(Store *store, Rows *rows, Error *error);
// `count` is at most rows_batch. What is read is in the store's own layout.
void store_read(Store *store, uint32_t first, uint32_t count, Word *rows);
void store_write(Store *store, uint32_t first, uint32_t count, const Layout *layout,
                 const Word *rows);
// The same by way of a block, for the fields of `layout`. Neither waits.
void store_download(Store *store, uint32_t first, uint32_t count, const Layout *layout,
                    Staging *block);
void store_upload(Store *store, uint32_t first, uint32_t count, const Layout *layout,
                  Staging *block, size_t offset);
// Valid while the store is.
Rows store_rows(Store *store);
