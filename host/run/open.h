// Starts a behaviour, a scene, a snapshot or a point file.
#pragma once

#include "run/layer.h"
#include "run/snapshot.h"

// What to run. Every member may be null.
typedef struct {
    const char *target; // As on the command line. Null for the running behaviour, or the default.
    const char *load;
    const char *columns; // Names for the columns of that file.
    const Pairs *grids;  // Tables, and the files to load into them.
    const Pairs *flags;  // Parameters and settings that win over everything else.
    bool keep;           // Carry the running state over.
    bool is_preset;      // The target is a scene for the running code, whatever it names.
    Watch *tried;        // If it fails, this gains the files that a fix might be saved to.
    Layer *keeper;       // As in a Plan.

    // For a layer that the main one's scene or snapshot asks for.
    bool is_saved;      // The target is a file's word, and not the user's.
    const Scene *outer; // That scene's keys for this layer. They win over those of its own.
    Snapshot *snapshot; // This layer's part of the snapshot that `load` names.
} Request;

bool layer_open(Layer *layer, const Request *request, Error *error);
