// A window's own snapshot, for `motes --resume`. The snapshot is taken from a copy on the GPU,
// which is read back a batch in each frame and written by a thread, so that the run does not stall.
// A failure is only a notice: the user did not ask for this file.
#include "control/session.h"
#include "lib/clock.h"
#include "lib/number.h"
#include "parts/autosave/autosave_folder.h"
#include "run/layers.h"
#include "run/saved_run.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// In seconds. A large run is saved less often, to spare the disk.
static const double FIRST_SAVE = 5, PERIOD = 30, BYTES_PER_SECOND = 2e6;

typedef struct AutosaveJob AutosaveJob;

typedef struct {
    char *resumed;    // The snapshot that this run began from, or null.
    char *path;       // Null until it is first needed.
    bool is_saved;    // A snapshot is there.
    int lock;         // On that snapshot, from autosave_folder_lock.
    AutosaveJob *job; // The save that is under way, or null.
    uint64_t saved;   // As from layers_version.
    double next;      // When to save again, on the wall clock.
    bool told_of_failure;
} Autosave;

extern const Service autosave_service;

static Autosave *autosave_of(const Session *session) {
    return session_state(session, &autosave_service);
}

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
    SavedRun run;
    RowSource *sources; // One for each chunk.
    uint64_t version;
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
    if (snapshot_save(job->path, &job->run.snapshot, &job->error)) autosave_folder_prune();
    job->done = true;
    return NULL;
}

static void free_job(AutosaveJob *job) {
    saved_run_free(&job->run);
    free(job->sources);
    free(job);
}

static bool has_changed(const Autosave *autosave, const Layer *layer) {
    return layers_version(layer) != autosave->saved;
}

static void note_result(Autosave *autosave, Layer *layer, uint64_t version, const Error *error) {
    if (!error->count) {
        autosave->saved = version;
        if (autosave->is_saved) close(autosave->lock);
        autosave->lock = autosave_folder_lock(autosave->path);
        autosave->is_saved = true;
    } else if (!autosave->told_of_failure) {
        Text text = {0};
        error_describe(error, &text);
        messages_notice(layer->messages, "this run is not being saved for --resume: %s", text.data);
        text_free(&text);
    }
    autosave->told_of_failure = error->count > 0;
}

static size_t snapshot_bytes(const Layer *layer) {
    size_t bytes = 0;
    array_each (other, &layer->setup.layers) bytes += snapshot_bytes(*other);
    array_each (resource, &layer->world->state)
        bytes += resource->store ? store_copy_bytes(resource->store) : resource->block->size;
    return bytes;
}

static bool can_save(Autosave *autosave, const Layer *layer, Error *error) {
    if (snapshot_bytes(layer) > AUTOSAVE_LARGEST)
        return fail(error, "it is larger than %s; use --save",
                    number_bytes((double)AUTOSAVE_LARGEST).text);
    if (!autosave->path) autosave->path = autosave_folder_new_path(error);
    return autosave->path;
}

static AutosaveJob *start_job(const char *path, const Layer *layer, Error *error) {
    AutosaveJob *job = memory_new(sizeof *job);
    job->path = path;
    job->version = layers_version(layer);
    if (!saved_run_take(&job->run, layer, path, true)) {
        fail(error, "the GPU has no room for a copy, so it is saved only when it ends");
        free_job(job);
        return NULL;
    }
    job->sources = memory_new(job->run.snapshot.chunks.count * sizeof *job->sources);
    RowSource *source = job->sources;
    array_each (chunk, &job->run.snapshot.chunks) {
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

static void end_job(Autosave *autosave, Layer *layer) {
    AutosaveJob *job = autosave->job;
    pthread_join(job->thread, NULL);
    if (!job->cancelled) note_result(autosave, layer, job->version, &job->error);
    free_job(job);
    autosave->job = NULL;
}

static void serve_job(AutosaveJob *job) {
    if (sem_trywait(&job->asked) != 0) return;
    const Batch *batch = &job->wanted;
    batch->rows->read(batch->rows, batch->first, batch->count, batch->out, &(Error){0});
    sem_post(&job->answered);
}

// Before a frame's steps, the GPU has had the longest to finish the last frame.
static void before_frame(Session *session) {
    Autosave *autosave = autosave_of(session);
    Layer *layer = session->layer;
    if (autosave->job && autosave->job->done) end_job(autosave, layer);
    if (autosave->is_saved) session->way_back = "`motes --resume` goes on from the last save";
    if (autosave->job) serve_job(autosave->job);
    if (autosave->job || !layer->world) return;
    if (autosave->next == 0) autosave->next = clock_seconds() + FIRST_SAVE;
    double period = MAX(PERIOD, (double)snapshot_bytes(layer) / BYTES_PER_SECOND);
    if (!has_changed(autosave, layer) || !clock_is_due(&autosave->next, period)) return;
    session_check(session); // A fault in a step that is still under way would turn the clock back.
    Error error = {0};
    if (can_save(autosave, layer, &error)) autosave->job = start_job(autosave->path, layer, &error);
    if (!autosave->job) note_result(autosave, layer, autosave->saved, &error);
}

// Saves the run as it is now, and waits for that.
static void save_last(Autosave *autosave, Layer *layer) {
    if (autosave->job) {
        autosave->job->cancelled = true;
        sem_post(&autosave->job->answered);
        end_job(autosave, layer);
    }
    if (layer->world && has_changed(autosave, layer)) {
        Error error = {0};
        if (can_save(autosave, layer, &error) && saved_run_write(layer, autosave->path, &error))
            autosave_folder_prune();
        autosave->told_of_failure = false;
        note_result(autosave, layer, layers_version(layer), &error);
    }
    if (autosave->is_saved) {
        // The file's time is when the window closed, even if the run was paused since the last
        // save.
        futimens(autosave->lock, NULL);
        close(autosave->lock);
    }
}

static bool finish(Session *session, Error *error) {
    (void)error;
    if (!session->options->gpu.headless && !session->has_lost_gpu)
        save_last(autosave_of(session), session->layer);
    return true;
}

static void destroy(Session *session) {
    free(autosave_of(session)->path);
    free(autosave_of(session)->resumed);
}

static bool check_options(Options *options, Error *error) {
    if (!options_get(options, "--resume") || !options->load) return true;
    return fail(error, "--resume cannot go with --load: each gives the particles");
}

// An earlier service may have a better snapshot: the latest is another by the time of a replay.
static bool resume(Session *session, Error *error) {
    if (!options_get(session->options, "--resume") || session->is_resumed) return true;
    Autosave *autosave = autosave_of(session);
    autosave->resumed = autosave_folder_resume(&session->messages, error);
    if (!autosave->resumed) return false;
    session->options->load = autosave->resumed;
    session->is_resumed = true;
    return true;
}

static void offer_resume(Session *session) {
    if (session->options->gpu.headless || session->is_resumed) return;
    char *latest = autosave_folder_latest(&(Error){0});
    if (latest) {
        messages_notice(&session->messages, "`motes --resume` goes on from the last run");
        messages_offer(&session->messages, "Resume it", (const char *[]){"use", latest, NULL});
    }
    free(latest);
}

static const Option option_table[] = {
    {"--resume", NULL, "Go on from the last run that a window saved by itself",
     .after = "--columns"},
    {0},
};

const Service autosave_service = {
    .options = option_table,
    .size = sizeof(Autosave),
    .check_options = check_options,
    .connect = resume,
    .open = offer_resume,
    .before_frame = before_frame,
    .close = finish,
    .destroy = destroy,
};
