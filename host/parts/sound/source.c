#include "parts/sound/source.h"

const char *source_of(const Settings *settings) {
    return settings->score.audio;
}

bool source_is_set(const char *source) {
    return score_is_source(source);
}

bool source_is_live(const char *source) {
    return score_is_live(source);
}
