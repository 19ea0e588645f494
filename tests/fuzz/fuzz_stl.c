#include "fuzz_mesh.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_mesh(stl_read, "input.stl", bytes, size);
    return 0;
}
