#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *path = size && *bytes == 'P' ? "input.npz" : "input.npy";
    fuzz_points(path, (PointOptions){0}, bytes, size);
    fuzz_points(path, (PointOptions){.updates = true, .table_size = (uint32_t[]){3, 2, 1}}, bytes,
                size);
    return 0;
}
