// Runs the commands that a behaviour's hooks have queued. They are not announced, since in a replay
// the hooks queue them again. A failure is told to the user, and stops nothing.
#pragma once

#include "control/session.h"

// Fails unless the line is a command that a hook may give.
bool hook_commands_check(const char *line, Error *error);
// Between the halves of a step: sets the plain values that `before_step` has asked for. Fails if an
// earlier step turns out to have failed.
bool hook_commands_set_values(Session *session, Layer *layer, Error *error);
// Between steps: runs them all, and any that those lead to.
void hook_commands_run(Session *session, Layer *layer);
