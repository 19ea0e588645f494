#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_points("input.csv", (PointOptions){0}, bytes, size);
    fuzz_points("input.pts", (PointOptions){.columns = size % 2 ? "-,x,y,i" : NULL}, bytes, size);
    fuzz_points("input.csv", (PointOptions){.updates = true}, bytes, size);
    fuzz_points("input.xyz", (PointOptions){.columns = "i,x,y,z"}, bytes, size);
    fuzz_points("input.csv", (PointOptions){.updates = true, .table_size = (uint32_t[]){3, 2, 1}},
                bytes, size);
    return 0;
}
