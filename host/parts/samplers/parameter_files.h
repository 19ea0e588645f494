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
// texture, and is reported once. `errors` gains all that are in that state.
// `wait` is as for watch_changed.
uint32_t parameter_files_poll(World *world, const Scene *scene, bool wait, Error *errors);
// A picture is live if its value is a named pipe, or is no file but names an input plugin. It is a
// white pixel until a part shows frames in it. This gives the plugin as NAME:ARGUMENT, or null if
// the parameter is not live.
const char *parameter_files_live_input(const Param *param);
// The input plugin that such a value names, as NAME or NAME:ARGUMENT within it, or null.
const char *parameter_files_named_input(const char *value);
// Shows a frame in a live parameter. Its pixels are sRGB bytes, as in a Pixels.
bool parameter_files_show(const Param *param, const uint8_t *pixels, uint32_t width,
                          uint32_t height, Error *error);
// Lets go of each video, and so of its decoder. parameter_files_load opens them again.
void parameter_files_release_videos(Params *params);
