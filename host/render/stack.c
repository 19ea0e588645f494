#include "render/stack.h"

bool stack_reserve(Stack *stack, Device *device, const Look *look, uint32_t sheets, Error *error) {
    if (!kernels_require(&device->kernels, (KernelSet){"render/stack"}, error)) return false;
    Targets *targets = &stack->targets;
    bool is_same_size = targets->width == look->width && targets->height == look->height;
    if (is_same_size && sheets <= stack->sheet_room) return true;
    stack_free(stack);
    targets_want(targets, &stack->sum, GL_RGBA16F);
    size_t sheet_bytes = 2 * sizeof(float) * look->width * look->height;
    if (!targets_allocate(targets, device, look->width, look->height, sheets * sheet_bytes, error))
        return false;
    stack->sheet_room = sheets;
    if (!sheets) return true;
    glGenTextures(1, &stack->sheets);
    glBindTexture(GL_TEXTURE_2D_ARRAY, stack->sheets);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RG32F, (GLsizei)look->width, (GLsizei)look->height,
                   (GLsizei)sheets);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (!gpu_out_of_memory()) return true;
    stack_free(stack);
    return fail(error, "the GPU has no memory for %u layers of %ux%u that cover others", sheets,
                look->width, look->height);
}

static void run_over(const Stack *stack, Program *kernel, Canvas canvas, float weight) {
    program_texture(kernel, "light", canvas.light);
    program_texture(kernel, "depth", canvas.depth);
    program_float(kernel, "weight", weight);
    program_run_image(kernel, stack->targets.width, stack->targets.height);
}

void stack_cover(Stack *stack, const Device *device, uint32_t sheet, Canvas canvas, float weight,
                 float scale) {
    Program *kernel = kernels_get(&device->kernels, "render/stack/cover");
    glBindImageTexture(0, stack->sheets, 0, GL_FALSE, (GLint)sheet, GL_WRITE_ONLY, GL_RG32F);
    program_float(kernel, "scale", scale);
    run_over(stack, kernel, canvas, weight);
}

void stack_add(Stack *stack, const Device *device, Canvas canvas, float weight, Covers covers,
               uint32_t sheet, bool is_first) {
    Program *kernel = kernels_get(&device->kernels, "render/stack/add");
    glBindImageTexture(0, stack->sum.texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA16F);
    stack_bind_covers(covers, kernel);
    program_uint(kernel, "sheet", sheet);
    program_uint(kernel, "is_first", is_first);
    program_float(kernel, "exposure", canvas.exposure);
    run_over(stack, kernel, canvas, weight);
}

void stack_clear(Stack *stack, const Device *device) {
    stack_add(stack, device, (Canvas){0}, 0, (Covers){0}, 0, true);
}

void stack_free(Stack *stack) {
    targets_free(&stack->targets);
    glDeleteTextures(1, &stack->sheets);
    *stack = (Stack){0};
}

void stack_bind_covers(Covers covers, Program *program) {
    program_uint(program, "motes_cover_count", covers.count);
    if (!covers.count) return;
    program_texture(program, "motes_covers", covers.texture);
    program_float(program, "motes_cover_scale", covers.scale);
}
