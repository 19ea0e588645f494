// A request to open something, with its scene and snapshot read. open.c makes a plan of it.
#pragma once

#include "run/open.h"

typedef struct {
    const char *target; // A behaviour, or null for the running one.
    bool is_saved;      // A file gave the target, and not the user.
    const char *load;   // A point file or a snapshot, or null.
    const char *columns;
    Scene scene;       // With a snapshot's settings among its keys.
    Pairs keys_to_set; // The scene's, less the entries that parts have taken out.
    Snapshot *snapshot;
    const Pairs *code; // The snapshot's, if that chooses the behaviour. Or null.
    Strings notices;   // To give once it has worked.
} Opening;

// Fills a zeroed opening. Free it even after a failure.
bool opening_read(Opening *opening, const Request *request, Error *error);
void opening_free(Opening *opening, const Request *request);
// Tells the user what they should know, once the layer has opened it.
void opening_advise(Layer *layer, const Opening *opening, const Request *request, bool switched);
