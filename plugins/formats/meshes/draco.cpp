#include "meshes/draco.h"

#include <draco/compression/decode.h>

struct DracoMesh : draco::Mesh {};

DracoMesh *draco_open(const char *bytes, size_t size, size_t *vertices, size_t *corners) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes, size);
    auto mesh = std::make_unique<DracoMesh>();
    if (!draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get()).ok()) return nullptr;
    *vertices = mesh->num_points();
    *corners = size_t{3} * mesh->num_faces();
    return mesh.release();
}

void draco_close(DracoMesh *mesh) {
    delete mesh;
}

void draco_corners(const DracoMesh *mesh, double *out) {
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->face(face)) *out++ = corner.value();
}

int draco_attribute(DracoMesh *mesh, uint32_t id, size_t width, double *out) {
    int32_t index = mesh->GetAttributeIdByUniqueId(id);
    if (index < 0) return 0;
    draco::PointAttribute *attribute = mesh->attribute(index);
    attribute->set_normalized(false);
    for (draco::PointIndex point(0); point < mesh->num_points(); ++point, out += width)
        if (!attribute->ConvertValue(attribute->mapped_index(point), static_cast<int8_t>(width),
                                     out))
            return 0;
    return 1;
}
