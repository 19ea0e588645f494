#include "render/targets.h"

#include "lib/number.h"

GLuint texture_create(GLenum format, uint32_t width, uint32_t height) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, (GLsizei)width, (GLsizei)height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

void target_bind_image(Target target, GLuint binding) {
    glBindImageTexture(binding, target.texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, target.format);
}

void targets_want(Targets *targets, Target *target, GLenum format) {
    if (target->format) return;
    target->format = format;
    array_push(&targets->list, target);
}

static size_t texel_bytes(GLenum format) {
    switch (format) {
    case GL_RGBA32F: return 16;
    case GL_RGBA16F: return 8;
    default: return 4;
    }
}

static bool check_room(const Device *device, uint32_t width, uint32_t height, size_t need,
                       Error *error) {
    GLint side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    if (MAX(width, height) > (uint32_t)side)
        return fail(error, "a picture of %ux%u is too large: this GPU's limit is %d pixels a side",
                    width, height, side);
    size_t room = device_free_memory(device);
    // A GPU that shares the machine's memory may understate its room, so modest pictures are tried.
    if (need <= MAX(room, (size_t)1 << 30)) return true;
    return fail(error, "a picture of %ux%u is too large: it needs %s of GPU memory, and %s is free",
                width, height, number_bytes((double)need).text, number_bytes((double)room).text);
}

bool targets_allocate(Targets *targets, const Device *device, uint32_t width, uint32_t height,
                      size_t more_bytes, Error *error) {
    size_t missing = 0;
    array_each (target, &targets->list)
        if (!(*target)->texture) missing += texel_bytes((*target)->format) * width * height;
    if (!missing) return true;
    if (!check_room(device, width, height, missing + more_bytes, error)) {
        targets_free(targets);
        return false;
    }
    targets->width = width;
    targets->height = height;
    array_each (target, &targets->list)
        if (!(*target)->texture)
            (*target)->texture = texture_create((*target)->format, width, height);
    if (!gpu_out_of_memory()) return true;
    targets_free(targets);
    return fail(error, "a picture of %ux%u is too large: the GPU has no memory for it", width,
                height);
}

void targets_free(Targets *targets) {
    array_each (target, &targets->list) {
        glDeleteTextures(1, &(*target)->texture);
        **target = (Target){0};
    }
    array_free(&targets->list);
    *targets = (Targets){0};
}
