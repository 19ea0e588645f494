// Memory from CUDA's allocator. Its library comes with NVIDIA's driver and is opened at run time,
// so motes builds and runs without it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { CUDA_UUID_BYTES = 16, CUDA_PAGE_BYTES = 2 << 20 };

// Chooses the card with this UUID. False if there is no CUDA, or it does not see that card.
bool cuda_open(const unsigned char *uuid);
// Returns a file descriptor that holds that many bytes of the card's memory, or -1. The size is a
// multiple of CUDA_PAGE_BYTES.
int cuda_allocate(size_t size);
