#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_points("input.npy", (PointOptions){0}, bytes, size);
    fuzz_points("input.npy", (PointOptions){.updates = true, .table_size = (uint32_t[]){3, 2, 1}},
                bytes, size);
    return 0;
}
