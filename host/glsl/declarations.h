// Reads structs and uniforms into an outline, whose symbols must be sorted.
#pragma once

#include "glsl/outline.h"

bool declarations_read_particle(Outline *outline, Error *error);
// `span` is one declaration, which may name several.
bool declarations_read_uniforms(Outline *outline, Span span, Error *error);
// Adds the fields of a struct to `layout`, in order.
bool declarations_read_struct(const Outline *outline, const Symbol *type, Layout *layout,
                              Error *error);
