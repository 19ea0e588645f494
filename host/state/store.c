#include "state/store.h"

#include "base/fenced.h"
#include "base/interrupt.h"
#include "lib/number.h"

#include <pthread.h>

// Planes start on a cache line, which holds this many words.
enum { LINE_WORDS = 32 };

static size_t bytes_for(const Store *store, uint32_t rows) {
    return DIVIDE_UP((size_t)rows, LINE_WORDS) * LINE_WORDS *
           (store->layout.words + store->with_ids) * sizeof(Word);
}

size_t store_bytes(const Store *store) {
    return bytes_for(store, store->count);
}

size_t store_copy_bytes(const Store *store) {
    return store_bytes(store) / (store->layout.words + store->with_ids) * store->layout.words;
}

uint32_t store_section_rows(const Store *store, size_t section) {
    return MIN(store->section_rows, store->count - (uint32_t)section * store->section_rows);
}

uint32_t store_plane(const Store *store, size_t section) {
    return DIVIDE_UP(store_section_rows(store, section), LINE_WORDS) * LINE_WORDS;
}

Store *store_describe(Device *device, const Layout *layout, uint32_t count, bool with_ids) {
    Store *store = memory_new(sizeof *store);
    *store = (Store){
        .references = 1, .device = device, .layout = *layout, .count = count, .with_ids = with_ids};
    store->section_rows =
        (uint32_t)(device->gpu->block_limit / bytes_for(store, LINE_WORDS) * LINE_WORDS);
    store->slots = long_buffer_describe(device->gpu, with_ids ? count : 0, sizeof(Word),
                                        long_buffer_window_rows(device->gpu, sizeof(Word)));
    return store;
}

bool store_allocate(Store *store, Error *error) {
    bool ok = long_buffer_allocate(&store->slots, error);
    for (size_t section = 0; ok && section < DIVIDE_UP(store->count, store->section_rows);
         section++) {
        Buffer buffer = {0};
        ok = buffer_resize(&buffer, bytes_for(store, store_section_rows(store, section)), error);
        array_push(&store->sections, buffer);
    }
    return ok;
}

Store *store_from_rows(Device *device, Rows *rows, Error *error) {
    Store *store = store_describe(device, &rows->layout, rows->count, false);
    // Absent components are stored too, as the zeros that rows hold there, since statistics look at
    // every word.
    for (uint32_t i = 0; i < rows->layout.count; i++) rows->layout.fields[i].absent = 0;
    size_t spare = device_free_memory(device);
    if (store_bytes(store) > spare)
        fail(error, "its %u rows take %s, and the GPU has %s free", rows->count,
             number_bytes((double)store_bytes(store)).text, number_bytes((double)spare).text);
    else if (store_allocate(store, error) && store_load(store, rows, error))
        return store;
    store_release(store);
    return NULL;
}

Store *store_share(Store *store) {
    if (store) store->references++;
    return store;
}

void store_release(Store *store) {
    if (!store || --store->references) return;
    array_each (section, &store->sections) buffer_destroy(section);
    array_free(&store->sections);
    long_buffer_free(&store->slots);
    store_release(store->lives);
    free(store);
}

static void map_ids(const Store *store, Program *map, uint32_t first_id, uint32_t id_rows) {
    program_uint(map, "words", store->layout.words);
    program_uint(map, "first_id", first_id);
    program_uint(map, "id_rows", id_rows);
    for (size_t section = 0; section < store->sections.count; section++) {
        program_buffer(map, "Store", &store->sections.items[section]);
        program_uint(map, "first_slot", (uint32_t)section * store->section_rows);
        program_uint(map, "count", store_section_rows(store, section));
        program_run(map, store_section_rows(store, section));
    }
}

const LongBuffer *store_slots(Store *store) {
    const LongBuffer *slots = &store->slots;
    if (store->slots_fresh) return slots;
    Program *map = kernels_get(&store->device->kernels, "state/map");
    for (uint32_t window = 0; window < long_buffer_windows(slots); window++) {
        uint32_t first = window * slots->window_rows;
        uint32_t rows = long_buffer_bind_window(slots, window, map, "Slots");
        uint32_t slice = DIVIDE_UP(rows, gpu_slices(store->device->gpu, rows * sizeof(Word)));
        program_uint(map, "window_first", first);
        for (uint32_t done = 0; done < rows; done += slice)
            map_ids(store, map, first + done, MIN(slice, rows - done));
    }
    store->slots_fresh = true;
    return slots;
}

