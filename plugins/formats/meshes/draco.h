// Unpacks a mesh that Draco has compressed. That library is in C++.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

// Null if the bytes are no such mesh.
DracoMesh *draco_open(const char *bytes, size_t size, size_t *vertices, size_t *corners);
void draco_close(DracoMesh *mesh);
void draco_corners(const DracoMesh *mesh, double *out);
// Gives `width` numbers for each vertex, as they are stored. Returns 0 if there are none.
int draco_attribute(DracoMesh *mesh, uint32_t id, size_t width, double *out);

#ifdef __cplusplus
}
#endif
