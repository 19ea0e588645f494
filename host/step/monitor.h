// What shaders report back: a loop that ran too long, a false `:still`, a feature's fault, and
// prints. shaders/behaviour/guard.glsl writes the record. Once it holds a fault, every guarded
// program does nothing until it is cleared.
#pragma once

#include "base/messages.h"
#include "behaviour/shader.h"

// Zeroed, it must be cleared before use.
typedef struct {
    Buffer record;
    Readback readback;
    double next_check;   // On the wall clock.
    uint32_t fault_step; // After monitor_check has failed.
} Monitor;

void monitor_clear(Monitor *monitor);
void monitor_free(Monitor *monitor);
// Whether a pass of this shader can report a fault.
bool monitor_can_fault(const Shader *shader);
// Passes prints on, and fails if there is a fault. Without `wait` it takes only what has already
// arrived, and sends for more. `budget` is the loop budget, for the message.
bool monitor_check(Monitor *monitor, const Shader *shader, uint32_t budget, bool wait,
                   Messages *messages, Error *error);
