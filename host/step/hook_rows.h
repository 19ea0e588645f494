// Carries out a hook's `read` and `write`. What it writes waits in staging memory, and lands only
// when the hook has returned well.
#pragma once

#include "behaviour/hooks.h"
#include "state/state.h"

typedef struct World World;

// Some rows of one field, in a block.
typedef struct {
    char resource[RESOURCE_NAME_SIZE], field[NAME_SIZE];
    uint32_t first, count;
    Type type;
    Staging *block;
    size_t offset;
} Write;

// In the order in which they were made. Zeroed, there are none.
typedef struct {
    ARRAY(Write) list;
    ARRAY(Staging *) blocks;
    size_t used;       // Bytes of the last block.
    StagingPool *pool; // Where the blocks go back to.
} Writes;

// One hook's access to a world's rows.
typedef struct {
    World *world;
    const State *state; // What `get` reads, which during a build is the state that it starts from.
    Writes *writes;     // Gains what the hook writes.
} RowAccess;

HookRows hook_rows(RowAccess *access);

// Copies the rows into the world's store for that resource, or with null into all. A write that no
// longer fits, since its hook has resized the table, is left out with a notice.
void writes_land(const Writes *writes, World *world, const char *resource);
bool writes_reach(const Writes *writes, const char *resource);
// The memory that they hold.
size_t writes_bytes(const Writes *writes);
// Afterwards there are none.
void writes_free(Writes *writes);
