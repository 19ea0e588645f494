#include "gpu/context.h"

#include "base/environment.h"
#include "gpu/buffer.h"
#include "gpu/compiler.h"
#include "gpu/devices.h"
#include "gpu/program_cache.h"
#include "lib/clock.h"

#define SDL_USE_BUILTIN_OPENGL_DEFINITIONS // SDL then declares EGL without its headers.
#include <SDL.h>
#include <SDL_egl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_robust(void) {
    GLint strategy = 0;
    if (GLAD_GL_ARB_robustness) glGetIntegerv(GL_RESET_NOTIFICATION_STRATEGY_ARB, &strategy);
    return strategy == GL_LOSE_CONTEXT_ON_RESET_ARB;
}

// It asks only to be told of resets. Robust access, the other half, would slow every read.
static void *create_context(SDL_Window *window) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION, SDL_GL_CONTEXT_RESET_LOSE_CONTEXT);
    void *context = SDL_GL_CreateContext(window);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION, SDL_GL_CONTEXT_RESET_NO_NOTIFICATION);
    return context ? context : SDL_GL_CreateContext(window);
}

// SDL 2 passes that request to GLX but not to EGL, which Wayland and headless runs use. There,
// SDL's context is EGL's own handle, so one that is made in the same way but robust can take its
// place.
static void replace_egl_context(Gpu *gpu) {
    PFNEGLGETCURRENTCONTEXTPROC current = SDL_GL_GetProcAddress("eglGetCurrentContext");
    PFNEGLGETCURRENTDISPLAYPROC display = SDL_GL_GetProcAddress("eglGetCurrentDisplay");
    PFNEGLCREATECONTEXTPROC create = SDL_GL_GetProcAddress("eglCreateContext");
    if (!current || !display || !create || current() != gpu->context) return;
    const EGLint attributes[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION, 4},
        {EGL_CONTEXT_MINOR_VERSION, 3},
        {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET},
        {EGL_NONE},
    };
    void *robust = create(display(), EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, (const EGLint *)attributes);
    if (!robust) return;
    if (SDL_GL_MakeCurrent(gpu->window, robust) == 0) SWAP(gpu->context, robust);
    SDL_GL_DeleteContext(robust);
    SDL_GL_MakeCurrent(gpu->window, gpu->context);
}

static size_t get_kibibytes(GLenum name, int item) {
    GLint values[4] = {0};
    glGetIntegerv(name, values);
    return (size_t)MAX(values[item], 0) * 1024;
}

// Unlike sysconf's figure, it counts the caches that the kernel would give up.
static size_t machine_free_memory(void) {
    static const char key[] = "MemAvailable:";
    FILE *file = fopen("/proc/meminfo", "re");
    size_t bytes = 0;
    for (char line[128]; file && !bytes && fgets(line, sizeof line, file);)
        if (string_starts(line, key)) bytes = strtoull(line + strlen(key), NULL, 10) * 1024;
    if (file) fclose(file);
    return bytes;
}

static MemoryReport report_memory(CardKind kind) {
    MemoryReport memory = {.machine =
                               (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE)};
    if (GLAD_GL_NVX_gpu_memory_info) {
        memory.own = get_kibibytes(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX, 0);
        memory.own_free = get_kibibytes(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, 0);
    }
    if (kind != CARD_INTEGRATED) return memory;
    if (GLAD_GL_ATI_meminfo) memory.borrowed_free = get_kibibytes(GL_VBO_FREE_MEMORY_ATI, 2);
    memory.machine_free = machine_free_memory();
    return memory;
}

// `device` is an index into EGL's list, or -1 for the first that works.
static bool open_window(Gpu *gpu, const GpuOptions *options, int device, Error *error) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (options->headless) SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
    if (device >= 0) {
        char number[16];
        SDL_SetHint("SDL_HINT_EGL_DEVICE", SDL_itoa(device, number, 10));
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
    bool hidden = options->headless || options->hidden;
    Uint32 flags = hidden ? SDL_WINDOW_HIDDEN : SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    gpu->window = SDL_CreateWindow(hidden ? "" : "motes", SDL_WINDOWPOS_CENTERED,
                                   SDL_WINDOWPOS_CENTERED, hidden ? 16 : options->width,
                                   hidden ? 16 : options->height, flags | SDL_WINDOW_OPENGL);
    if (gpu->window) gpu->context = create_context(gpu->window);
    if (gpu->context && gladLoadGL((GLADloadfunc)SDL_GL_GetProcAddress) && GLAD_GL_VERSION_4_3)
        return true;
    if (options->device >= 0)
        return fail(error, "GPU %d does not exist or has no OpenGL 4.3 (%s); --gpu counts from 0",
                    options->device, SDL_GetError());
    return fail(error, "motes needs OpenGL 4.3, and this driver does not offer it (%s)",
                SDL_GetError());
}

