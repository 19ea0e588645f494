// The program motes-mesh, in reader/, does the reading.
#include "parts/meshes/mesh.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "formats/rows.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// The reader limits its own work. This is how long it may do none, as when a file never answers.
static const double IDLE_SECONDS = 10;

static bool receive(FILE *in, Mesh *mesh, Error *error) {
    Error said;
    Mesh sent;
    if (!fread(&said, sizeof said, 1, in)) return false;
    error_merge(error, &said);
    if (said.count || !fread(&sent, sizeof sent, 1, in)) return false;
    *mesh = sent;
    size_t vertex_bytes = sizeof *mesh->vertices * mesh->vertex_count,
           triangle_bytes = sizeof *mesh->triangles * mesh->triangle_count;
    mesh->vertices = malloc(vertex_bytes + 1);
    mesh->triangles = malloc(triangle_bytes + 1);
    if (!mesh->vertices || !mesh->triangles) return false;
    if (fread(mesh->vertices, 1, vertex_bytes, in) != vertex_bytes) return false;
    return fread(mesh->triangles, 1, triangle_bytes, in) == triangle_bytes;
}

// Returns 0, or the number of the error.
static int start_reader(const char *path, int output, pid_t *child) {
    char *self = path_real("/proc/self/exe"), *program = path_beside(self, "motes-mesh");
    ProcessOptions options = {program, (char *[]){program, (char *)path, NULL},
                              (int[]){PROCESS_INHERITS, output, PROCESS_NULL}, 3};
    int failure = process_start(&options, child);
    free(program);
    free(self);
    return failure;
}

static double seconds_worked(pid_t process) {
    clockid_t clock = 0;
    struct timespec used = {0};
    if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

// The reader says nothing until it has read the whole file.
static bool wait_for_reader(const char *path, pid_t reader, int answer, Error *error) {
    double worked = 0, last_busy = clock_seconds();
    while (poll(&(struct pollfd){answer, POLLIN, 0}, 1, 200) <= 0) {
        double total = seconds_worked(reader);
        if (total > worked) last_busy = clock_seconds();
        worked = total;
        if (clock_seconds() - last_busy > IDLE_SECONDS)
            return fail_at(error, path, 0,
                           "cannot read it: motes-mesh made no progress for %g s, and was stopped",
                           IDLE_SECONDS);
    }
    return true;
}

static bool import_apart(const char *path, Mesh *mesh, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_at(error, path, 0, "cannot read it: %s", strerror(errno));
    pid_t child = 0;
    int failure = start_reader(path, ends[1], &child);
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        return fail_at(error, path, 0,
                       "cannot run motes-mesh, which reads meshes: %s; it is built beside motes if "
                       "assimp (libassimp-dev) is installed",
                       strerror(failure));
    }
    FILE *in = fdopen(ends[0], "rb");
    int problems = error->count;
    bool ok = wait_for_reader(path, child, ends[0], error) && receive(in, mesh, error);
    fclose(in);
    kill(child, SIGKILL);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    if (!ok && error->count == problems)
        fail_at(error, path, 0, "cannot read it as a mesh: it is damaged, or too large for memory");
    return ok;
}

// The library believes the counts in a PLY header, so the reader of points checks them first.
static bool check_file(const char *path, Error *error) {
    if (path_has_extension(path, ".ply")) {
        Layout wanted = {0};
        layout_add(&wanted, "position", (Type){SCALAR_FLOAT, 3});
        PointFile *points = points_open(path, &wanted, (PointOptions){.updates = true}, error);
        bool opened = points;
        points_close(points);
        return opened;
    }
    FILE *file = file_open(path, &(uint64_t){0}, error);
    if (!file) return false;
    fclose(file);
    return true;
}

bool mesh_read(const char *path, Mesh *mesh, Error *error) {
    *mesh = (Mesh){0};
    if (!check_file(path, error) || !import_apart(path, mesh, error)) return false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        for (int c = 0; c < 3; c++)
            if (!isfinite(mesh->vertices[i].position[c]))
                return fail_at(error, path, 0, "the position of a vertex is not finite");
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        if (mesh_face(mesh, i, (double[3]){0}) > 0) return true;
    return fail_at(error, path, 0, "it has no faces, so it is not a surface");
}

void mesh_free(Mesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
    *mesh = (Mesh){0};
}

double mesh_face(const Mesh *mesh, uint32_t triangle, double normal[3]) {
    const uint32_t *corners = mesh->triangles[triangle];
    double sides[2][3], square = 0;
    for (int side = 0; side < 2; side++)
        for (int c = 0; c < 3; c++)
            sides[side][c] = (double)mesh->vertices[corners[side + 1]].position[c] -
                             mesh->vertices[corners[0]].position[c];
    for (int c = 0; c < 3; c++) {
        int u = (c + 1) % 3, v = (c + 2) % 3;
        normal[c] = sides[0][u] * sides[1][v] - sides[0][v] * sides[1][u];
        square += normal[c] * normal[c];
    }
    for (int c = 0; c < 3 && square > 0; c++) normal[c] /= sqrt(square);
    return sqrt(square) / 2;
}
