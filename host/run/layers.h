// The layers that run beside the main one. Each is a whole run. The list of them is part of the
// main layer's setup, so a plan builds new ones beside the old, and `undo` brings back one that has
// gone.
#pragma once

#include "run/open.h"

enum { LAYERS_MOST = 8 }; // Besides the main one.

Layers layers_copy(const Layers *layers);
void layers_free(Layers *layers);
bool layers_have(const Layers *layers, const Layer *layer);
// The layer, and then those that run beside it. A command may change them, but not this list.
Layers layers_all(Layer *layer);
// Null if none has that name, in any letter case.
Layer *layers_named(const Layers *layers, const char *name);
// The same among all of a session's, with an error that lists them.
Layer *layers_find(const Shared *shared, const char *name, Error *error);
// A number that changes with anything that a picture or a snapshot of them all depends on.
uint64_t layers_version(const Layer *layer);

// Builds a layer for a plan of the main one, in place of any of that name.
bool layers_plan_open(Plan *plan, const Layer *main, const char *name, const Request *request,
                      Error *error);
void layers_plan_close(Plan *plan, const char *name);
// Makes either of those changes by itself. A null target closes the layer.
bool layers_change(Layer *main, const char *name, const char *target, Error *error);

// Whether a setting, or a keyframe of one, is the main layer's for all layers.
bool layers_share_setting(const char *name);
// Gives a layer's settings the shared values of the main one's.
void layers_mirror(Settings *settings, const Settings *leader);
