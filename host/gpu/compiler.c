#include "gpu/compiler.h"

#include "base/interrupt.h"
#include "gpu/compile_worker.h"
#include "gpu/driver_build.h"
#include "gpu/program_cache.h"
#include "lib/clock.h"

#include <string.h>
#include <sys/wait.h>
#include <xxhash.h>

// A cancelled compile gets this long to end by itself, since a new worker takes about as long.
static const double CANCEL_GRACE = 0.25;
// After Ctrl-C, a compile that is nearly done may still be needed for the last picture.
static const double INTERRUPT_GRACE = 1;
enum { MOST_UNUSED = 48 }; // Of the programs that are kept.

// A program that has been sent to the worker.
typedef struct {
    Program *program; // Null once it is cancelled.
    Message source;   // Kept for the next worker, or for this process.
} Job;

static struct {
    const Gpu *gpu; // Null until the run can be edited.
    Worker worker;
    bool worker_ready;   // It has its context.
    bool worker_useless; // One could not start, so no more are tried.
    ARRAY(Job) jobs;     // Oldest first, which is the order of the answers.
    double oldest_since; // When the first job came to the front.
    // Cancelled while this process's driver compiles them. Deleting one now might wait for that.
    ARRAY(Program *) unwanted;
    ARRAY(Program *) kept; // Shared. Those that were asked for last are at the end.
} queue;

static Job *find_job(const Program *program) {
    array_each (job, &queue.jobs)
        if (job->program == program) return job;
    return NULL;
}

static void remove_job(Job *job) {
    text_free(&job->source.body);
    array_remove(&queue.jobs, job);
    queue.oldest_since = clock_seconds();
}

// An empty binary, or one that is refused, leaves the compile to this process.
static void answer_oldest(const Message *answer) {
    Job *job = queue.jobs.items;
    Program *program = job->program;
    if (program && answer->kind == MESSAGE_FAILURE) {
        program->failure = string_copy(answer->body.data);
    } else if (program && !driver_build_load(program, answer->detail, &answer->body)) {
        driver_build_start(program, job->source.body.data, NULL);
    }
    remove_job(job);
}

static void give_up_on_workers(void) {
    queue.worker_useless = true;
    while (queue.jobs.count) answer_oldest(&(Message){.kind = MESSAGE_BINARY});
}

// Starts a worker in place of any other, and gives it the jobs that are still wanted.
static void replace_worker(void) {
    worker_stop(&queue.worker);
    queue.worker_ready = false;
    for (size_t i = queue.jobs.count; i--;)
        if (!queue.jobs.items[i].program) remove_job(&queue.jobs.items[i]);
    if (!worker_start(&queue.worker, queue.gpu)) give_up_on_workers();
    array_each (job, &queue.jobs) channel_send(&queue.worker.channel, &job->source);
}

