// Allocation that does not fail, and a growable array. Only for sizes that motes itself bounds.
#pragma once

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(x, low, high) MIN(MAX(x, low), high)
#define DIVIDE_UP(a, b) ((a) / (b) + ((a) % (b) != 0))

#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __typeof__(a) swapped_ = (a);                                                              \
        (a) = (b);                                                                                 \
        (b) = swapped_;                                                                            \
    } while (0)

// Zeroed.
void *memory_new(size_t size) __attribute__((returns_nonnull, malloc));
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t size) __attribute__((returns_nonnull));

// A zeroed array is empty. Growing it invalidates pointers to its items.
#define ARRAY(T)                                                                                   \
    struct {                                                                                       \
        T *items;                                                                                  \
        size_t count, capacity;                                                                    \
    }

void *array_grown(void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

#define array_push(a, ...)                                                                         \
    do {                                                                                           \
        __typeof__(*(a)->items) pushed_ = __VA_ARGS__;                                             \
        (a)->items =                                                                               \
            array_grown((a)->items, (a)->count, &(a)->capacity, sizeof(__typeof__(pushed_)));      \
        (a)->items[(a)->count++] = pushed_;                                                        \
    } while (0)

#define array_each(item, a)                                                                        \
    for (__typeof__(*(a)->items) *item = (a)->items; item && item < (a)->items + (a)->count; item++)

#define array_remove(a, item)                                                                      \
    memmove(item, (item) + 1, (size_t)((char *)((a)->items + --(a)->count) - (char *)(item)))

#define array_free(a) (free((a)->items), (a)->items = NULL, (a)->count = (a)->capacity = 0)
