// Shares a piece of work among the processor's cores.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// How many shares to make of `amount`, so that each has a core and at least `least` of it.
size_t parallel_shares(size_t amount, size_t least);
// Calls `work` on each of `count` items of `size` bytes at once, and waits for all.
void parallel_each(void (*work)(void *item), void *items, size_t count, size_t size);
// As memcpy. One core cannot move megabytes as fast as the memory can.
void parallel_copy(void *to, const void *from, size_t size);
// The same from an open file, whose position stays as it is. False if not all of it could be read.
bool parallel_read(void *to, int file, size_t offset, size_t size);
