#include "parts/panel/preview.h"

#include "render/raster.h"
#include "render/targets.h"

#include <math.h>
#include <string.h>

void previewer_start(Previewer *previewer, Device *device, const Table *table, const Field *field) {
    // For each number of axes, the most cells that are read for one value.
    static const int32_t most_taps[][3] = {{1, 1, 1}, {1024, 1, 1}, {8, 8, 1}, {2, 2, 64}};
    if (!kernels_require(&device->kernels, (KernelSet){"panel"}, &(Error){0})) return;
    Preview *coming = &previewer->coming;
    *coming = (Preview){.components = field->type.width, .aspect = 1};
    int32_t size[3] = {1, 1, 1}, taps[3];
    for (int axis = 0; axis < 3; axis++) {
        if (table->shape.size[axis] == 1) continue;
        if (coming->axes < 2)
            coming->aspect *= coming->axes ? 1 / table->shape.box[axis] : table->shape.box[axis];
        size[coming->axes++] = (int32_t)table->shape.size[axis];
    }
    int32_t blocks[3] = {MIN(size[0], PREVIEW_SIDE), MIN(size[1], PREVIEW_SIDE), 1};
    for (int axis = 0; axis < 3; axis++)
        taps[axis] = MIN(DIVIDE_UP(size[axis], blocks[axis]), most_taps[coming->axes][axis]);
    coming->width = (uint32_t)blocks[0];
    coming->height = (uint32_t)blocks[1];

    size_t bytes = sizeof(float[4]) * coming->width * coming->height;
    buffer_resize_small(&previewer->means, bytes);
    Program *program = kernels_get(&device->kernels, "panel/average");
    program_buffer(program, "Cells", &table->store->sections.items[0]);
    program_buffer(program, "Means", &previewer->means);
    program_ints(program, "size", 3, size);
    program_ints(program, "blocks", 2, blocks);
    program_ints(program, "taps", 3, taps);
    program_uint(program, "field", field->offset);
    program_uint(program, "width", field->type.width);
    program_uint(program, "scalar", field->type.scalar);
    program_run_image(program, coming->width, coming->height);
    readback_start(&previewer->readback, &previewer->means, bytes);
}

// A number goes from black through orange to white, or through blue if it is negative. A vector's
// first three components are red, green and blue. What is not finite is magenta.
static void colour_of(const Preview *preview, const float value[4], uint8_t out[4]) {
    float low = preview->low, high = preview->high, most = fmaxf(fmaxf(-low, high), 1e-37F);
    float rgb[3] = {fabsf(value[0]) / most, fabsf(value[1]) / most, fabsf(value[2]) / most};
    if (preview->components == 1) {
        float t = low > 0 && high > low ? (value[0] - low) / (high - low) : rgb[0];
        rgb[value[0] < 0 ? 2 : 0] = fminf(1.2F * sqrtf(t), 1);
        rgb[1] = 0.95F * t;
        rgb[value[0] < 0 ? 0 : 2] = 0.8F * t * t * t;
    }
    bool finite = isfinite(value[0] + value[1] + value[2] + value[3]);
    for (int c = 0; c < 3; c++) out[c] = (uint8_t)(255 * (finite ? rgb[c] : (float)(c != 1)));
    out[3] = 255;
}

static void paint(Preview *preview, const float (*means)[4]) {
    size_t count = (size_t)preview->width * preview->height;
    uint8_t(*pixels)[4] = memory_new(count * sizeof *pixels);
    for (size_t i = 0; i < count; i++) colour_of(preview, means[i], pixels[i]);
    preview->texture = texture_create(GL_RGBA8, preview->width, preview->height);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)preview->width, (GLsizei)preview->height,
                    GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    free(pixels);
}

bool previewer_collect(Previewer *previewer, Preview *preview) {
    if (!previewer->readback.fence || !readback_ready(&previewer->readback)) return false;
    const float(*means)[4] = (const float(*)[4])readback_wait(&previewer->readback);
    glDeleteTextures(1, &preview->texture);
    *preview = previewer->coming;
    float low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < preview->width * preview->height; i++) {
        for (uint32_t c = 0; c < preview->components; c++) {
            if (!isfinite(means[i][c])) continue;
            low = fminf(low, means[i][c]);
            high = fmaxf(high, means[i][c]);
        }
    }
    preview->low = low <= high ? low : 0;
    preview->high = low <= high ? high : 0;
    if (preview->axes == 1)
        memcpy(preview->bars, means, preview->width * sizeof *means);
    else
        paint(preview, means);
    readback_end(&previewer->readback);
    return true;
}

void previewer_free(Previewer *previewer, Preview *preview) {
    buffer_destroy(&previewer->means);
    readback_destroy(&previewer->readback);
    glDeleteTextures(1, &preview->texture);
    *preview = (Preview){0};
}
