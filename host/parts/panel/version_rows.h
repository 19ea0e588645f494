// Keeps the panel's list of versions up to date.
#pragma once

#include "parts/panel/readings.h"
#include "run/layer.h"

// What the list was last read for. Zeroed, it has not been.
typedef struct {
    const Layer *layer;
    uint32_t switches, restarts;
    const Shader *shader; // Only ever compared.
} VersionsRead;

// True if the list may have changed.
bool version_rows_update(VersionsRead *read, const Layer *layer, Readings *readings);
