// Memory for a plugin to fill. A write past its end crashes the plugin's hook, which the host
// outlives, and does not corrupt the heap.
#pragma once

#include <stddef.h>

// Zeroed. Null if there is not enough memory.
void *fenced_new(size_t size);
// Accepts null.
void fenced_free(void *block);
