#include "parts/shapes/room.h"
#include "parts/shapes/shapes.h"

enum { ENTRY_SIZE = 8, PLACED_VECTORS = 8, PLACED_SIZE = 16 * PLACED_VECTORS };
enum { MOST_BYTES = 512 << 20 }; // Of the entries, and of the placed sprites.
// Listing a sprite's tiles is shared among invocations, while there are too few to fill the GPU.
enum { FULL_GPU = 1 << 18, MOST_SHARERS = 64, TILES_FOR_A_SHARER = 256 };
enum { LONGEST_RUN = 16 }; // Of entries that are read at once, which may go past the last.
enum { TILE_DEPTHS = 16 }; // The bins of each tile.
enum { CHUNK = 1024, CHUNK_SIZE = 16 }; // The most entries in a chunk, and its bytes.

static size_t tile_count(const Look *look) {
    return (size_t)DIVIDE_UP(look->width, TILE) * DIVIDE_UP(look->height, TILE);
}

static size_t bins_size(const Look *look) {
    return tile_count(look) * TILE_DEPTHS * sizeof(Word);
}

static size_t most_chunks(const Tiles *tiles, const Look *look) {
    return tile_count(look) + tiles->most_entries / CHUNK;
}

// The sprites are placed again as they are listed, by code that may round another way.
static uint64_t with_spare(uint64_t entries) {
    return entries + entries / 16 + 4096;
}

static uint32_t sharers_for(TileLoad load) {
    uint32_t sharers = MOST_SHARERS;
    while (sharers > 1 && sharers * load.shapes > FULL_GPU) sharers /= 2;
    return sharers;
}

// A software renderer is quicker sprite by sprite.
bool tiles_suit(const Drawing *drawing) {
    const Gpu *gpu = drawing->world->device->gpu;
    if (!drawing->style->is_translucent || drawing->picks) return false;
    return gpu_is_forced(gpu, "tiles") || (gpu->fast && !gpu->software);
}

bool tiles_can_take(const Drawing *drawing, TileLoad load) {
    size_t most = MIN(drawing->world->device->gpu->block_limit, MOST_BYTES);
    if (load.largest > (double)sharers_for(load) * TILES_FOR_A_SHARER * TILE * TILE) return false;
    if (with_spare(load.entries) * ENTRY_SIZE > most) return false;
    return load.sprites * PLACED_SIZE <= most && bins_size(drawing->look) <= most;
}

bool tiles_reserve(Tiles *tiles, const Drawing *drawing, TileLoad load, Error *error) {
    static const Define defines[] = {DEFINE(SMALL),          DEFINE(TILE),
                                     DEFINE(PLACED_VECTORS), DEFINE(TILE_DEPTHS),
                                     DEFINE(CHUNK),          DEFINE(LONGEST_RUN),
                                     DEFINE(COUNTING),       DEFINE(SUMMING),
                                     {"SPRITES", 1},         {0}};
    Device *device = drawing->world->device;
    const Look *look = drawing->look;
    if (!kernels_require(&device->kernels, (KernelSet){TILE_KERNELS, defines}, error)) return false;
    tiles->most_entries = (uint32_t)with_spare(load.entries);
    tiles->sharers = sharers_for(load);
    size_t most = device->gpu->block_limit;
    return buffer_resize(&tiles->bins, bins_size(look), error) &&
           make_room(&tiles->entries, (size_t)tiles->most_entries * ENTRY_SIZE, most, error) &&
           make_room(&tiles->placed, load.sprites * PLACED_SIZE, most, error) &&
           make_room(&tiles->chunks, (1 + most_chunks(tiles, look)) * CHUNK_SIZE, most, error);
}

static void bind_lists(const Tiles *tiles, Program *program) {
    program_buffer(program, "Entries", &tiles->entries);
    program_buffer(program, "Chunks", &tiles->chunks);
    program_buffer(program, "Placed", &tiles->placed);
    program_uint(program, "entry_room", tiles->most_entries - LONGEST_RUN);
}

void tiles_list(const Tiles *tiles, const Drawing *drawing, Program *list, uint64_t slots) {
    device_zero(drawing->world->device, &tiles->bins);
    buffer_write(&tiles->chunks, 0, CHUNK_SIZE, (char[CHUNK_SIZE]){0});
    bind_lists(tiles, list);
    program_buffer(list, "Bins", &tiles->bins);
    program_uint(list, "sharers", tiles->sharers);
    for (uint32_t phase = COUNTING; phase <= PLACING; phase++) {
        program_uint(list, "phase", phase);
        program_run(list, phase == SUMMING ? tile_count(drawing->look) : slots * tiles->sharers);
    }
}

void tiles_draw(const Tiles *tiles, const Drawing *drawing, Program *pass) {
    bind_lists(tiles, pass);
    program_run(pass, most_chunks(tiles, drawing->look) * TILE * TILE);
}

void tiles_free(Tiles *tiles) {
    buffer_destroy(&tiles->bins);
    buffer_destroy(&tiles->entries);
    buffer_destroy(&tiles->chunks);
    buffer_destroy(&tiles->placed);
}
