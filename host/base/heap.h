// A way out when a plugin has wrecked the C library's heap. glibc aborts with the heap locked, so
// without this the next `malloc` would wait for ever, and nothing could be saved.
#pragma once

#include <stdbool.h>

// From now on memory comes from a reserve, and the old heap is never touched again. That is enough
// to save and exit, but not to go on. A signal handler may call this.
void heap_abandon(void);
bool heap_is_abandoned(void);
