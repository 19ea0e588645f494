// What OSC messages mean: a few commands, which the host checks, and address patterns.
#pragma once

#include "osc/osc.h"

// The address without its optional /motes.
const char *osc_method(const char *address);
bool osc_is_command(const char *address);
// The words of the command that a message stands for: set, unset, use, preset, pause, resume or
// reset. There are none for the release of a button. The caller frees them.
bool osc_command(const OscMessage *message, Strings *words, Error *error);
// Whether an address has any of the marks of a pattern: ?, *, [a-z] or {one,other}.
bool osc_is_pattern(const char *address);
bool osc_pattern_matches(const char *pattern, const char *address);
