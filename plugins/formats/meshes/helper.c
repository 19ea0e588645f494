// motes-mesh FILE: reads a mesh, and sends it to standard output as run_helper.c expects. It is a
// program of its own because a damaged or half-written file can make a library crash, loop or ask
// for all the memory, and because loading the libraries would slow every start of motes.
#include "lib/path.h"
#include "meshes/model.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static ModelReader *reader_of(const char *path) {
    if (path_has_extension(path, ".obj")) return obj_read;
    if (path_has_extension(path, ".stl")) return stl_read;
    if (path_has_extension(path, ".ply")) return ply_read_faces;
    if (path_has_extension(path, ".gltf") || path_has_extension(path, ".glb") ||
        path_has_extension(path, ".vrm"))
        return gltf_read;
    return assimp_read;
}

static void limit_self(const char *path) {
    struct stat about = {0};
    stat(path, &about);
    // A glTF file may repeat its meshes, or keep them in other files, so its own size says little.
    rlim_t size = (rlim_t)about.st_size;
    if (reader_of(path) == gltf_read)
        size += path_has_extension(path, ".gltf") ? 64 << 20 : 8 << 20;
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
    const char *path = arguments[1];
    limit_self(path);
    Model model = {0};
    Error error = {0};
    bool ok = reader_of(path)(path, &model, &error);
    fwrite(&error, sizeof error, 1, stdout);
    if (ok) {
        motes_mesh mesh = {.vertex_count = (uint32_t)model.vertices.count,
                           .triangle_count = (uint32_t)model.triangles.count,
                           .has_color = model.has_color};
        memcpy(mesh.origin, model.origin, sizeof mesh.origin);
        fwrite(&mesh, sizeof mesh, 1, stdout);
        if (mesh.vertex_count)
            fwrite(model.vertices.items, sizeof(motes_vertex), mesh.vertex_count, stdout);
        if (mesh.triangle_count)
            fwrite(model.triangles.items, sizeof(Triangle), mesh.triangle_count, stdout);
    }
    fflush(stdout);
    _exit(EXIT_SUCCESS); // Freeing a large scene is slow.
}
