// Writes the GLSL that ties a user's struct to the 32-bit words in which the host stores it.
// shaders/behaviour/words.glsl has the macros that read and write those words.
#pragma once

#include "glsl/listing.h"
#include "glsl/outline.h"

// Copies the declaration of a struct that has been read as a layout. Its arrays get plain numbers
// as sizes, so that it can stand ahead of the constants that it names.
void words_declare_struct(const Outline *outline, Span declaration, Listing *listing);

// Appends ` MOTES_X(word, member, type)` for each component, such as `MOTES_X(7u, m[1].x, float)`.
// A double is listed once, by the first of its two words.
void words_of_component(const Field *field, uint32_t component, uint32_t word, Text *out);
void words_of_layout(const Layout *layout, Text *out);
// One component of a field, as GLSL reaches it: `mass`, `trail[2].x`.
FlatName words_member(const Field *field, uint32_t component);
