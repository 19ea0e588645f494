#include "fuzz_mesh.h"

// The input can name itself as its library of materials.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_mesh(obj_read, "input.obj", bytes, size);
    return 0;
}
