// Changes to the running simulation that read no behaviour's files.
#pragma once

#include "run/run.h"

// A parameter, a setting, or an entry. A null value unsets.
bool run_set(Run *run, const char *name, const char *value, Error *error);
// For a name that settings_is_entry accepts. The caller frees the value. Null if there is no such
// entry.
char *run_get_entry(const Run *run, const char *name, Error *error);
// Lets a value that the user has just set win over what drives it. `is_set` false lets that win.
void run_note_choice(Run *run, const char *name, bool is_set);
bool run_reset(Run *run, Error *error);
// `steps` is as for history_find. Rewinding pauses the session.
bool run_rewind(Run *run, double steps, Error *error);
// Goes back to the whole run as it was before the last restart, switch or change of count. With
// `redo`, it returns to the run that the last undo left.
bool run_undo(Run *run, bool redo, Error *error);
// Whether run_set would only change a value, and neither build a world nor resize a table.
bool run_sets_in_place(const Run *run, const char *name);