// Ends a worker that has gone wrong. The job that it was on takes the blame.
static void blame_oldest(bool too_large) {
    int status = worker_stop(&queue.worker);
    Message answer = {.kind = MESSAGE_FAILURE};
    if (too_large)
        text_add(&answer.body, "the driver's compiler took over a quarter of the machine's memory");
    else
        text_format(&answer.body, "the driver's compiler crashed or ran out of memory (%s)",
                    WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    text_add(&answer.body, "; look for a very large array or loop");
    if (queue.jobs.count) answer_oldest(&answer);
    text_free(&answer.body);
    if (queue.jobs.count) replace_worker();
}

static bool oldest_is_overdue(void) {
    return queue.worker_ready && queue.jobs.count &&
           clock_seconds() - queue.oldest_since > CANCEL_GRACE;
}

// Takes the worker's answers, after waiting up to `seconds` for one, and sees to its health.
static void tend_worker(double seconds) {
    if (!queue.worker.process) return;
    bool alive = channel_exchange(&queue.worker.channel, seconds);
    for (Message message; channel_take(&queue.worker.channel, &message); text_free(&message.body))
        if (message.kind == MESSAGE_READY) {
            queue.worker_ready = true;
            queue.oldest_since = clock_seconds();
        } else {
            answer_oldest(&message);
        }
    bool overdue = oldest_is_overdue();
    if (!alive && !queue.worker_ready) {
        worker_stop(&queue.worker);
        give_up_on_workers();
    } else if (!alive || (overdue && worker_is_too_large(&queue.worker))) {
        blame_oldest(alive);
    } else if (overdue && !queue.jobs.items->program) {
        replace_worker();
    }
}

// Only Mesa's drivers gain by it. NVIDIA's binary holds no machine code and fills no cache, so its
// first dispatch would repeat the half of the compile that stops the process.
static bool wants_worker(void) {
    return queue.gpu && queue.gpu->mesa && !queue.worker_useless;
}

static void free_program(Program *program) {
    driver_build_free(program);
    program_free_slots(program);
    free(program);
}

void compiler_poll(const Gpu *gpu) {
    if (gpu->fast) queue.gpu = gpu;
    tend_worker(0);
    while (queue.unwanted.count && driver_build_is_done(queue.unwanted.items[0])) {
        free_program(queue.unwanted.items[0]);
        array_remove(&queue.unwanted, queue.unwanted.items);
    }
}

void compiler_expect_work(void) {
    tend_worker(0);
    if (wants_worker() && !queue.worker.process) replace_worker();
}

void compiler_stop(void) {
    worker_stop(&queue.worker);
    while (queue.jobs.count) remove_job(queue.jobs.items);
    array_free(&queue.jobs);
    array_each (program, &queue.unwanted) free_program(*program);
    array_free(&queue.unwanted);
    array_each (program, &queue.kept) program_destroy(*program);
    array_free(&queue.kept);
    memset(&queue, 0, sizeof queue);
}

static uint64_t program_hash(const char *source) {
    return XXH3_64bits(source, strlen(source));
}

void program_keep(Program *program) {
    program->sharers++;
    array_push(&queue.kept, program);
    size_t unused = 0;
    for (size_t i = queue.kept.count; i--;) {
        if (queue.kept.items[i]->sharers || ++unused <= MOST_UNUSED) continue;
        program_destroy(queue.kept.items[i]);
        array_remove(&queue.kept, &queue.kept.items[i]);
    }
}

Program *program_find_kept(const char *source) {
    uint64_t hash = program_hash(source);
    array_each (kept, &queue.kept) {
        Program *program = *kept;
        if (program->hash != hash) continue;
        array_remove(&queue.kept, kept);
        program_keep(program);
        return program;
    }
    return NULL;
}

int compiler_unused_objects(void) {
    int count = 0;
    array_each (kept, &queue.kept)
        if (!(*kept)->sharers) count += (*kept)->shaders[0] ? 2 : 1;
    return count;
}

static uint64_t started_count;

uint64_t compiler_started_count(void) {
    return started_count;
}

static Program *new_program(const char *source) {
    Program *program = memory_new(sizeof *program);
    started_count++;
    program->hash = program_hash(source);
    program->has_doubles = strstr(source, "#define MOTES_DOUBLES");
    program->outlasts_interrupt = interrupted;
    return program;
}

Program *program_start_here(const char *source, const char *fragment) {
    Program *program = new_program(source);
    program->has_fragment = fragment;
    if (!program_cache_load(program, source, fragment))
        driver_build_start(program, source, fragment);
    return program;
}

// A worker sees even a program that is in the cache, to find those that would stall their first
// dispatch.
Program *program_start(const char *source) {
    compiler_expect_work();
    if (!wants_worker()) return program_start_here(source, NULL);
    Program *program = new_program(source);
    Job job = {program, {.kind = MESSAGE_SOURCE}};
    text_add_bytes(&job.source.body, source, strlen(source) + 1);
    if (!queue.jobs.count) queue.oldest_since = clock_seconds();
    array_push(&queue.jobs, job);
    channel_send(&queue.worker.channel, &job.source);
    return program;
}

// Whether this process's driver is at work on it.
static bool is_compiling_here(const Program *program) {
    return program->name && !program->failure && !driver_build_is_done(program);
}

bool program_ready(const Program *program) {
    if (find_job(program)) tend_worker(0);
    return !find_job(program) && !is_compiling_here(program);
}

bool program_wait(const Program *program, double seconds) {
    for (double end = clock_seconds() + seconds; !program_ready(program);) {
        if (clock_seconds() >= end) return false;
        if (find_job(program))
            tend_worker(MIN(seconds, 0.05));
        else
            clock_sleep(1e-4);
    }
    return true;
}

static void cancel(const Program *program) {
    Job *job = find_job(program);
    if (job) job->program = NULL;
}

// What the running code needs now must not wait for the slow compile of an edit.
static void overtake_slow_job(Program *program) {
    Job *job = find_job(program);
    if (!job || job == queue.jobs.items || !queue.jobs.items->program || !oldest_is_overdue())
        return;
    job->program = NULL;
    driver_build_start(program, job->source.body.data, NULL);
}

bool program_finish(Program *program, Text *log) {
    // At start-up there is nothing to save, and waiting inside the driver is quickest.
    for (; queue.gpu && !program_wait(program, 0.05); overtake_slow_job(program))
        if (interrupted && !program->outlasts_interrupt &&
            !program_wait(program, INTERRUPT_GRACE)) {
            cancel(program);
            program->failure = string_copy("motes was interrupted while this shader was compiling");
        }
    if (!program->failure) driver_build_finish(program);
    if (program->failure)
        text_add(log, program->failure);
    else
        program_cache_keep(program);
    return !program->failure;
}

void program_destroy(Program *program) {
    if (!program || program->sharers--) return;
    cancel(program);
    if (queue.gpu && is_compiling_here(program))
        array_push(&queue.unwanted, program);
    else
        free_program(program);
}
