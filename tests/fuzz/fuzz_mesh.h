// What the fuzz targets of meshes share.
#pragma once

#include "fuzz.h"

#include "meshes/model.h"

static inline void fuzz_mesh(ModelReader *read, const char *path, const uint8_t *bytes,
                             size_t size) {
    fuzz_put_file(path, bytes, size);
    Model model = {0};
    Error error = {0};
    fuzz_check(read(path, &model, &error), &error);
    model_free(&model);
}
