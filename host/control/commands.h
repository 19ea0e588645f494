// The one way in: keys, the panel, scripts and OSC all end in these commands.
#pragma once

#include "control/command_words.h"
#include "control/controls.h"

#include <cJSON.h>

// Runs the command that the first word names. `reply` may be null, or is a JSON object that gains
// whatever the command has to say.
bool command_run(Controls *controls, const Strings *words, cJSON *reply, Error *error);
// A line of help for each.
void commands_describe(Text *out);
