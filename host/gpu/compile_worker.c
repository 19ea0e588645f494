#include "gpu/compile_worker.h"

#include "base/environment.h"
#include "gpu/compiler.h"
#include "gpu/driver_build.h"
#include "lib/clock.h"
#include "lib/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static char WORKER_FLAG[] = "--compile-worker";
// A stall this short is not worth a second try to avoid.
static const double BRIEF_SECONDS = 0.5;

double compiler_patience(void) {
    double seconds = environment_number("MOTES_COMPILE_SECONDS", 0);
    return seconds > 0 ? seconds : 30;
}

bool worker_start(Worker *worker, const Gpu *gpu) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
    char device[16];
    snprintf(device, sizeof device, "%d", gpu->options.device);
    char *arguments[] = {"motes", WORKER_FLAG,       gpu->options.headless ? "headless" : "display",
                         device,  (char *)gpu->name, NULL};
    *worker = (Worker){.channel.socket = ends[0]};
    // After Ctrl-C, motes may still need it to save a picture.
    ProcessOptions options = {"/proc/self/exe", arguments,
                              (int[]){ends[1], PROCESS_NULL, PROCESS_NULL}, 3,
                              SIGNALS_NOT_FROM_TERMINAL};
    bool ok = process_start(&options, &worker->process) == 0;
    close(ends[1]);
    if (!ok) close(ends[0]);
    if (!ok) worker->process = 0;
    return ok;
}

bool worker_is_too_large(const Worker *worker) {
    char path[64], line[128] = "";
    snprintf(path, sizeof path, "/proc/%d/statm", worker->process);
    FILE *file = fopen(path, "re");
    if (!file) return false;
    // The second number is the pages that are in memory.
    const char *resident = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return resident && strtol(resident, NULL, 10) > sysconf(_SC_PHYS_PAGES) / 4;
}

int worker_stop(Worker *worker) {
    int status = 0;
    if (!worker->process) return status;
    kill(worker->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(worker->process, &status, 0));
    channel_close(&worker->channel);
    worker->process = 0;
    return status;
}

// What follows runs in the worker.

// Mesa's binaries hold no machine code. That is made as late as the first dispatch, and is kept in
// Mesa's cache on disk, where motes then finds it. So this does what motes will do, with a dispatch
// of no work groups, which runs none of the shader. It must be indirect, or Mesa would skip it.
// Returns the seconds that it took.
static double rehearse(const char *source, const Message *binary) {
    double start = clock_seconds();
    Program copy = {0};
    if (!driver_build_load(&copy, binary->detail, &binary->body))
        driver_build_start(&copy, source, NULL);
    GLuint no_groups = 0;
    glGenBuffers(1, &no_groups);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, no_groups);
    glBufferData(GL_DISPATCH_INDIRECT_BUFFER, sizeof(GLuint[3]), (GLuint[3]){0}, GL_STATIC_DRAW);
    program_use(&copy); // Or samplers of two types would share a unit, which crashes llvmpipe.
    glDispatchComputeIndirect(0);
    glFinish();
    glDeleteBuffers(1, &no_groups);
    program_free_slots(&copy);
    driver_build_free(&copy);
    return clock_seconds() - start;
}

// Mesa writes its cache from another thread, if at all. After a slow first try, a second gives that
// time to end, and shows how long motes would stand still.
static double expected_stall(const char *source, const Message *binary) {
    double seconds = rehearse(source, binary);
    if (seconds < BRIEF_SECONDS) return seconds;
    clock_sleep(0.05);
    return rehearse(source, binary);
}

static void answer(Channel *channel, const Message *source) {
    Program program = {0};
    driver_build_start(&program, source->body.data, NULL);
    driver_build_finish(&program);
    Message reply = {.kind = MESSAGE_BINARY};
    if (!program.failure) {
        reply.detail = driver_build_save(&program, &reply.body);
        double stall = expected_stall(source->body.data, &reply);
        if (stall > compiler_patience())
            program.failure =
                string_format("loading this shader would stop the run for %.1f s; "
                              "simplify it, or turn Mesa's shader cache on if it is off",
                              stall);
    }
    if (program.failure) {
        text_free(&reply.body);
        reply = (Message){.kind = MESSAGE_FAILURE};
        text_add(&reply.body, program.failure);
    }
    channel_send(channel, &reply);
    text_free(&reply.body);
    driver_build_free(&program);
}

static void serve(void) {
    Channel channel = {.socket = STDIN_FILENO};
    channel_send(&channel, &(Message){.kind = MESSAGE_READY});
    while (channel_exchange(&channel, 60))
        // An answer is sent whole before the next compile, which may be a long one.
        for (Message source; !channel.unsent.length && channel_take(&channel, &source);) {
            answer(&channel, &source);
            text_free(&source.body);
        }
    channel_close(&channel);
}

bool compiler_serve(int count, char **arguments) {
    if (count != 4 || !string_is(arguments[0], WORKER_FLAG)) return false;
    // It ends when motes does, however that happens, and leaves no core file if the driver crashes.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "motes-compiler");
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    // If memory runs out, the kernel is to end this process first.
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) fputs("1000", score);
    if (score) fclose(score);

    GpuOptions options = {.headless = string_is(arguments[1], "headless"),
                          .device = (int)strtol(arguments[2], NULL, 10),
                          .hidden = true};
    Gpu *gpu = gpu_create(&options, &(Error){0});
    if (gpu && string_is(gpu->name, arguments[3])) serve();
    gpu_destroy(gpu);
    return true;
}
