#include "fuzz_mesh.h"

#include "meshes/draco.h"

#include <meshoptimizer.h>

// The libraries are not what is fuzzed, so these stand in for them.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
bool assimp_read(const char *path, Model *model, Error *error) {
    return true;
}
DracoMesh *draco_open(const char *bytes, size_t size, size_t *vertices, size_t *corners) {
    return NULL;
}
void draco_close(DracoMesh *mesh) {}
void draco_corners(const DracoMesh *mesh, double *out) {}
int draco_attribute(DracoMesh *mesh, uint32_t id, size_t width, double *out) {
    return 0;
}
int meshopt_decodeVertexBuffer(void *out, size_t count, size_t stride, const unsigned char *in,
                               size_t size) {
    return 0;
}
int meshopt_decodeIndexBuffer(void *out, size_t count, size_t stride, const unsigned char *in,
                              size_t size) {
    return 0;
}
int meshopt_decodeIndexSequence(void *out, size_t count, size_t stride, const unsigned char *in,
                                size_t size) {
    return 0;
}
void meshopt_decodeFilterOct(void *data, size_t count, size_t stride) {}
void meshopt_decodeFilterQuat(void *data, size_t count, size_t stride) {}
void meshopt_decodeFilterExp(void *data, size_t count, size_t stride) {}
// NOLINTEND(misc-unused-parameters)

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_mesh(gltf_read, "input.gltf", bytes, size);
    return 0;
}
