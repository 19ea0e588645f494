#include "fuzz_mesh.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_mesh(ply_read_faces, "input.ply", bytes, size);
    return 0;
}
