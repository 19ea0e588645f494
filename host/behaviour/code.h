// A behaviour's GLSL as text that can travel: in a snapshot, in a take, or to another folder.
//
// The code is a list of names and texts. The shader's name is CODE_SHADER. An include's is the path
// at which it would be found beside the shader. The library that comes with motes is left out.
#pragma once

#include "behaviour/behaviour.h"

#define CODE_SHADER "(shader)"

// The files byte for byte as they were compiled. Unless `paths` is null, it gains the real path of
// each name. The caller frees both.
Pairs code_of(const Behaviour *behaviour, Pairs *paths);
bool code_is_same(const Pairs *a, const Pairs *b);
// The name of what the source's file of that index calls `name`. The caller frees it.
char *code_name_beside(const Behaviour *behaviour, uint32_t file, const char *name);
// Where a name leads from the file `shader`. The caller frees it.
char *code_path(const char *shader, const char *name);
// Has a watch give the code's texts for the files of `shader`.
void code_hold(const HeldCode *held, const char *shader, Watch *watch);
