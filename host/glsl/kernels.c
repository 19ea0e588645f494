#include "glsl/kernels.h"

#include "lib/path.h"

#include <string.h>

// One program on its way through the compiler. The second of each pair is for a fragment shader.
typedef struct {
    char *name;
    Source sources[2];
    Listing listings[2];
    Program *program;
} Build;

static bool start(Build *build, Kernels *kernels, const char *folder, const Define *defines,
                  bool has_fragment, Error *error) {
    bool ok = true;
    for (int i = 0; ok && i <= has_fragment; i++) {
        const char *extension = i ? "frag" : has_fragment ? "vert" : "comp";
        char *path = string_format("%s/%s.%s", folder, path_name(build->name), extension);
        ok = source_load(&build->sources[i], path, NULL, kernels->folder, &kernels->watch, error);
        listing_header(&build->listings[i], &build->sources[i]);
        listing_defines(&build->listings[i], (Origin){&build->sources[i], .line = 1}, defines);
        listing_source(&build->listings[i], &build->sources[i], NULL, NULL);
        free(path);
    }
    if (ok)
        build->program =
            program_start_here(build->listings[0].text.data, build->listings[1].text.data);
    return ok;
}

static bool finish(Build *build, Error *error) {
    Text log = {0};
    bool ok = program_finish(build->program, &log);
    if (!ok) listing_explain(&build->listings[build->program->fragment_failed], log.data, error);
    text_free(&log);
    return ok;
}

// Takes over the build's name and program, in place of any kernel of that name.
static void install(Kernels *kernels, Build *build) {
    Kernel *found = NULL;
    array_each (kernel, &kernels->list)
        if (string_is(kernel->name, build->name)) found = kernel;
    if (!found) {
        array_push(&kernels->list, (Kernel){0});
        found = &kernels->list.items[kernels->list.count - 1];
    }
    for (int half = 0; half < 2; half++)
        text_add(&kernels->sources, text_string(&build->listings[half].text));
    build->program->kernel_sources = &kernels->sources;
    SWAP(found->name, build->name);
    SWAP(found->program, build->program);
}

// All are started before any is waited for, so that the driver can work on several at once.
static bool compile(Kernels *kernels, const KernelSet *sets, size_t count, Error *error) {
    ARRAY(Build *) builds = {0};
    bool ok = true;
    for (const KernelSet *set = sets; set < sets + count; set++) {
        char *folder =
            string_format("%s/%.*s", kernels->folder, (int)strcspn(set->name, "+"), set->name);
        Strings paths = path_list(folder);
        if (!paths.count)
            ok = fail_at(error, folder, 0, "this folder of motes' shaders is missing");
        array_each (path, &paths) {
            bool has_fragment = path_has_extension(*path, ".vert");
            if (!has_fragment && !path_has_extension(*path, ".comp")) continue;
            char *stem = path_stem(*path);
            Build *build = memory_copy(&(Build){.name = path_join(set->name, stem)}, sizeof *build);
            ok &= start(build, kernels, folder, set->defines, has_fragment, error);
            array_push(&builds, build);
            free(stem);
        }
        strings_free(&paths);
        free(folder);
    }
    array_each (build, &builds) ok = ok && finish(*build, error);
    for (size_t i = 0; i < builds.count; i++) {
        Build *build = builds.items[i];
        if (ok) install(kernels, build);
        program_destroy(build->program);
        for (int half = 0; half < 2; half++) {
            listing_free(&build->listings[half]);
            source_free(&build->sources[half]);
        }
        free(build->name);
        free(build);
    }
    array_free(&builds);
    return ok;
}

bool kernels_require(Kernels *kernels, KernelSet set, Error *error) {
    array_each (required, &kernels->required)
        if (string_is(required->name, set.name)) return true;
    if (!compile(kernels, &set, 1, error)) return false;
    array_push(&kernels->required, set);
    return true;
}

bool kernels_reload(Kernels *kernels, Error *error) {
    watch_free(&kernels->watch);
    return compile(kernels, kernels->required.items, kernels->required.count, error);
}

Program *kernels_get(const Kernels *kernels, const char *name) {
    array_each (kernel, &kernels->list)
        if (string_is(kernel->name, name)) return kernel->program;
    abort();
}

void kernels_free(Kernels *kernels) {
    array_each (kernel, &kernels->list) {
        free(kernel->name);
        program_destroy(kernel->program);
    }
    array_free(&kernels->list);
    text_free(&kernels->sources);
    array_free(&kernels->required);
    free(kernels->folder);
    watch_free(&kernels->watch);
}
