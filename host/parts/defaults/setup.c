// Hands a shader's defaults to the settings, where a plugin, a scene and the user all win over
// them.
#include "run/setup.h"

#include "parts/defaults/defaults.h"

static void suggest(const Behaviour *behaviour, Pairs *keys) {
    const Pairs *defaults = defaults_of(&behaviour->shader->outline);
    if (defaults)
        array_each (key, defaults) pairs_set(keys, key->name, key->value);
}

const SetupHooks defaults_setup = {.suggest = suggest};
