// The OpenGL 4.3 context, with or without a visible window, and what its driver can do.
#pragma once

#include "gpu/card.h"
#include "lib/error.h"

#include <glad/gl.h>
#include <stdint.h>

typedef struct {
    bool headless;
    bool hidden; // Use the display, unless `headless`, but show no window.
    int device;  // Which GPU a headless run uses, or -1 for the first that works.
    int width, height;
    bool plain; // Leave every optional fast path off.
} GpuOptions;

typedef struct {
    struct SDL_Window *window;
    void *context;
    const char *name;
    GpuOptions options; // As given to gpu_create.
    CardKind kind;      // How strong it is.
    bool software;      // The kind is CARD_SOFTWARE.
    bool mesa;          // The driver is one of Mesa's.
    bool robust;        // A reset of the card can be noticed, and does not end the process.
    bool fast;          // Optional fast paths are allowed.
    const char *forced_path;
    size_t block_limit;          // The most bytes that a shader can address in one buffer.
    size_t texture_buffer_limit; // The same, in one that it reads as a texture of uvec4s.
    // The most bytes over which one dispatch should scatter its reads or writes. Beyond that an
    // H200 misses its page cache on each, takes a hundred times as long, and may be reset.
    size_t scatter_limit;
    double seconds_to_create;
} Gpu;

Gpu *gpu_create(const GpuOptions *options, Error *error);
void gpu_destroy(Gpu *gpu);

// Whether MOTES_FORCE_PATH names this fast path, which tests then get at any count and on any
// driver.
bool gpu_is_forced(const Gpu *gpu, const char *path);
// Whether the card has been reset, as after work that took too long. Everything on it is then lost,
// and this stays true. Always false for a context that is not `robust`.
bool gpu_was_reset(void);
// Into how many slices work that scatters over so many bytes should be cut.
uint32_t gpu_slices(const Gpu *gpu, size_t bytes);
// Bytes that can still be allocated, as card_free_memory judges it.
size_t gpu_free_memory(const Gpu *gpu);
// How many GL objects exist. Slow: it is for finding leaks.
int gpu_object_count(void);
// Takes the pending GL errors. True if memory ran out.
bool gpu_out_of_memory(void);
// How many other GL errors there have been.
int gpu_error_count(void);
