// What a run is at one instant, as a list of named resources: the particles, the clock, the
// plugin's data block and so on. Migration, history, snapshots, statistics and the count of memory
// all loop over this list, and know no resource by name. step/resources.h says which there are.
#pragma once

#include "base/block.h"
#include "state/store.h"

enum {
    // Steps change it, so history copies it and `rewind` brings it back. Any other is only shared.
    RESOURCE_CHANGES = 1,
    // `reset` makes it afresh.
    RESOURCE_RESTARTS = 2,
    // Only the behaviour that made it can read it, so it does not carry over to another.
    RESOURCE_PRIVATE = 4,
    // `stats` and --log cover its fields.
    RESOURCE_MEASURED = 8,
};

enum { RESOURCE_NAME_SIZE = 2 * NAME_SIZE };

// A resource's contents are one of `block`, `store` and `unread`.
typedef struct {
    char name[RESOURCE_NAME_SIZE];
    unsigned traits;
    Pairs facts;  // What else is needed to make sense of the contents, such as their version.
    Block *block; // Bytes on the CPU.
    Store *store; // Rows on the GPU.
    Rows *unread; // Rows that are still in a file. Borrowed.
} Resource;

// Zeroed, it is empty. Adding to it invalidates pointers to its resources.
typedef ARRAY(Resource) State;

// The same contents, with one more owner.
Resource resource_share(const Resource *resource);
void resource_free(Resource *resource);
// Whether the contents of one could stand for the other's, with nothing to add or convert.
bool resource_same_shape(const Resource *a, const Resource *b);
// Gives a store what `from` has of each of its rows and fields.
bool resource_carry(Resource *to, const Resource *from, Fit fit, Error *error);

Resource *state_find(const State *state, const char *name);
// Takes over the resource, which replaces any of its name.
void state_put(State *state, Resource resource);
// Removes those that have any of the traits.
void state_remove(State *state, unsigned traits);
// Removes those that have none of them.
void state_keep(State *state, unsigned traits);
State state_share(const State *state);
// Makes `to` a copy that later steps do not change. Stores that `to` holds already are used again
// where they fit. It is left empty if the GPU has no room.
bool state_copy(State *to, const State *from);
void state_free(State *state);

// The memory that a copy takes.
size_t state_copy_bytes(const State *state);

// A field that can be measured, and the store that has it.
typedef struct {
    char name[RESOURCE_NAME_SIZE + NAME_SIZE]; // As users write it.
    Store *store;
    const Field *field;
} StateField;

typedef ARRAY(StateField) StateFields;

// Every such field, valid while the state is. The caller frees the array.
StateFields state_fields(const State *state);
// In any letter case, if no name matches exactly.
bool state_find_field(const State *state, const char *name, StateField *found, Error *error);
