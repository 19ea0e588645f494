// What takes more than one fixed command, for the keys and an overlay alike.
#pragma once

#include "ui/view.h"

// The names in order.txt, each with its heading.
Pairs actions_first_behaviours(void);
// The behaviours in the order of the number keys: those in order.txt, other plugins, other shaders,
// and then any others that have run. Each has its target for `use`, and its file as the value.
Pairs actions_behaviours(const View *view);
void action_use(const char *name, bool keep, CommandQueue *queue);
void action_toggle_pause(const View *view, CommandQueue *queue);
void action_step(CommandQueue *queue);
// These two write to a new file in the current folder.
void action_screenshot(CommandQueue *queue);
void action_toggle_video(const View *view, CommandQueue *queue);
// Whether a dropped file suits the parameter: a volume takes what describes a surface, and a
// picture takes whatever motes can neither run nor load.
bool actions_suits_parameter(const Param *param, const char *path);
// Runs or loads a file that was dropped on the window, or gives it to the first parameter it suits.
void action_open(const View *view, const char *path, CommandQueue *queue);

// Where the user's preset of that name is, or null if it can be nowhere. The caller frees it.
char *actions_preset_path(const View *view, const char *name);
void action_save_preset(const View *view, const char *name, CommandQueue *queue);
