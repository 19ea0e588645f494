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

// For each word of a row in the copy of the particles, which word of the store it is. With a
// neighbours pragma the id comes after the position, so that one fetch gets both.
typedef struct {
    uint32_t count, from[LAYOUT_MAX_WORDS + 4];
} CopiedWords;

// Unless `out` is null, it gains a MOTES_X for each component, with its place in the copy.
CopiedWords words_of_copy(const Outline *outline, Text *out);
// How many fours of words such a row takes.
uint32_t words_quads_in_copy(const CopiedWords *words);
