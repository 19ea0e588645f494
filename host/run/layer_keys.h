// The names by which flags, scenes and commands reach a layer: `layers.NAME` says what it runs, and
// `NAME/` in front of any other key gives that to the layer.
#pragma once

#include "lib/error.h"

#define KEY_LAYERS "layers."

// Whether the key is of either kind.
bool layer_keys_has(const char *key);
// The layer's name in a key, in lower case, or null if it has none. `*rest` is the key without any
// such name. The name may follow a section, as in "parameters.sparks/gravity". The caller frees
// both.
char *layer_keys_split(const char *key, char **rest);
// The key with its layer's name in front, or with none if that is the main layer. The caller frees
// it.
char *layer_keys_tidy(const char *key);
// Those of the tidy keys that are for one layer, without its name.
Pairs layer_keys_of(const Pairs *keys, const char *layer);