static void close_window(Gpu *gpu) {
    if (gpu->context) SDL_GL_DeleteContext(gpu->context);
    if (gpu->window) SDL_DestroyWindow(gpu->window);
    gpu->context = gpu->window = NULL;
    SDL_Quit();
}

static bool open_allowed_device(Gpu *gpu, const GpuOptions *options, Error *error) {
    const char *allowed = getenv("CUDA_VISIBLE_DEVICES");
    if (!options->headless || !allowed) return open_window(gpu, options, options->device, error);
    DeviceList visible = devices_visible();
    if (options->device >= visible.count)
        return fail(error,
                    "GPU %d does not exist: CUDA_VISIBLE_DEVICES='%.200s' leaves %d, and --gpu "
                    "counts those from 0",
                    options->device, allowed, visible.count);
    if (options->device >= 0)
        return open_window(gpu, options, visible.indices[options->device], error);
    for (int i = 0; i < visible.count; i++) {
        if (open_window(gpu, options, visible.indices[i], &(Error){0})) return true;
        close_window(gpu);
    }
    return fail(error, "CUDA_VISIBLE_DEVICES='%.200s' leaves no device that has OpenGL 4.3",
                allowed);
}

// MOTES_BLOCK_BYTES lowers them, so that tests can have many sections with few particles.
static void find_buffer_limits(Gpu *gpu) {
    GLint64 block = 0, texels = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block);
    glGetInteger64v(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    GLint64 lowered = (GLint64)environment_number("MOTES_BLOCK_BYTES", 0);
    if (lowered) {
        block = CLAMP(lowered, 1 << 19, block);
        texels = MIN(block / 8, texels);
    }
    gpu->block_limit = (size_t)MIN(block, INT32_MAX);
    gpu->scatter_limit = lowered ? gpu->block_limit / 4 * 3 : 256 << 20;
    gpu->texture_buffer_limit = (size_t)MIN(16 * texels, INT32_MAX);
}

Gpu *gpu_create(const GpuOptions *options, Error *error) {
    Gpu *gpu = memory_new(sizeof *gpu);
    double start = clock_seconds();
    if (!open_allowed_device(gpu, options, error)) {
        gpu_destroy(gpu);
        return NULL;
    }
    gpu->options = *options;
    gpu->kind = card_kind((const char *)glGetString(GL_RENDERER), report_memory(CARD_DISCRETE).own);
    gpu->software = gpu->kind == CARD_SOFTWARE;
    gpu->mesa = strstr((const char *)glGetString(GL_VERSION), "Mesa");
    // A second context takes time, and only Mesa's drivers for cards abort without it.
    if (gpu->mesa && !gpu->software && !is_robust()) replace_egl_context(gpu);
    gpu->robust = is_robust();
    gpu->name = (const char *)glGetString(GL_RENDERER);
    gpu->seconds_to_create = clock_seconds() - start;
    gpu->fast = !options->plain;
    gpu->forced_path = getenv("MOTES_FORCE_PATH");
    find_buffer_limits(gpu);
    if (!gpu->fast) GLAD_GL_ARB_parallel_shader_compile = 0;
    if (GLAD_GL_ARB_parallel_shader_compile) glMaxShaderCompilerThreadsARB(8);
    if (gpu->fast) program_cache_open();
    buffer_use_allocators(gpu->fast);
    return gpu;
}

void gpu_destroy(Gpu *gpu) {
    if (!gpu) return;
    compiler_stop();
    program_cache_close();
    buffer_use_allocators(false);
#ifndef __SANITIZE_ADDRESS__ // What an unloaded driver leaves behind would be counted as leaks.
    close_window(gpu);
#endif
    free(gpu);
}

bool gpu_is_forced(const Gpu *gpu, const char *path) {
    return string_is(gpu->forced_path, path);
}

bool gpu_was_reset(void) {
    // The driver tells of a reset only until it has recovered from it.
    static bool was_reset;
    if (!was_reset && GLAD_GL_ARB_robustness)
        was_reset = glGetGraphicsResetStatusARB() != GL_NO_ERROR;
    return was_reset;
}

uint32_t gpu_slices(const Gpu *gpu, size_t bytes) {
    // Small storage blocks cut it up already.
    if (gpu->block_limit <= gpu->scatter_limit) return 1;
    return (uint32_t)MAX(DIVIDE_UP(bytes, gpu->scatter_limit), 1);
}

size_t gpu_free_memory(const Gpu *gpu) {
    return card_free_memory(gpu->kind, report_memory(gpu->kind));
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
