// What a behaviour's grids mean for its settings.
#include "run/setup.h"

#include "parts/grids/figures.h"

// The camera starts where it sees the grids that are drawn.
static void suggest_camera(const Behaviour *behaviour, Pairs *keys) {
    float viewpoint[3];
    if (figures_viewpoint(behaviour, viewpoint))
        settings_suggest_point(keys, SETTING(camera.position), viewpoint);
}

const SetupHooks grids_setup = {.suggest = suggest_camera};
