// A behaviour's `vec3 light(motes_surface s)`.
#pragma once

#include "behaviour/wrapper.h"

// Runs it for each pixel. The program takes no pass.
extern const ProgramType own_light_program;

bool own_light_exists(const Outline *outline);
// What it uses. The outline must have one.
Uses own_light_uses(const Outline *outline);
