// The layers that a scene, a snapshot or the flags ask for. layer_keys.h gives the keys.
#pragma once

#include "run/open.h"

// What the main layer is being opened from.
typedef struct {
    const Scene *scene;
    const Snapshot *snapshot; // Or null,
    const char *load;         // and its file.
    const Pairs *flags;       // Or null.
    bool replaces;            // The layers that are running go, and not only those that it names.
} LayerSources;

// Builds the layers for a plan that opens all that.
bool layers_plan_sources(Plan *plan, const Layer *layer, const LayerSources *sources, Error *error);
// Opens and closes layers as the plan's scene does, where it differs from `old`.
bool layers_plan_scene(Plan *plan, const Layer *layer, const Scene *old, Error *error);
// Once a scene has taken the place of `old`: gives the values that differ to those of the layers
// `running` which go on.
bool layers_follow_scene(Layer *layer, const Layers *running, const Scene *old, Error *error);
