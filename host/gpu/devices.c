#include "gpu/devices.h"

#define SDL_USE_BUILTIN_OPENGL_DEFINITIONS // SDL then declares EGL without its headers.
#include <SDL_egl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

DeviceList devices_visible(void) {
    DeviceList visible = {0};
    // SDL loads EGL only to open a device. The library stays loaded, for SDL to find.
    void *egl = dlopen("libEGL.so.1", RTLD_LAZY);
    void *(*find)(const char *name) = egl ? dlsym(egl, "eglGetProcAddress") : NULL;
    if (!find) return visible;
    PFNEGLQUERYDEVICESEXTPROC list = find("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC get_string = find("eglQueryDeviceStringEXT");
    PFNEGLQUERYDEVICEATTRIBEXTPROC get_attribute = find("eglQueryDeviceAttribEXT");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!list || !list(MOST_DEVICES, devices, &count)) return visible;

    // NVIDIA's driver reads the variable, in all its forms. A card that it hides has no CUDA
    // number.
    bool is_nvidia[MOST_DEVICES];
    EGLAttrib numbers[MOST_DEVICES];
    for (int i = 0; i < count; i++) {
        const char *extensions = get_string(devices[i], EGL_EXTENSIONS);
        is_nvidia[i] = extensions && strstr(extensions, "EGL_NV_device_cuda");
        if (!is_nvidia[i] || !get_attribute(devices[i], EGL_CUDA_DEVICE_NV, &numbers[i]))
            numbers[i] = -1;
    }
    for (int number = 0; number < count; number++)
        for (int i = 0; i < count; i++)
            if (numbers[i] == number) visible.indices[visible.count++] = i;
    for (int i = 0; i < count; i++)
        if (!is_nvidia[i]) visible.indices[visible.count++] = i;
    return visible;
}
