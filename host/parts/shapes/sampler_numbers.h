// `motes_sprite` and `motes_mesh` must queue which parameter they were given, and GLSL cannot tell
// one sampler from another. So on the way to those calls, each sampler is passed with its number:
//
//     void leaf(sampler2D s) { motes_sprite(..., s, c); }      becomes
//     void leaf(sampler2D s, uint motes_numberOfs) { motes_sprite(..., s, motes_numberOfs, c); }
//
// A parameter's number is its place among the shader's samplers.
#pragma once

#include "behaviour/wrapper.h"
#include "glsl/rewrite.h"

void sampler_numbers_pass(Rewrite *rewrite);
// Declares the constant for each sampler parameter.
void sampler_numbers_declare(Wrapper *wrapper);
// The uniform that has the number, or null.
const Uniform *sampler_numbers_find(const Outline *outline, uint32_t number);