bool store_sections_mix(const Store *store, size_t section, size_t id_section) {
    return store->reordered || section == id_section;
}

void store_bind_ids(const Store *store, size_t id_section, Program *program) {
    program_uint(program, "id_word", store->reordered ? store->layout.words : 0);
    program_uint(program, "first_id", (uint32_t)id_section * store->section_rows);
    program_uint(program, "id_rows", store_section_rows(store, id_section));
    program_uint(program, "id_plane", store_plane(store, id_section));
}

// One end of a move: a store, or with none the plain rows in the device's scratch buffer.
typedef struct {
    Store *store;
    const Layout *layout;
} Side;

// What shaders/state/move.comp calls the inputs for one end.
typedef struct {
    const char *words, *slots, *side, *section;
} SideNames;

static uint32_t slices_of_section(const Store *store) {
    return gpu_slices(store->device->gpu, store->sections.items[0].size);
}

// A reordered store may have an id anywhere, so each slice of each section is tried in turn.
static size_t places_to_try(Side side) {
    return side.store && side.store->reordered
               ? side.store->sections.count * slices_of_section(side.store)
               : 1;
}

// Points the kernel at the row `id`, which is number `row` among plain rows. Returns how many rows
// from there on need the same buffers.
static uint32_t point_at(Program *program, Device *device, Side side, SideNames names, uint32_t id,
                         uint32_t row, size_t place) {
    Store *store = side.store;
    if (!store) {
        program_buffer(program, names.words, &device->rows);
        program_ints(program, names.side, 3,
                     (int32_t[]){(int32_t)row, (int32_t)side.layout->words, SIDE_ROWS});
        return UINT32_MAX;
    }
    uint32_t span = store->reordered ? store->slots.window_rows : store->section_rows;
    uint32_t slices = slices_of_section(store);
    uint32_t section = store->reordered ? (uint32_t)place / slices : id / span;
    uint32_t rows = store_section_rows(store, section), slice = DIVIDE_UP(rows, slices);
    uint32_t start = MIN((uint32_t)place % slices * slice, rows);
    if (store->reordered)
        long_buffer_bind_window(store_slots(store), id / span, program, names.slots);
    program_buffer(program, names.words, &store->sections.items[section]);
    program_ints(program, names.side, 3,
                 (int32_t[]){(int32_t)(id % span), (int32_t)store_plane(store, section),
                             store->reordered ? SIDE_REORDERED : SIDE_PLANES});
    program_ints(program, names.section, 3,
                 (int32_t[]){(int32_t)(section * store->section_rows), (int32_t)start,
                             (int32_t)MIN(slice, rows - start)});
    return span - id % span;
}

static void move(Device *device, Side to, Side from, uint32_t first, uint32_t count, Fit fit) {
    WordSource sources[LAYOUT_MAX_WORDS];
    _Static_assert(sizeof *sources == 4 * sizeof(Word), "move.comp reads each as an ivec4");
    layout_match(to.layout, from.layout, sources);
    buffer_resize_small(&device->word_sources, sizeof sources);
    buffer_write(&device->word_sources, 0, to.layout->words * sizeof *sources, sources);

    Program *program = kernels_get(&device->kernels, "state/move");
    program_uint(program, "words", to.layout->words);
    const Field *gaps = layout_find(from.layout, FIELD_GAPS);
    program_uint(program, "gaps", gaps && !layout_find(to.layout, FIELD_GAPS) ? gaps->offset : 0);
    program_uint(program, "write_ids", to.store && to.store->with_ids && !to.store->reordered);
    program_floats(program, "fit", 4,
                   (float[]){fit.shift[0], fit.shift[1], fit.shift[2], fit.scale});
    const SideNames from_names = {"From", "FromSlots", "from_side", "from_part"},
                    to_names = {"To", "ToSlots", "to_side", "to_part"};
    size_t to_places = places_to_try(to), pairs = places_to_try(from) * to_places;
    for (uint32_t done = 0, run = 0; done < count; done += run)
        for (size_t pair = 0; pair < pairs; pair++) {
            uint32_t id = first + done;
            uint32_t from_run =
                point_at(program, device, from, from_names, id, done, pair / to_places);
            uint32_t to_run = point_at(program, device, to, to_names, id, done, pair % to_places);
            run = MIN(count - done, MIN(from_run, to_run));
            program_buffer(program, "Sources", &device->word_sources);
            program_uint(program, "first_id", id);
            program_uint(program, "count", run);
            program_run(program, run);
        }
}

