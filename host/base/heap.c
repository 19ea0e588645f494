#include "base/heap.h"

#include "lib/memory.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

// Address space, of which only the pages in use take memory.
static const size_t RESERVE_BYTES = (size_t)1 << 36;
static char *_Atomic reserve;

void heap_abandon(void) {
    void *pages = mmap(NULL, RESERVE_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) abort();
    reserve = pages;
}

bool heap_is_abandoned(void) {
    return reserve != NULL;
}

// The rest takes the place of glibc's functions in the whole process. Sanitizers bring their own.
#ifndef MOTES_SANITIZED
#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *block, size_t size) __asm__("__libc_realloc");
void *glibc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
void glibc_free(void *block) __asm__("__libc_free");

static atomic_size_t reserve_used;

// The block is zeroed, is never used twice, and has its size in the word before it.
static void *take_from_reserve(size_t alignment, size_t size) {
    alignment = MAX(alignment, 16);
    if (size > RESERVE_BYTES) return NULL;
    size_t start = atomic_fetch_add(&reserve_used, size + 2 * alignment);
    if (start + size + 2 * alignment > RESERVE_BYTES) return NULL;
    char *block = reserve + start + 2 * alignment;
    block -= (uintptr_t)block % alignment;
    ((size_t *)block)[-1] = size;
    return block;
}

void *malloc(size_t size) {
    return reserve ? take_from_reserve(0, size) : glibc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return reserve ? take_from_reserve(0, count * size) : glibc_calloc(count, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return reserve ? take_from_reserve(alignment, size) : glibc_memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = aligned_alloc(alignment, size);
    return *block ? 0 : ENOMEM;
}

void *realloc(void *old, size_t size) {
    if (!reserve) return glibc_realloc(old, size);
    void *block = take_from_reserve(0, size);
    if (!old || !block) return block;
    bool is_from_reserve = (uintptr_t)old - (uintptr_t)reserve < RESERVE_BYTES;
    size_t old_size = is_from_reserve ? ((size_t *)old)[-1] : malloc_usable_size(old);
    return memcpy(block, old, MIN(size, old_size));
}

void free(void *block) {
    if (!reserve) glibc_free(block);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
#endif
