// The functions of `motes_host`, which a hook calls. Only hooks.c uses this.
#pragma once

#include "behaviour/hooks.h"

// A hook that is under way.
typedef struct {
    HookCall call; // First, so that the plugin's `motes_host *` leads back here.
    Behaviour *behaviour;
    Hook hook;
    bool has_put;
    Params before; // As they were before the hook's first change.
    double seconds_before_ending;
    bool is_called_slow;
} RunningHook;

// Fills in the functions of its `call.host`.
void hook_host_connect(RunningHook *running);
