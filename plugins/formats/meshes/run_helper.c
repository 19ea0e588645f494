#include "meshes/run_helper.h"

#include "common/bridge.h"
#include "lib/clock.h"
#include "lib/path.h"
#include "lib/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// The helper limits its own work. This is how long it may do none, as when a file never answers.
static const double IDLE_SECONDS = 10;

static bool receive(FILE *in, motes_mesh *mesh, Error *error) {
    static const char damaged[] =
        "cannot read it as a mesh: it is damaged, or too large for memory";
    motes_mesh sent;
    Error said;
    if (!fread(&said, sizeof said, 1, in)) return fail(error, damaged);
    error_merge(error, &said);
    if (said.count) return false;
    if (!fread(&sent, sizeof sent, 1, in)) return fail(error, damaged);
    if (!mesh->allocate(mesh, sent.vertex_count, sent.triangle_count)) return false;
    mesh->has_color = sent.has_color;
    memcpy(mesh->origin, sent.origin, sizeof mesh->origin);
    if (fread(mesh->vertices, sizeof *mesh->vertices, sent.vertex_count, in) != sent.vertex_count ||
        fread(mesh->triangles, sizeof *mesh->triangles, sent.triangle_count, in) !=
            sent.triangle_count)
        return fail(error, damaged);
    return true;
}

// Returns 0, or the number of the error.
static int start_helper(const motes_file *file, int output, pid_t *child) {
    char *program = path_join(file->folder, "motes-mesh");
    ProcessOptions options = {program, (char *[]){program, (char *)file->path, NULL},
                              (int[]){PROCESS_INHERITS, output, PROCESS_NULL}, 3};
    int failure = process_start(&options, child);
    free(program);
    return failure;
}

static double seconds_worked(pid_t process) {
    clockid_t clock = 0;
    struct timespec used = {0};
    if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

// The helper says nothing until it has read the whole file.
static bool wait_for_helper(pid_t helper, int answer, Error *error) {
    double worked = 0, last_busy = clock_seconds();
    while (poll(&(struct pollfd){answer, POLLIN, 0}, 1, 200) <= 0) {
        double total = seconds_worked(helper);
        if (total > worked) last_busy = clock_seconds();
        worked = total;
        if (clock_seconds() - last_busy > IDLE_SECONDS)
            return fail(error,
                        "cannot read it: motes-mesh made no progress for %g s, and was stopped",
                        IDLE_SECONDS);
    }
    return true;
}

static bool import_apart(const motes_file *file, motes_mesh *mesh, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return fail(error, "cannot read it: %s", strerror(errno));
    fcntl(ends[0], F_SETPIPE_SZ, 1 << 20); // The two processes then take fewer turns.
    pid_t child = 0;
    int failure = start_helper(file, ends[1], &child);
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        return fail(error,
                    "cannot run motes-mesh, which reads meshes: %s; it is built with "
                    "-Dmeshes=enabled, which needs assimp, Draco and meshoptimizer",
                    strerror(failure));
    }
    FILE *in = fdopen(ends[0], "rb");
    bool ok = wait_for_helper(child, ends[0], error) && receive(in, mesh, error);
    fclose(in);
    kill(child, SIGKILL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    return ok;
}

int mesh_run_helper(motes_file *file, motes_mesh *mesh) {
    Error error = {0};
    return bridge_report(file, import_apart(file, mesh, &error), &error);
}
