// Calls a plugin's hooks, and survives one that crashes, exits or never returns.
#pragma once

#include "base/block.h"
#include "base/messages.h"
#include "behaviour/behaviour.h"

typedef enum {
    HOOK_START,
    HOOK_CONFIGURE,
    HOOK_FILL,
    HOOK_BEFORE_STEP,
    HOOK_POINTER,
    HOOK_KEY,
    HOOK_MARKERS
} Hook;

enum { HOOKS_MAX_MARKERS = 256 };

// In a suggestion's `line`: it lasts only until `configure` next runs.
enum { HOOKS_FROM_CONFIGURE = -1 };

// Starts each message that is the host's refusal of a call, and not something that the hook said.
#define HOOKS_REFUSAL "a hook of "

typedef struct {
    float position[3], radius, color[3];
} Marker;

typedef ARRAY(Marker) Markers;

// Some rows of one field, as a hook asks for them.
typedef struct {
    const char *field; // A particle's, or TABLE.FIELD.
    uint32_t first, count;
    Type type; // Of the hook's own values.
} FieldRange;

// How hooks reach the particles and the tables. step/hook_rows.h has the functions.
typedef struct {
    void *context;
    // What `get` gives for a table's field. Returns 0 for any other name.
    uint32_t (*get)(void *context, const char *name, double *values, uint32_t capacity);
    // Each range is checked before it is read or written.
    bool (*check)(void *context, const FieldRange *range, bool writes, Error *error);
    bool (*read)(void *context, const FieldRange *range, void *values, Error *error);
    bool (*write)(void *context, const FieldRange *range, const void *values, Error *error);
} HookRows;

// What hooks can know of the session, which is above them.
typedef struct {
    const Params *settings; // Borrowed.
    // Whether a hook may queue this line.
    bool (*check_command)(const char *line, Error *error);
} HookSession;

typedef struct {
    motes_host host;      // The caller fills in the facts about the simulation.
    Block *data;          // The plugin's data block.
    const void *argument; // The chunk or the event.
    Strings *messages;    // Gains what the hook says.
    Markers *markers;     // For HOOK_MARKERS.
    HookRows rows;
    HookSession session;
} HookCall;

// As in motes_plugin_info.
const char *hooks_name(Hook hook);
// Does nothing if there is no such hook. After a failure, the data, the parameters and the queue of
// commands are as they were.
bool hooks_call(Behaviour *behaviour, Hook hook, const HookCall *call, Error *error);
// Where a hook that takes long is named while it still runs. It may be null.
void hooks_report_slow_to(Messages *messages);
