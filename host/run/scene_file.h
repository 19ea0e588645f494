// Scenes as INI text. What the keys mean is not decided here.
#pragma once

#include "lib/error.h"

// Adds each key as "section.key" with its line. Sections, and keys outside [parameters], come out
// in lower case. `text` is the file's bytes, and `path` is for messages.
bool scene_file_parse(const char *path, const Text *text, Pairs *keys, Error *error);
// Writes keys of that form so that they parse back the same.
bool scene_file_save(const char *path, const Pairs *keys, Error *error);

enum { SCENE_FILE_LIMIT = 1 << 20 };
