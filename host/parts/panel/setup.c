#include "run/setup.h"

static const SettingRow rows[] = {
    {"true", SETTING_OF_WINDOW, {"window.panel", PARAM_SWITCH, .help = "Show the control panel"}},
    {0},
};

const SetupHooks panel_setup = {.settings = rows};
