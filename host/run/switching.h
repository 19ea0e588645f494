// `switch`: another behaviour takes over a layer. The run that it leaves moves to a layer of its
// own, which fades out, and is then held in case the user comes back.
#pragma once

#include "run/layer.h"

// The target for the behaviour that ran before.
#define SWITCH_BACK "-"

// The seconds of playback that a switch takes, unless its command says.
double switching_usual_fade(const Layer *layer);
// Whether a target means a behaviour that the layer has run, so that no folder is searched for it.
bool switching_has_run(const Layer *layer, const char *target);
bool switching_go(Layer *layer, const char *target, double seconds, Error *error);
// Starts compiling what the target needs while the layer runs on, in place of any other such
// switch. False if there is nothing to wait for, or if switching_go would have an error to give.
bool switching_prepare(Layer *layer, const char *target);
// Whether the switch to `wanted` can now be made with no wait for the compiler.
bool switching_is_ready(Layer *layer);
void switching_cancel(Switching *switching);

// From 0 to 1: the share of the picture that the layer's own run has.
float switching_progress(const Switching *switching);
// Call it after each of the layer's steps. The run that is fading out then owes as much playback.
void switching_count_step(Layer *layer);
void switching_end_fade(Switching *switching);
void switching_free(Switching *switching);
