#include "parts/sound/hearing.h"

#include "parts/sound/sound_file.h"
#include "run/layer.h"

#include <math.h>

static double power_below(const Hearing *hearing, double hertz) {
    double place = CLAMP(hertz * HEARING_WINDOW / SOUND_RATE + 0.5, 0, HEARING_BINS);
    int bin = MIN((int)place, HEARING_BINS - 1);
    const float *edges = hearing->power_below + bin;
    return edges[0] + (place - bin) * (edges[1] - edges[0]);
}

double hearing_band(const Hearing *hearing, double low, double high) {
    return hearing ? sqrt(fmax(power_below(hearing, high) - power_below(hearing, low), 0)) : 0;
}

const Hearing *hearing_of(const Layer *layer) {
    return (const Hearing *)layer->shared->feed.values;
}

void hearing_give(Layer *layer, const Hearing *hearing) {
    layer_feed(layer,
               (Feed){"motes_sound", (const float *)hearing, sizeof(Hearing) / sizeof(float)});
}
