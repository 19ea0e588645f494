// What other parts may ask of the inputs that a session has opened.
#pragma once

#include "control/session.h"
#include "parts/inputs/input.h"

// Whether the options open an input that gives sound.
bool inputs_will_give_sound(const Options *options);
// The first such input, or null. The caller takes its samples.
Input *inputs_find_sound(const Session *session);
