// What the writer of snapshots and the readers of each version share.
#pragma once

#include "run/snapshot.h"

#include <stdio.h>
#include <xxhash.h>

#define SNAPSHOT_MAGIC "\x89MOTES\r\n"

enum {
    SNAPSHOT_VERSION = 2,
    SNAPSHOT_MOST_CHUNKS = 256,
    SNAPSHOT_MOST_FACTS = 1 << 16,
    SNAPSHOT_TEXT_LIMIT = 16 << 20,
};

// These two are bytes of the file.
typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t count; // Of chunks, or in version 1 of particles.
} FileHeader;

typedef struct {
    uint32_t fact_count, field_count, text_size, row_count;
    uint64_t contents_size;
} ChunkHeader;

// Where a chunk's rows are, and the checksum of those that have been read.
typedef struct {
    struct SnapshotReader *reader;
    uint64_t start;
    XXH3_state_t *hash;
} RowsInFile;

typedef struct SnapshotReader {
    Snapshot snapshot; // First, so that snapshot_close finds the rest.
    char *path;
    FILE *stream;
    uint64_t size;
    XXH3_state_t *hash; // Of what has been read since the last checksum.
} SnapshotReader;

XXH3_state_t *snapshot_new_hash(void);
bool snapshot_check_text(const char *path, uint64_t fact_count, uint64_t text_size, Error *error);

// Each of these reads from where the last left off.
bool snapshot_get(SnapshotReader *reader, void *bytes, size_t size, Error *error);
// `what` is what the checksum covers, for the message.
bool snapshot_get_checksum(SnapshotReader *reader, const char *what, Error *error);
bool snapshot_get_block(SnapshotReader *reader, uint64_t size, Chunk *chunk, Error *error);
// Skips the rows that the chunk describes, and their checksum, leaving them to be read later.
bool snapshot_skip_rows(SnapshotReader *reader, Chunk *chunk, Error *error);
// The result is valid until the next chunk is added.
Chunk *snapshot_add_chunk(SnapshotReader *reader, const char *name);
// Reads `count` names and values from text in which each ends with a NUL, and moves `*text` on.
bool snapshot_parse_facts(const char **text, const char *end, uint32_t count, Pairs *facts);
bool snapshot_add_field(Layout *layout, const char *name, const char *type, unsigned long absent);
bool snapshot_fail_corrupt(const SnapshotReader *reader, const char *why, Error *error);

// Reads all that follows the file's header.
bool snapshot_read_version_1(SnapshotReader *reader, uint32_t particle_count, Error *error);
