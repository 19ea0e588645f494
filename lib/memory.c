#include "lib/memory.h"

#include <string.h>

void *memory_new(size_t size) {
    void *block = calloc(1, MAX(size, 1));
    if (!block) abort();
    return block;
}

void *memory_resize(void *block, size_t size) {
    block = realloc(block, MAX(size, 1));
    if (!block) abort();
    return block;
}

void *memory_copy(const void *block, size_t size) {
    void *copy = memory_new(size);
    return size ? memcpy(copy, block, size) : copy;
}

void *array_grown(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (items && count < *capacity) return items;
    *capacity = MAX(8, 2 * count);
    return memory_resize(items, *capacity * item_size);
}
