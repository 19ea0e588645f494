// How a setting is declared, by the core in run/settings.c or by a part.
#pragma once

#include "behaviour/params.h"

enum {
    SETTING_SAVED = 1,          // Scenes and snapshots that motes writes hold it.
    SETTING_SAVED_IF_GIVEN = 2, // The same, unless nobody has asked for a value.
    SETTING_NEEDS_PLAN = 4,     // Changing it takes more than a new value: see layer_set.
    SETTING_FEEDS_HOOKS = 8, // Hooks see it, so a scene starts without any earlier command's value.
    SETTING_VIEWPOINT = 16,  // It goes back to its default at a switch, unless the particles stay.
    SETTING_OF_WINDOW = 32,  // A scene sets it only at start-up.
    SETTING_SHARED = 64, // All layers have the main one's, as they do of the camera and the window.
};

// A list of these ends with a zeroed one.
typedef struct {
    const char *value; // The default.
    unsigned traits;
    Param param;
    // The setting that it follows in --help and the panel. Without one, it ends its section.
    const char *after;
} SettingRow;

// For a row's `param`.
#define PARAM_FLOAT(width) .type = {SCALAR_FLOAT, width}
#define PARAM_WHOLE(width) .type = {SCALAR_UINT, width}
#define PARAM_SIGNED .type = {SCALAR_INT, 1}
#define PARAM_SWITCH .type = {SCALAR_BOOL, 1}
#define PARAM_CHOICE(list) PARAM_WHOLE(1), .form = FORM_CHOICE, .choices = (list)
#define PARAM_SLIDER(from, to) .has_range = true, .low = (from), .high = (to)
#define PARAM_ONLY(from, to) .least = (from), .most = (to)

// The normal numbers of a float, as which shaders see the time. They are rounded outwards.
#define LEAST_TIME 1.17549e-38
#define MOST_TIME 3.4028235e38
