// The sampler that <motes/audio.glsl> reads. hearing.c fills its texture.
#include "glsl/feature.h"
#include "behaviour/wrapper.h"

static const HostFunction names[] = {{"motes_sound", ANYWHERE}, {0}};

static void declare_sampler(Wrapper *wrapper) {
    wrapper_line(wrapper, "uniform sampler1D motes_sound;");
}

const Feature sound_feature = {.functions = names, .write = declare_sampler};
