// Changes to the running simulation that read no behaviour's files.
#pragma once

#include "run/layer.h"

// A parameter, a setting, or an entry. A null value unsets.
bool layer_set(Layer *layer, const char *name, const char *value, Error *error);
// For a name that settings_is_entry accepts. The caller frees the value. Null if there is no such
// entry.
char *layer_get_entry(const Layer *layer, const char *name, Error *error);
// Lets a value that the user has just set win over what drives it. `is_set` false lets that win.
void layer_note_choice(Layer *layer, const char *name, bool is_set);
// With `with_others`, the layers that run beside it start again too.
bool layer_reset(Layer *layer, bool with_others, Error *error);
// `steps` is as for history_find. Rewinding pauses the session.
bool layer_rewind(Layer *layer, double steps, Error *error);
// Takes the other layers back by that long, or further, and leaves them owing the difference.
void layer_rewind_others(Layer *layer, double seconds);
// Goes back to the whole run as it was before the last restart, switch or change of count. With
// `redo`, it returns to the run that the last undo left.
bool layer_undo(Layer *layer, bool redo, Error *error);
// Whether layer_set would only change a value, and neither build a world nor resize a table.
bool layer_sets_in_place(const Layer *layer, const char *name);
