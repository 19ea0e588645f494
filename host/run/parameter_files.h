// Loads the files that a behaviour's sampler parameters name, and follows them as they are saved
// and as time passes. Each result is the parameter's `texture`.
#pragma once

#include "run/scene.h"

// Gives each sampler the texture for its present value. A file that this behaviour or `running`
// has already is not read again. `running` may be null, and so may `awaited`, which gains a file
// that fails. An error is placed at the line of the scene or the shader that names the file.
bool parameter_files_load(Device *device, Behaviour *behaviour, const Behaviour *running,
                          const Scene *scene, Watch *awaited, Error *error);
// Brings each video to the frame for that time.
bool parameter_files_seek(const Behaviour *behaviour, double seconds, Error *error);
// Reads again those that have been saved, and returns how many. One that fails keeps its old
// texture, and is reported once. `errors` becomes the list of all that are in that state.
// `wait` is as for watch_changed.
uint32_t parameter_files_poll(World *world, const Scene *scene, bool wait, Error *errors);
// Takes back each chosen file that no longer exists.
void parameter_files_forget_missing(Params *params);
// Lets go of each video, and so of its decoder. parameter_files_load opens them again.
void parameter_files_release_videos(Params *params);
