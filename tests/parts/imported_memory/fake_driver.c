// Stands in for NVIDIA's CUDA and for its GL's imports, on a machine with three cards. It writes
// what it is asked to calls.txt, and the call that $FAILS names goes wrong.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int note(const char *call, long a, long b) {
    FILE *file = fopen("calls.txt", "a");
    fprintf(file, "%s %ld %ld\n", call, a, b);
    fclose(file);
    const char *failing = getenv("FAILS");
    return failing && !strcmp(call, failing);
}

int cuInit(unsigned flags) {
    return note("start", flags, 0);
}

int cuDeviceGet(int *device, int number) {
    *device = 10 + number;
    return number > 2;
}

int cuDeviceGetUuid(char *uuid, int device) {
    memset(uuid, device, 16);
    return 0;
}

int cuMemCreate(uint64_t *handle, size_t size, const int *properties) {
    *handle = 7;
    return note("create", (long)size, properties[3]);
}

int cuMemExportToShareableHandle(int *file) {
    if (note("export", 0, 0)) return 1;
    *file = open("calls.txt", O_RDONLY);
    return 0;
}

int cuMemRelease(uint64_t handle) {
    return note("release", (long)handle, 0);
}

static void *real(const char *name) {
    return ((void *(*)(const char *))dlsym(RTLD_NEXT, "SDL_GL_GetProcAddress"))(name);
}

static void raise_gl_error(void) {
    ((void (*)(unsigned))real("glEnable"))(0);
}

static const char *get_string(unsigned name) {
    return name == 0x1F00 ? "NVIDIA Corporation"
                          : ((const char *(*)(unsigned))real("glGetString"))(name);
}

static void get_uuid(unsigned name, unsigned index, char *uuid) {
    memset(uuid, note("uuid", name, index) ? 99 : 11, 16);
}

static void create_memory(int count, unsigned *memory) {
    static unsigned last;
    *memory = ++last;
    note("memory", *memory, count);
}

static void set_parameter(unsigned memory, unsigned name, const int *value) {
    if (name == 0x9581) note("dedicated", memory, *value);
}

static void import(unsigned memory, uint64_t size, unsigned type, int file) {
    (void)type;
    if (note("import", memory, (long)size))
        raise_gl_error();
    else
        close(file);
}

static void attach(unsigned target, long size, unsigned memory) {
    void (*storage)(unsigned, long, const void *, unsigned) = real("glBufferStorage");
    if (note("attach", memory, size))
        raise_gl_error();
    else
        storage(target, size, NULL, 0);
}

static void delete_memory(int count, const unsigned *memory) {
    note("delete", *memory, count);
}

int SDL_GL_ExtensionSupported(const char *name) {
    return !strcmp(name, "GL_EXT_memory_object_fd");
}

void *SDL_GL_GetProcAddress(const char *name) {
    if (!strcmp(name, "glGetString")) return get_string;
    if (!strcmp(name, "glGetUnsignedBytei_vEXT")) return get_uuid;
    if (!strcmp(name, "glCreateMemoryObjectsEXT")) return create_memory;
    if (!strcmp(name, "glMemoryObjectParameterivEXT")) return set_parameter;
    if (!strcmp(name, "glImportMemoryFdEXT")) return import;
    if (!strcmp(name, "glBufferStorageMemEXT")) return attach;
    if (!strcmp(name, "glDeleteMemoryObjectsEXT")) return delete_memory;
    return real(name);
}
