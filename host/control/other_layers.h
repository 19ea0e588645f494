// Steps the runs that follow the main layer's clock: the other layers, and whatever is fading out.
#pragma once

#include "control/session.h"

// Call it after each of the main layer's steps. `ahead` is what was known before that.
void other_layers_follow_step(Session *session, PicturesAhead ahead);
// Takes the steps that they owe, as after a rewind.
void other_layers_catch_up(Session *session);
// As layer_check. A fault stops only its own layer.
void other_layers_check(Session *session, bool wait);
