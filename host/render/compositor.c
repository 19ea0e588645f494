#include "render/compositor.h"

static void bind_picture(const DrawnPicture *picture) {
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->framebuffer);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, picture->texture, 0);
}

void drawn_picture_read(const DrawnPicture *picture, uint32_t first, uint32_t rows, uint8_t *out) {
    bind_picture(picture);
    glReadPixels(0, (GLint)first, (GLsizei)picture->width, (GLsizei)rows, GL_RGBA,
                 picture->format == IMAGE_LINEAR ? GL_HALF_FLOAT : GL_UNSIGNED_BYTE, out);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

void drawn_picture_present(const DrawnPicture *picture, int width, int height) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (!picture->texture) return;
    bind_picture(picture);
    glBlitFramebuffer(0, 0, (GLint)picture->width, (GLint)picture->height, 0, height, width, 0,
                      GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}
