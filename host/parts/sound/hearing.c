#include "parts/sound/hearing.h"

#include "gpu/context.h"
#include "parts/sound/sound_file.h"

#include <math.h>

// As the kernel declares `motes_sound`. With no texture there, a shader reads zeros.
enum { TEXELS = sizeof(Hearing) / sizeof(float) };

static double power_below(const Hearing *hearing, double hertz) {
    double place = CLAMP(hertz * HEARING_WINDOW / SOUND_RATE + 0.5, 0, HEARING_BINS);
    int bin = MIN((int)place, HEARING_BINS - 1);
    const float *edges = hearing->power_below + bin;
    return edges[0] + (place - bin) * (edges[1] - edges[0]);
}

double hearing_band(const Hearing *hearing, double low, double high) {
    return hearing ? sqrt(fmax(power_below(hearing, high) - power_below(hearing, low), 0)) : 0;
}

void hearing_bind_shaders(const Hearing *hearing, Device *device) {
    GLuint *texture = device_shared_texture(device, "motes_sound");
    if (!hearing) {
        if (*texture) glDeleteTextures(1, texture);
        *texture = 0;
        return;
    }
    if (!*texture) {
        glGenTextures(1, texture);
        glBindTexture(GL_TEXTURE_1D, *texture);
        glTexStorage1D(GL_TEXTURE_1D, 1, GL_R32F, TEXELS);
        glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    glBindTexture(GL_TEXTURE_1D, *texture);
    glTexSubImage1D(GL_TEXTURE_1D, 0, 0, TEXELS, GL_RED, GL_FLOAT, hearing);
}
