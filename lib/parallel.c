#include "lib/parallel.h"

#include "lib/memory.h"

#include <pthread.h>
#include <stdbool.h>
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

typedef struct {
    char *to;
    const char *from;
    size_t size;
} Copy;

static void copy_share(void *item) {
    const Copy *copy = item;
    memcpy(copy->to, copy->from, copy->size);
}

void parallel_copy(void *to, const void *from, size_t size) {
    Copy copies[MOST_COPIERS];
    size_t shares = parallel_shares(size, LEAST_COPY), count = MIN(shares, MOST_COPIERS);
    if (count == 1) {
        memcpy(to, from, size);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        size_t first = size * i / count, end = size * (i + 1) / count;
        copies[i] = (Copy){(char *)to + first, (const char *)from + first, end - first};
    }
    parallel_each(copy_share, copies, count, sizeof *copies);
}
