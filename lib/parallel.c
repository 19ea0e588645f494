#include "lib/parallel.h"

#include "lib/memory.h"

#include <pthread.h>
#include <unistd.h>

enum { MOST_SHARES = 16, MOST_COPIERS = 4, LEAST_COPY = 1 << 20 };

size_t parallel_shares(size_t amount, size_t least) {
    if (amount < 2 * least) return 1;
    size_t cores = (size_t)CLAMP(sysconf(_SC_NPROCESSORS_ONLN), 1, MOST_SHARES);
    return MIN(amount / least, cores);
}

typedef struct {
    void (*work)(void *item);
    void *item;
    pthread_t thread;
    bool has_thread;
} Task;

static void *run_task(void *context) {
    const Task *task = context;
    task->work(task->item);
    return NULL;
}

void parallel_each(void (*work)(void *item), void *items, size_t count, size_t size) {
    Task *tasks = memory_new(count * sizeof *tasks);
    for (size_t i = 0; i < count; i++) {
        tasks[i] = (Task){work, (char *)items + i * size};
        if (i) tasks[i].has_thread = !pthread_create(&tasks[i].thread, NULL, run_task, &tasks[i]);
    }
    for (Task *task = tasks; task < tasks + count; task++)
        if (task->has_thread)
            pthread_join(task->thread, NULL);
        else
            run_task(task);
    free(tasks);
}

// Bytes to be moved, from memory or else from a file.
typedef struct {
    char *to;
    size_t size; // Of what is still to come.
    const char *from;
    int file;
    off_t offset; // In either.
} Move;

static void move_share(void *item) {
    Move *move = item;
    while (move->size) {
        if (move->from) memcpy(move->to, move->from + move->offset, move->size);
        ssize_t moved = move->from ? (ssize_t)move->size
                                   : pread(move->file, move->to, move->size, move->offset);
        if (moved <= 0) return;
        move->to += moved;
        move->offset += moved;
        move->size -= (size_t)moved;
    }
}

static bool move_in_shares(Move whole) {
    Move moves[MOST_COPIERS];
    size_t shares = parallel_shares(whole.size, LEAST_COPY), count = MIN(shares, MOST_COPIERS);
    for (size_t i = 0; i < count; i++) {
        size_t first = whole.size * i / count, end = whole.size * (i + 1) / count;
        moves[i] = (Move){whole.to + first, end - first, whole.from, whole.file,
                          whole.offset + (off_t)first};
    }
    parallel_each(move_share, moves, count, sizeof *moves);
    size_t left = 0;
    for (size_t i = 0; i < count; i++) left += moves[i].size;
    return !left;
}

void parallel_copy(void *to, const void *from, size_t size) {
    move_in_shares((Move){to, size, from});
}

bool parallel_read(void *to, int file, size_t offset, size_t size) {
    return move_in_shares((Move){to, size, NULL, file, (off_t)offset});
}