void store_transfer(Store *to, Store *from, Fit fit) {
    move(to->device, (Side){to, &to->layout}, (Side){from, &from->layout}, 0,
         MIN(to->count, from->count), fit);
}

// Returns the size of the rows.
static size_t reserve_rows(Device *device, const Layout *layout, uint32_t count) {
    size_t size = (size_t)count * layout->words * sizeof(Word);
    buffer_resize_small(&device->rows, MAX(size, device->rows.size));
    return size;
}

void store_read(Store *store, uint32_t first, uint32_t count, Word *rows) {
    Device *device = store->device;
    Layout whole = store->layout;
    for (uint32_t i = 0; i < whole.count; i++) whole.fields[i].absent = 0;
    size_t size = reserve_rows(device, &whole, count);
    move(device, (Side){NULL, &whole}, (Side){store, &whole}, first, count, (Fit){0});
    readback_now(&device->readback, &device->rows, size, rows);
}

void store_write(Store *store, uint32_t first, uint32_t count, const Layout *layout,
                 const Word *rows) {
    Device *device = store->device;
    buffer_write(&device->rows, 0, reserve_rows(device, layout, count), rows);
    move(device, (Side){store, &store->layout}, (Side){NULL, layout}, first, count, (Fit){0});
}

void store_download(Store *store, uint32_t first, uint32_t count, const Layout *layout,
                    Staging *block) {
    Device *device = store->device;
    size_t size = reserve_rows(device, layout, count);
    move(device, (Side){NULL, layout}, (Side){store, &store->layout}, first, count, (Fit){0});
    staging_download(block, size, &device->rows);
}

void store_upload(Store *store, uint32_t first, uint32_t count, const Layout *layout,
                  Staging *block, size_t offset) {
    Device *device = store->device;
    staging_upload(block, offset, reserve_rows(device, layout, count), &device->rows);
    move(device, (Side){store, &store->layout}, (Side){NULL, layout}, first, count, (Fit){0});
}

static bool read_rows(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    (void)error;
    store_read(rows->context, first, count, out);
    return true;
}

Rows store_rows(Store *store) {
    return (Rows){store->layout, store->count, read_rows, store};
}

// Rows on their way from a file to a store.
typedef struct {
    Rows *rows;
    Error *error;
    Word *words;
    uint32_t first, count;
    bool ok;
} Batch;

static void *read_batch(void *cookie) {
    Batch *batch = cookie;
    batch->ok = !batch->count || batch->rows->read(batch->rows, batch->first, batch->count,
                                                   batch->words, batch->error);
    return NULL;
}

bool store_load(Store *store, Rows *rows, Error *error) {
    uint32_t most = MIN(rows_batch(&rows->layout), rows->count);
    size_t size = (size_t)most * rows->layout.words * sizeof(Word);
    Batch ready = {rows, error, fenced_new(size), 0, most}, next = {rows, error, fenced_new(size)};
    if (!ready.words || !next.words) abort(); // Out of memory.
    read_batch(&ready);
    while (ready.ok && ready.count) {
        next.first = ready.first + ready.count;
        next.count = MIN(most, rows->count - next.first);
        pthread_t reader;
        bool reads_ahead = next.count && pthread_create(&reader, NULL, read_batch, &next) == 0;
        if (ready.first < store->count)
            store_write(store, ready.first, MIN(ready.count, store->count - ready.first),
                        &rows->layout, ready.words);
        if (reads_ahead)
            pthread_join(reader, NULL);
        else
            read_batch(&next);
        SWAP(ready, next);
        if (ready.ok && ready.count && interrupted)
            ready.ok = fail(error, "loading was interrupted");
    }
    fenced_free(ready.words);
    fenced_free(next.words);
    return ready.ok;
}
