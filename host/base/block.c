// A large block is a private mapping of a file. The kernel copies a page when it is first written,
// by any thread or system call, and /proc/self/pagemap tells which pages those are.
#include "base/block.h"

#include "lib/memory.h"

#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Below this size, copying all of a block is quicker than asking what changed.
enum { SMALLEST_MAPPED = 256 << 10 };

// -1 on a kernel that has no such file.
static int page_map(void) {
    static int descriptor = -2;
    if (descriptor == -2) descriptor = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    return descriptor;
}

static bool map_twice(Block *block) {
    int file = memfd_create("motes-block", MFD_CLOEXEC);
    bool sized = file >= 0 && ftruncate(file, (off_t)block->size) == 0;
    if (sized) {
        block->saved = mmap(NULL, block->size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        block->bytes = mmap(NULL, block->size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
        if (block->saved == MAP_FAILED || block->bytes == MAP_FAILED) abort();
    }
    if (file >= 0) close(file);
    return sized;
}

Block *block_create(const void *bytes, size_t size) {
    Block *block = memory_copy(&(Block){.references = 1, .size = size}, sizeof *block);
    block->copy_on_write = size >= SMALLEST_MAPPED && page_map() >= 0 && map_twice(block);
    if (!block->copy_on_write) block->bytes = memory_new(size);
    if (bytes && size) memcpy(block->copy_on_write ? block->saved : block->bytes, bytes, size);
    return block;
}

Block *block_share(Block *block) {
    if (block) block->references++;
    return block;
}

void block_release(Block *block) {
    if (!block || --block->references) return;
    if (block->copy_on_write) {
        munmap(block->bytes, block->size);
        munmap(block->saved, block->size);
    } else {
        free(block->bytes);
        free(block->saved);
    }
    free(block);
}

// A page that has been written is swapped out, or else present and no longer the file's.
static bool was_written(uint64_t page_map_entry) {
    enum { FILE_PAGE = 1, SWAPPED = 2, PRESENT = 4 };
    uint64_t flags = page_map_entry >> 61;
    return flags & (SWAPPED | PRESENT) && !(flags & FILE_PAGE);
}

// Makes the two views alike again. The pages that were written go to the file only if `keep`.
static void settle_pages(Block *block, bool keep) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), count = DIVIDE_UP(block->size, page);
    uint64_t *entries = memory_resize(NULL, count * sizeof *entries);
    off_t first_entry = (off_t)((uintptr_t)block->bytes / page * sizeof *entries);
    bool known = pread(page_map(), entries, count * sizeof *entries, first_entry) ==
                 (ssize_t)(count * sizeof *entries);
    for (size_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && (!known || was_written(entries[end]));) end++;
        if (end == first) continue;
        char *written = (char *)block->bytes + first * page;
        if (keep) memcpy((char *)block->saved + first * page, written, (end - first) * page);
        madvise(written, (end - first) * page, MADV_DONTNEED);
    }
    free(entries);
}

void block_checkpoint(Block *block) {
    if (!block->saved) block->saved = memory_new(block->size);
    if (block->copy_on_write)
        settle_pages(block, true);
    else
        memcpy(block->saved, block->bytes, block->size);
}

void block_roll_back(Block *block) {
    if (block->copy_on_write)
        settle_pages(block, false);
    else
        memcpy(block->bytes, block->saved, block->size);
}
