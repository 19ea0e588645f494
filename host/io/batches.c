#include "io/batches.h"

#include "base/file.h"

#include <errno.h>
#include <pthread.h>

typedef struct {
    Batch batch;
    WriteBatch *write;
    void *context;
    int failure; // The errno of a write that failed.
} Job;

static void *run_job(void *argument) {
    Job *job = argument;
    job->write(&job->batch, job->context);
    if (ferror(job->batch.out)) job->failure = errno;
    return NULL;
}

bool batches_write(FILE *out, Rows *rows, WriteBatch *write, void *context, Error *error) {
    uint32_t most = MIN(rows->count, rows_batch(&rows->layout));
    if (!most || ferror(out)) return true;
    size_t size = sizeof(Word) * most * rows->layout.words;
    Word *words[2] = {memory_new(size), memory_new(size)};
    Job job = {.write = write, .context = context};
    bool ok = rows->read(rows, 0, most, words[0], error);
    for (uint32_t first = 0, count = most, turn = 0; ok && count && !job.failure; turn ^= 1) {
        if (first) file_start_syncing(out);
        job.batch = (Batch){out, rows, words[turn], first, count};
        first += count;
        count = MIN(rows->count - first, most);
        pthread_t thread;
        bool apart = count && pthread_create(&thread, NULL, run_job, &job) == 0;
        if (count) ok = rows->read(rows, first, count, words[turn ^ 1], error);
        if (apart)
            pthread_join(thread, NULL);
        else
            run_job(&job);
    }
    free(words[0]);
    free(words[1]);
    if (job.failure) errno = job.failure;
    return ok;
}
