// The user's side of the window: shows ui/ the run, and runs the commands that come back.
#pragma once

#include "control/controls.h"
#include "parts/panel/gauges.h"
#include "parts/panel/panel.h"
#include "ui/input.h"
#include "ui/output.h"
#include "ui/screen.h"

typedef struct {
    Controls *controls;
    Screen screen;
    Output output;
    Input input;
    Gauges gauges;
    Panel *panel;              // Null in a build without it.
    double present_by;         // When the window needs showing again, even with the same picture.
    uint32_t notices, reloads; // How many of each have been shown.
    char *problems;            // The errors and faults that have been, as text.
    Problem reported;          // The last fault that went to standard error.
} User;

// It must then stay where it is. `output` is as for output_open, or null.
void user_init(User *user, Controls *controls, const char *output);
void user_free(User *user);
// Handles events, and brings the window in line with its settings.
void user_poll(User *user);
// Passes on the run's problems, notices and reloads, and reads the gauges.
void user_inform(User *user);
// That of the output if there is one, and otherwise the window's.
SDL_Point user_picture_size(const User *user);
// Shows the last picture with the panel over it.
void user_present(User *user);
// Reports a fault, unless it is the one that was reported last.
void user_report_fault(User *user, const Error *fault);
