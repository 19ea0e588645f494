// The uniforms that name a file, as in `uniform sampler2D logo; // [image logo.png] help`.
#pragma once

#include "lib/error.h"

enum { SAMPLERS_MOST = 8 };

// What the annotation calls the file. Whichever reader takes its extension makes the texture.
typedef enum { SAMPLER_NONE, SAMPLER_IMAGE, SAMPLER_DATA, SAMPLER_MESH, SAMPLER_KINDS } SamplerKind;

// What a uniform of that GLSL type holds unless its annotation says otherwise, or SAMPLER_NONE.
SamplerKind sampler_of_type(const char *type);
// Whether both are declared with the same GLSL type.
bool sampler_same_type(SamplerKind a, SamplerKind b);

typedef struct {
    SamplerKind kind;
    char *file;    // As it is written, or null. The caller frees it.
    size_t length; // Of the annotation, with its brackets.
} SamplerAnnotation;

// Reads `[KIND FILE]` at the start of `text`. FILE may be left out, and may be in double quotes,
// inside which a doubled quote stands for one. False if there is no such annotation.
bool sampler_read_annotation(const char *text, SamplerAnnotation *annotation);
void sampler_write_annotation(SamplerKind kind, const char *file, Text *out);
