// The functions that `#pragma motes post` names.
#pragma once

#include "behaviour/wrapper.h"

// Runs the post pass whose index is in the uniform motes_post_index. It takes no pass.
extern const ProgramType post_program;

size_t post_count(const Outline *outline);
// What all of the post passes use.
Uses post_uses(const Outline *outline);
// Whether one of them calls motes_previous.
bool post_reads_previous(const Outline *outline);
