// Sampler parameters: a picture, a video or a mesh, as a texture for the shader.
#include "run/setup.h"

#include "parts/samplers/parameter_files.h"
#include "run/layer.h"

static bool load_files(const Layer *layer, Plan *plan, Watch *awaited, Error *error) {
    return parameter_files_load(layer->device, plan->world.behaviour,
                                layer->world ? layer->world->behaviour : NULL, &plan->setup.scene,
                                awaited, error);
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
