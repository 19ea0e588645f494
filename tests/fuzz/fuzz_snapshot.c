// The input is a list of edits to a good snapshot. Its first checksum is then put right, for either
// version, since no fuzzer would guess it and the parsing that matters lies behind it.
#include "fuzz.h"

#include "run/snapshot.h"

#include <xxhash.h>

static bool read_zeros(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    (void)first;
    (void)error;
    memset(out, 0, sizeof(Word) * rows->layout.words * count);
    return true;
}

static Text good_snapshot(void) {
    Chunk chunks[] = {{"particles", .rows = {.count = 2, .read = read_zeros}},
                      {"data", .block = block_create("data", 4)}};
    layout_add(&chunks[0].rows.layout, "position", (Type){SCALAR_FLOAT, 3});
    layout_add(&chunks[0].rows.layout, "u", (Type){SCALAR_UINT, 1});
    pairs_set(&chunks[0].facts, "a", "1");
    pairs_set(&chunks[0].facts, "b", "");
    Snapshot snapshot = {.chunks = {chunks, COUNT_OF(chunks)}};
    Error error = {0};
    Text file = {0};
    if (!snapshot_save("good.motes", &snapshot, &error) ||
        !file_read("good.motes", 256, &file, &error))
        abort();
    pairs_free(&chunks[0].facts);
    block_release(chunks[1].block);
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static Text good;
    if (!good.length) good = good_snapshot();
    uint32_t file[64] = {0};
    memcpy(file, good.data, good.length);
    for (size_t i = 0; i + 1 < size; i += 2) ((uint8_t *)file)[bytes[i]] = bytes[i + 1];
    size_t described =
        file[2] == 1 ? 32 + 76 * (size_t)file[4] + file[6] + file[7] : 40 + (size_t)file[6];
    if (described + sizeof(uint64_t) <= sizeof file)
        memcpy((char *)file + described, &(uint64_t){XXH3_64bits(file, described)},
               sizeof(uint64_t));
    fuzz_put_file("input.motes", file, size % 2 ? bytes[size - 1] : good.length);

    Error error = {0};
    Snapshot *snapshot = snapshot_open("input.motes", &error);
    bool ok = snapshot;
    if (snapshot)
        array_each (chunk, &snapshot->chunks)
            ok = ok && (chunk->block || fuzz_read_rows(&chunk->rows, &error));
    fuzz_check(ok, &error);
    snapshot_close(snapshot);
    return 0;
}
