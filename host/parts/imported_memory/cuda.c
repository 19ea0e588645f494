#include "parts/imported_memory/cuda.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

// The values and the layout are those of CUDA's driver API. Each function returns 0 if it worked.
enum { PINNED = 1, AS_FILE_DESCRIPTOR = 1, ON_DEVICE = 1 };

typedef struct {
    int type, handle_types;
    int location_type, device;
    void *for_windows;
    uint8_t flags[8];
} AllocationProperties;

static struct {
    int device;
    int (*create)(uint64_t *handle, size_t size, const AllocationProperties *, uint64_t flags);
    int (*export)(void *out, uint64_t handle, int handle_type, uint64_t flags);
    int (*release)(uint64_t handle);
} cuda;

// The library is never closed, since it has threads of its own.
bool cuda_open(const unsigned char *uuid) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) return false;
    int (*start)(unsigned flags) = dlsym(library, "cuInit");
    int (*get_device)(int *device, int number) = dlsym(library, "cuDeviceGet");
    int (*get_uuid)(unsigned char *uuid, int device) = dlsym(library, "cuDeviceGetUuid");
    cuda.create = dlsym(library, "cuMemCreate");
    cuda.export = dlsym(library, "cuMemExportToShareableHandle");
    cuda.release = dlsym(library, "cuMemRelease");
    if (!start || !get_device || !get_uuid || !cuda.create || !cuda.export || !cuda.release ||
        start(0))
        return false;
    for (int number = 0; !get_device(&cuda.device, number); number++) {
        unsigned char its[CUDA_UUID_BYTES];
        if (!get_uuid(its, cuda.device) && !memcmp(its, uuid, sizeof its)) return true;
    }
    return false;
}

int cuda_allocate(size_t size) {
    AllocationProperties properties = {PINNED, AS_FILE_DESCRIPTOR, ON_DEVICE, cuda.device};
    uint64_t handle = 0;
    int file = -1;
    if (cuda.create(&handle, size, &properties, 0)) return -1;
    if (cuda.export(&file, handle, AS_FILE_DESCRIPTOR, 0)) file = -1;
    cuda.release(handle);
    return file;
}
