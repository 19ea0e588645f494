#include "control/other_layers.h"

#include "base/interrupt.h"
#include "control/hook_commands.h"
#include "run/layers.h"
#include "run/switching.h"

#include <math.h>

// For each step of the layer that it follows.
enum { MOST_STEPS = 10000 };

// A sum of time steps is a little off, which must not lose a step.
static double steps_in(const Layer *layer, double seconds) {
    return floor(seconds / layer->world->inputs.dt + 1e-6);
}

static void follow_step(Session *session, Layer *layer, PicturesAhead ahead);

static void take_step(Session *session, Layer *layer, PicturesAhead ahead) {
    Error error = {0};
    layer->owed -= layer->world->inputs.dt;
    layer_drive(layer);
    pictures_before_step(&session->pictures, layer, ahead);
    if (!layer_begin_step(layer, &error) || !hook_commands_set_values(session, layer, &error) ||
        !layer_finish_step(layer, &error))
        return;
    bool has_commands = layer->world->behaviour->commands.count;
    if (!layer_check(layer, has_commands || layer->device->gpu->software, &error)) return;
    layer_drive(layer);
    follow_step(session, layer, ahead);
    hook_commands_run(session, layer);
}

// `seconds` is what it will come to owe with each step of the layer that it follows.
static void catch_up(Session *session, Layer *layer, double seconds, PicturesAhead leader) {
    if (!layer->fault.count && steps_in(layer, seconds) > MOST_STEPS) {
        Error error = {0};
        fail_at(&error, layer->world->behaviour->path, 0,
                "its time step of %g s would need over %d steps for each of the main layer's",
                layer->world->inputs.dt, MOST_STEPS);
        layer_fault(layer, &error);
    }
    while (!layer->fault.count && !interrupted && steps_in(layer, layer->owed) >= 1) {
        PicturesAhead ahead = leader;
        double to_picture = steps_in(layer, layer->owed + seconds * ((double)leader.steps - 1));
        if (leader.steps != UINT64_MAX) ahead.steps = (uint64_t)CLAMP(to_picture, 1, 1e15);
        ahead.between_steps &= steps_in(layer, layer->owed) < 2;
        take_step(session, layer, ahead);
    }
    if (layer->fault.count) layer->owed = 0;
}

static void follow_step(Session *session, Layer *layer, PicturesAhead ahead) {
    Switching *switching = &layer->switching;
    if (switching->leaving) {
        double owed = switching->leaving->owed;
        switching_count_step(layer);
        catch_up(session, switching->leaving, switching->leaving->owed - owed, ahead);
        if (switching->fade_done == switching->fade_steps) switching_end_fade(switching);
    }
    Layers others = layers_copy(&layer->setup.layers);
    double seconds = layer->world->inputs.dt;
    array_each (other, &others) {
        (*other)->owed += seconds;
        catch_up(session, *other, seconds, ahead);
    }
    layers_free(&others);
}

void other_layers_follow_step(Session *session, PicturesAhead ahead) {
    follow_step(session, session->layer, ahead);
}

void other_layers_catch_up(Session *session) {
    Layers others = layers_copy(&session->layer->setup.layers);
    array_each (other, &others) catch_up(session, *other, 0, (PicturesAhead){.steps = 1});
    layers_free(&others);
}

void other_layers_check(Session *session, bool wait) {
    array_each (other, &session->layer->setup.layers) layer_check(*other, wait, &(Error){0});
}
