// A mapping has a page that holds its length, the pages of the block, and the fence.
#include "base/fenced.h"

#include "lib/memory.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 16, FENCE_BYTES = 1 << 20 };

void *fenced_new(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size = DIVIDE_UP(MAX(size, 1), ALIGNMENT) * ALIGNMENT;
    size_t usable = page + DIVIDE_UP(size, page) * page, length = usable + FENCE_BYTES;
    char *mapping = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return NULL;
    madvise(mapping, usable, MADV_HUGEPAGE); // A large block then takes far fewer page faults.
    memcpy(mapping, &length, sizeof length);
    mprotect(mapping, page, PROT_READ);
    mprotect(mapping + usable, FENCE_BYTES, PROT_NONE);
    return mapping + usable - size;
}

void fenced_free(void *block) {
    if (!block) return;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), length = 0;
    char *mapping = (char *)block - (uintptr_t)block % page - page;
    memcpy(&length, mapping, sizeof length);
    munmap(mapping, length);
}
