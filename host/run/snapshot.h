// The `.motes` container: a list of named, checksummed chunks. It knows nothing of what they mean,
// so a new kind of state needs no new format. docs/files.md gives the bytes.
#pragma once

#include "base/block.h"
#include "base/rows.h"

// The chunk whose facts are the behaviour's name, its parameters and the settings.
#define SNAPSHOT_RUN "run"

enum { SNAPSHOT_BLOCK_LIMIT = 64 << 20 };

// A chunk's contents are `block` if that is not null, or else `rows` if those have any field.
typedef struct {
    const char *name;
    Pairs facts;
    Block *block;
    Rows rows;
} Chunk;

typedef struct {
    ARRAY(Chunk) chunks;
} Snapshot;

bool snapshot_save(const char *path, Snapshot *snapshot, Error *error);

// Opens a file of any version, as today's chunks. It checks all but the rows, whose checksum fails
// the read of the last one.
Snapshot *snapshot_open(const char *path, Error *error);
// Only for what snapshot_open returned.
void snapshot_close(Snapshot *snapshot);
// Reads all of a file, and fails if any of it is damaged.
bool snapshot_verify(const char *path, Error *error);
// Null if there is no chunk of that name.
Chunk *snapshot_find(const Snapshot *snapshot, const char *name);
