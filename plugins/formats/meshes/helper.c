// motes-mesh FILE: reads a mesh, and sends it to standard output as run_helper.c expects. It is a
// program of its own because a damaged or half-written file can make the library crash, loop or ask
// for all the memory, and because loading the library would slow every start of motes.
#include "lib/path.h"
#include "meshes/import.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void limit_self(const char *path) {
    struct stat about = {0};
    stat(path, &about);
    // A glTF file keeps most of its data in other files, so its own size says nothing.
    rlim_t size = MAX((rlim_t)about.st_size, path_has_extension(path, ".gltf") ? 64U << 20 : 0);
    rlim_t seconds = 3 + (size >> 20), bytes = (512 << 20) + 100 * size;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
#ifdef __SANITIZE_ADDRESS__
    bytes = RLIM_INFINITY; // The sanitizer has mapped far more already.
#endif
    setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
}

int main(int count, char **arguments) {
    if (count != 2 || isatty(STDOUT_FILENO)) {
        fputs("motes-mesh is run by motes, to read a mesh\n", stderr);
        return 2;
    }
    limit_self(arguments[1]);
    motes_mesh mesh = {0};
    Error error = {0};
    bool ok = mesh_import(arguments[1], &mesh, &error);
    fwrite(&error, sizeof error, 1, stdout);
    if (ok) {
        fwrite(&mesh, sizeof mesh, 1, stdout);
        fwrite(mesh.vertices, sizeof *mesh.vertices, mesh.vertex_count, stdout);
        fwrite(mesh.triangles, sizeof *mesh.triangles, mesh.triangle_count, stdout);
    }
    fflush(stdout);
    _exit(EXIT_SUCCESS); // Freeing a large scene is slow.
}
