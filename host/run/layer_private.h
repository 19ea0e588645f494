// What layer.c, layer_steps.c and layer_apply.c share.
#pragma once

#include "run/layer.h"

// History and `undo` share one budget. Only the copy before an edit takes room from `undo`.
void layer_copy_to_history(Layer *layer, bool before_edit);
// What a world of `count` particles is given under those settings.
void layer_fill_inputs(const Shared *shared, const Settings *settings, uint32_t count,
                       Inputs *inputs);
void layer_replace_feed_values(Layer *layer, const float *values);
// Notes how the state was left half done, in the error too. The mark is part of the state, so that
// snapshots and copies of it have it.
void layer_mark_damaged(Layer *layer, const char *how, Error *error);
