// What takes more than one fixed command line, for the keys and the panel alike.
#pragma once

#include "ui/view.h"

// The installed behaviours in the order of the number keys: plugins, and then bare shaders.
Strings actions_behaviours(void);
void action_use(const char *name, bool keep, Asks *asks);
void action_toggle_pause(const View *view, Asks *asks);
void action_step(Asks *asks);
// These two write to a new file in the current folder.
void action_screenshot(Asks *asks);
void action_toggle_recording(const View *view, Asks *asks);
// Runs or loads a file that was dropped on the window.
void action_open(const View *view, const char *path, Asks *asks);

// Where the user's preset of that name is, or null if it can be nowhere. The caller frees it.
char *actions_preset_path(const View *view, const char *name);
void action_save_preset(const View *view, const char *name, Asks *asks);
