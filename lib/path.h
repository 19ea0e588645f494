// Paths as strings. The caller frees each `char *`.
#pragma once

#include "lib/text.h"

// `folder/name`, or just `name` if that is absolute.
char *path_join(const char *folder, const char *name);
// Joins `name` to the folder that holds the file `from`.
char *path_beside(const char *from, const char *name);
char *path_folder(const char *path);
// The last component, and its extension with the dot or "". Both point into `path`.
const char *path_name(const char *path);
const char *path_extension(const char *path);
// The last component without its extension.
char *path_stem(const char *path);
// Ignores letter case. `extension` includes the dot.
bool path_has_extension(const char *path, const char *extension);
// With links resolved, as far as the path exists.
char *path_real(const char *path);
// `path`, relative to the folder that holds the file `from`.
char *path_relative(const char *from, const char *path);
// Whether both lead to one place. False if either is null.
bool path_is_same(const char *a, const char *b);
// Whether `path` leads to somewhere below `folder`, whose own links must already be resolved.
bool path_is_inside(const char *path, const char *folder);
bool path_is_file(const char *path);
// The full paths of a folder's entries, sorted, without hidden ones. Empty if it cannot be read.
Strings path_list(const char *folder);
// `motes/name` in the folder that an XDG variable names, or else in the `usual` one under the home
// folder. Null if there is neither. A relative path in the variable is ignored, as the XDG
// specification says. An empty `name` gives `motes` itself.
char *path_of_user(const char *variable, const char *usual, const char *name);
