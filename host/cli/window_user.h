// The user's side of the window: shows ui/ the run, and runs the commands that come back.
#pragma once

#include "control/session.h"
#include "ui/input.h"
#include "ui/output.h"
#include "ui/overlay.h"
#include "ui/screen.h"

typedef struct {
    Session *session;
    Screen screen;
    Output output;
    Input input;
    const Overlay *overlay; // Null if no service has one.
    void *overlay_state;
    uint64_t frames_drawn;
    FrameTime timed;           // The latest frame that was timed, or zeros.
    double present_by;         // When the window needs showing again, even with the same picture.
    uint32_t notices, reloads; // How many of each have been shown.
    char *problems;            // The errors and faults that have been shown, as text.
    Problem reported;          // The last fault that went to standard error.
} User;

// `output` is as for output_open, or null.
void user_init(User *user, Session *session, const char *output);
void user_free(User *user);
// Handles events, and brings the window in line with its settings.
void user_poll(User *user);
// Passes on the run's problems, notices and reloads, and collects the times of frames.
void user_inform(User *user);
// The size of the output if there is one, and otherwise the window's.
SDL_Point user_picture_size(const User *user);
// The GPU's time for drawing the latest frame that was timed, or 0.
double user_drawing_seconds(const User *user);
// A new picture has been drawn for the window.
void user_note_drawn(User *user);
// Shows the last picture with any overlay on it.
void user_present(User *user);
// Reports a fault, unless it is the one that was reported last.
void user_report_fault(User *user, const Error *fault);
