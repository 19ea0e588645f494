// What shaders report back: a loop that ran too long, and prints. shaders/kernel/guard.glsl
// writes the record. Once it holds a fault, every guarded kernel does nothing until it is cleared.
#pragma once

#include "behaviour/shader.h"
#include "sim/store.h"

typedef struct {
    char *file;
    int line;
    uint32_t step;
    char *text; // Such as "p.position = 1, 2, 3".
} Print;

typedef ARRAY(Print) Prints;
void prints_free(Prints *prints);

// Zeroed, it must be cleared before use.
typedef struct {
    Buffer record;
    Readback readback;
    uint32_t fault_step; // After monitor_check has failed.
} Monitor;

void monitor_clear(Monitor *monitor);
void monitor_free(Monitor *monitor);
// Takes what has been reported. Without `wait` that is only what has already arrived, and more is
// sent for. `prints` may be null. `budget` is for the message.
bool monitor_check(Monitor *monitor, const Shader *shader, uint32_t budget, bool wait,
                   Prints *prints, Error *error);
