// The `.motes` container: named values, a plugin's data block and the particles, checksummed.
// docs/files.md gives the format.
#pragma once

#include "base/layout.h"

enum { SNAPSHOT_DATA_LIMIT = 64 << 20 };

typedef struct {
    Pairs state; // Everything that is neither a particle nor plugin data, as text.
    void *data;
    uint32_t data_size;
    Rows rows;
} Snapshot;

bool snapshot_save(const char *path, Snapshot *snapshot, Error *error);

// Checks all but the particles, whose checksum fails the read of the last row.
Snapshot *snapshot_open(const char *path, Error *error);
// Only for what snapshot_open returned.
void snapshot_close(Snapshot *snapshot);
