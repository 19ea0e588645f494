#include "gpu/context.h"

#include "base/clock.h"

#include <SDL.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>

static bool open_window(Gpu *gpu, const GpuOptions *options, Error *error) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (options->headless) SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
    if (options->device >= 0) {
        char number[16];
        SDL_SetHint("SDL_HINT_EGL_DEVICE", SDL_itoa(options->device, number, 10));
    }
    bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
    // With no display, SDL silently picks a driver whose windows nobody can see.
    const char *driver = started ? SDL_GetCurrentVideoDriver() : "";
    if (!options->headless &&
        (!started || string_is(driver, "offscreen") || string_is(driver, "dummy")))
        return fail(error,
                    "there is no display to open a window on; use --headless to run without one");

    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    Uint32 flags =
        options->headless ? SDL_WINDOW_HIDDEN : SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    gpu->window =
        SDL_CreateWindow("motes", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         options->headless ? 16 : options->width,
                         options->headless ? 16 : options->height, flags | SDL_WINDOW_OPENGL);
    if (gpu->window) gpu->context = SDL_GL_CreateContext(gpu->window);
    if (gpu->context && gladLoadGL((GLADloadfunc)SDL_GL_GetProcAddress) && GLAD_GL_VERSION_4_3)
        return true;
    if (options->device >= 0)
        return fail(error, "GPU %d does not exist or has no OpenGL 4.3 (%s); --gpu counts from 0",
                    options->device, SDL_GetError());
    return fail(error, "motes needs OpenGL 4.3, and this driver does not offer it (%s)",
                SDL_GetError());
}

Gpu *gpu_create(const GpuOptions *options, Error *error) {
    Gpu *gpu = memory_new(sizeof *gpu);
#ifdef M_TRIM_THRESHOLD
    // The driver's compiler then finds its memory where it left it, and need not fault it in again.
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
#endif
    double start = clock_seconds();
    if (!open_window(gpu, options, error)) {
        gpu_destroy(gpu);
        return NULL;
    }
    gpu->seconds_to_create = clock_seconds() - start;
    gpu->name = (const char *)glGetString(GL_RENDERER);
    gpu->software = strstr(gpu->name, "llvmpipe") || strstr(gpu->name, "softpipe");
    gpu->fast = !options->plain;
    GLint64 limit = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
    gpu->block_limit = (size_t)MIN(limit, INT32_MAX);
    if (!gpu->fast) GLAD_GL_ARB_parallel_shader_compile = 0;
    if (GLAD_GL_ARB_parallel_shader_compile) glMaxShaderCompilerThreadsARB(8);
    return gpu;
}

void gpu_destroy(Gpu *gpu) {
    if (!gpu) return;
#ifndef __SANITIZE_ADDRESS__ // What an unloaded driver leaves behind would be counted as leaks.
    if (gpu->context) SDL_GL_DeleteContext(gpu->context);
    if (gpu->window) SDL_DestroyWindow(gpu->window);
    SDL_Quit();
#endif
    free(gpu);
}

size_t gpu_free_memory(const Gpu *gpu) {
    // A software renderer allocates from the machine's memory, which other programs need too.
    if (gpu->software) return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 2;
    if (!GLAD_GL_NVX_gpu_memory_info) return SIZE_MAX;
    GLint kibibytes = 0;
    glGetIntegerv(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, &kibibytes);
    return (size_t)kibibytes * 1024;
}

int gpu_object_count(void) {
    int count = 0;
    for (GLuint name = 1; name < 1 << 16; name++)
        count += glIsBuffer(name) + glIsProgram(name) + glIsShader(name) + glIsTexture(name) +
                 glIsFramebuffer(name) + glIsVertexArray(name);
    return count;
}

static int other_errors;

bool gpu_out_of_memory(void) {
    bool out = false;
    // A lost context reports an error for ever, hence the bound.
    GLenum code = GL_NO_ERROR;
    for (int i = 0; i < 8 && (code = glGetError()) != GL_NO_ERROR; i++) {
        out |= code == GL_OUT_OF_MEMORY;
        other_errors += code != GL_OUT_OF_MEMORY;
    }
    return out;
}

int gpu_error_count(void) {
    gpu_out_of_memory();
    return other_errors;
}
