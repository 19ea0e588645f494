// The files that a run has read, each with a hash of its contents. A journal lists them, so that a
// replay can tell when it has been given other input than the take had.
#pragma once

#include "run/layer.h"

// Zeroed, it is ready.
typedef struct {
    Strings named; // By the latest command, or by the command line. They are read only once.
    Pairs hashes;  // By path and status, since a song or a video may be large.
} TakeFiles;

// The path and the hash of each named file, of the scene, and of the pictures, meshes and sound in
// use. The caller frees the list.
Pairs take_files_list(TakeFiles *files, const Layer *layer);
// Adds a file that has just been read, if `path` is that of points, cells or a snapshot. It may be
// null. For a scene, it adds those that the running scene loads.
void take_files_name(TakeFiles *files, const Layer *layer, const char *path);
// A hash of all the behaviour's files, and of its library alone. The caller frees each.
char *take_files_hash_code(const Behaviour *behaviour);
char *take_files_hash_plugin(const Behaviour *behaviour);
void take_files_free(TakeFiles *files);
