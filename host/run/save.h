// Writes the running simulation to a file, in the format that its extension names.
#pragma once

#include "run/pictures.h"

// Whether the extension is one that can be saved.
bool save_check_path(const char *path, Error *error);
bool save_is_picture(const char *path);
bool save_file(Layer *layer, Pictures *pictures, const char *path, Error *error);
// Such as ".png, .csv or .ini".
void save_list_formats(Text *out);
