#include "parts/autosave/autosave.h"

#include "base/clock.h"
#include "base/number.h"
#include "parts/autosave/autosave_folder.h"
#include "run/saved_run.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// In seconds. A large run is saved less often, to spare the disk.
static const double FIRST_SAVE = 5, PERIOD = 30, BYTES_PER_SECOND = 2e6;

// Rows that the writing thread is waiting for.
typedef struct {
    Rows *rows;
    uint32_t first, count;
    Word *out;
} Batch;

typedef struct {
    AutosaveJob *job;
    Rows on_gpu;
} RowSource;

struct AutosaveJob {
    const char *path;
    State state;
    Snapshot snapshot;
    RowSource *sources; // One for each chunk.
    RunVersion version;
    pthread_t thread;
    Batch wanted;
    sem_t asked, answered;
    atomic_bool done, cancelled;
    Error error;
};

static bool ask_for_rows(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    RowSource *source = rows->context;
    AutosaveJob *job = source->job;
    job->wanted = (Batch){&source->on_gpu, first, count, out};
    sem_post(&job->asked);
    while (!job->cancelled && sem_wait(&job->answered) != 0) continue;
    return !job->cancelled || fail(error, "it was cancelled");
}

static void *write_snapshot(void *argument) {
    AutosaveJob *job = argument;
    if (snapshot_save(job->path, &job->snapshot, &job->error)) autosave_folder_prune();
    job->done = true;
    return NULL;
}

static void free_job(AutosaveJob *job) {
    saved_run_free_chunks(&job->snapshot);
    state_free(&job->state);
    free(job->sources);
    free(job);
}

static RunVersion version_of(const Run *run) {
    return (RunVersion){run->world->changes, run->world->behaviour->params.version,
                        run->setup.settings.named.version};
}

static bool has_changed(const Autosave *autosave, const Run *run) {
    RunVersion now = version_of(run);
    return memcmp(&now, &autosave->saved, sizeof now) != 0;
}

static void note_result(Autosave *autosave, Run *run, RunVersion version, const Error *error) {
    if (!error->count) {
        autosave->saved = version;
        if (autosave->last_path) close(autosave->lock);
        autosave->lock = autosave_folder_lock(autosave->path);
        autosave->last_path = autosave->path;
    } else if (!autosave->told_of_failure) {
        Text text = {0};
        error_describe(error, &text);
        messages_notice(run->messages, "this run is not being saved for --resume: %s", text.data);
        text_free(&text);
    }
    autosave->told_of_failure = error->count;
}

static size_t snapshot_bytes(const State *state) {
    size_t bytes = 0;
    array_each (resource, state)
        bytes += resource->store ? store_copy_bytes(resource->store) : resource->block->size;
    return bytes;
}

static bool can_save(Autosave *autosave, const Run *run, Error *error) {
    if (snapshot_bytes(&run->world->state) > AUTOSAVE_LARGEST)
        return fail(error, "it is larger than %s; use --save",
                    number_bytes((double)AUTOSAVE_LARGEST).text);
    if (!autosave->path) autosave->path = autosave_folder_new_path(error);
    return autosave->path;
}

static AutosaveJob *start_job(const char *path, const Run *run, Error *error) {
    AutosaveJob *job = memory_new(sizeof *job);
    job->path = path;
    job->version = version_of(run);
    if (!state_copy(&job->state, &run->world->state)) {
        fail(error, "the GPU has no room for a copy, so it is saved only when it ends");
        free_job(job);
        return NULL;
    }
    job->snapshot = saved_run_chunks(run->world, &job->state, &run->setup.settings, path);
    job->sources = memory_new(job->snapshot.chunks.count * sizeof *job->sources);
    RowSource *source = job->sources;
    array_each (chunk, &job->snapshot.chunks) {
        *source = (RowSource){job, chunk->rows};
        chunk->rows.read = ask_for_rows;
        chunk->rows.context = source++;
    }
    sem_init(&job->asked, 0, 0);
    sem_init(&job->answered, 0, 0);
    if (pthread_create(&job->thread, NULL, write_snapshot, job) == 0) return job;
    fail(error, "cannot start a thread");
    free_job(job);
    return NULL;
}

static void end_job(Autosave *autosave, Run *run) {
    AutosaveJob *job = autosave->job;
    pthread_join(job->thread, NULL);
    if (!job->cancelled) note_result(autosave, run, job->version, &job->error);
    free_job(job);
    autosave->job = NULL;
}

static void serve_job(AutosaveJob *job) {
    if (sem_trywait(&job->asked) != 0) return;
    const Batch *batch = &job->wanted;
    batch->rows->read(batch->rows, batch->first, batch->count, batch->out, &(Error){0});
    sem_post(&job->answered);
}

void autosave_tick(Autosave *autosave, Run *run) {
    if (autosave->job && autosave->job->done) end_job(autosave, run);
    if (autosave->job) serve_job(autosave->job);
    if (autosave->job || !run->world) return;
    if (autosave->next == 0) autosave->next = clock_seconds() + FIRST_SAVE;
    double period = MAX(PERIOD, (double)snapshot_bytes(&run->world->state) / BYTES_PER_SECOND);
    if (!has_changed(autosave, run) || !clock_is_due(&autosave->next, period)) return;
    Error error = {0};
    // A fault in a step that is still under way would turn the clock back.
    if (!run_check(run, true, &error)) messages_error(run->messages, &error);
    error.count = 0;
    if (can_save(autosave, run, &error)) autosave->job = start_job(autosave->path, run, &error);
    if (!autosave->job) note_result(autosave, run, autosave->saved, &error);
}

void autosave_finish(Autosave *autosave, Run *run) {
    if (autosave->job) {
        autosave->job->cancelled = true;
        sem_post(&autosave->job->answered);
        end_job(autosave, run);
    }
    if (run->world && has_changed(autosave, run)) {
        Error error = {0};
        if (can_save(autosave, run, &error) &&
            saved_run_write(run->world, &run->setup.settings, autosave->path, &error))
            autosave_folder_prune();
        autosave->told_of_failure = false;
        note_result(autosave, run, version_of(run), &error);
    }
    if (autosave->last_path) {
        // Its time is when it closed, even if it had been paused since the last save.
        futimens(autosave->lock, NULL);
        close(autosave->lock);
    }
    free(autosave->path);
    *autosave = (Autosave){0};
}
