#include "run/feed.h"

#include "gpu/context.h"

void feed_bind(const Feed *feed, Device *device) {
    if (!feed->sampler) return;
    GLuint *texture = device_shared_texture(device, feed->sampler);
    if (!feed->values) {
        if (*texture) glDeleteTextures(1, texture);
        *texture = 0;
        return;
    }
    if (!*texture) {
        glGenTextures(1, texture);
        glBindTexture(GL_TEXTURE_1D, *texture);
        glTexStorage1D(GL_TEXTURE_1D, 1, GL_R32F, (GLsizei)feed->count);
        glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    glBindTexture(GL_TEXTURE_1D, *texture);
    glTexSubImage1D(GL_TEXTURE_1D, 0, 0, (GLsizei)feed->count, GL_RED, GL_FLOAT, feed->values);
}

float *feed_copy_values(const Feed *feed) {
    return feed->values ? memory_copy(feed->values, feed->count * sizeof *feed->values) : NULL;
}
