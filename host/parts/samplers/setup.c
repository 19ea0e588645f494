// Sampler parameters: a picture, a video or a mesh, as a texture for the shader.
#include "run/setup.h"

#include "parts/samplers/parameter_files.h"
#include "run/layer.h"

static bool load_files(const Layer *layer, Plan *plan, Watch *awaited, Error *error) {
    // A run that is switched away from goes on by its own clock, so it cannot lend a video.
    Behaviour *behaviour = plan->world.behaviour;
    if (plan->keeper) parameter_files_release_videos(&behaviour->params);
    const Behaviour *lender = layer->world && !plan->keeper ? layer->world->behaviour : NULL;
    return parameter_files_load(layer->device, behaviour, lender, &plan->setup.scene, awaited,
                                error);
}

static uint32_t poll_files(Layer *layer, bool wait, Error *errors) {
    return parameter_files_poll(layer->world, &layer->setup.scene, wait, errors);
}

const SetupHooks samplers_setup = {
    .load_files = load_files,
    .poll_files = poll_files,
    .seek = parameter_files_seek,
    .set_aside = parameter_files_release_videos,
};
