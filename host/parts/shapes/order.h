// Puts a long list of shapes in rough order: from near to far, and at each depth across the
// picture. The pixels that are being drawn then stay in the cache, and more of what is hidden is
// turned away early. No picture depends on the order.
#pragma once

#include "glsl/kernels.h"

enum { COUNTING, SUMMING, PLACING }; // The phases of a counting sort.

// Zeroed, it has room for nothing.
typedef struct {
    Buffer bins, unsorted;
} Order;

// Where a list is in its buffer, in words. Each entry starts with a slot of the queue.
typedef struct {
    const Buffer *buffer;
    uint32_t count_at, first, entry_words;
    uint32_t most; // Entries.
} ShapeList;

#define ORDER_KERNELS "shapes/order"

// Makes ready for a list of up to so many entries, if that is long enough to gain.
bool order_reserve(Order *order, Kernels *kernels, uint64_t entries, Error *error);
bool order_is_worthwhile(uint64_t entries);
// `sort` is the kernel ORDER_KERNELS/sort, which has been given the view and the queue.
void order_list(const Order *order, Program *sort, ShapeList list);
void order_free(Order *order);
