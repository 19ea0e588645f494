// Turns the movements of knobs, pads and faders into commands. Values wait until the next step, so
// that a flood of messages costs one `set` for each name.
#pragma once

#include "control/service.h"
#include "parts/score/bindings.h"

enum { MOST_POSITIONS = 16 };
// How many messages a service should take in at one time, so that a flood leaves time for steps.
enum { MOST_MESSAGES = 4096 };

// The state of the score's service.
typedef struct {
    Pairs waiting;  // The latest value for each name.
    Pairs releases; // The values of pads that were let go before any step had seen them pressed.
    double waiting_since;
    char *pointed_at; // The name whose slider is under the mouse, or null.
    Strings reported; // Recent errors, which are not told again.
    double next_forgetting;
} Controllers;

// One movement of a control.
typedef struct {
    Signal signal;
    const char *address;              // For OSC.
    double positions[MOST_POSITIONS]; // From 0 to 1.
    size_t count;
} Move;

// Moves whatever is bound to the control, or is waiting to be. Returns whether anything was.
bool controllers_take_move(Session *session, const Move *move, Error *error);
// Has a value set before the next step. A release waits for a step to see the press before it.
void controllers_hold(Session *session, const char *name, const char *value, bool is_release);
// Gives a command after the values that were sent before it. The words end at the first null.
bool controllers_command(Session *session, const char *const *words, Error *error);
// Tells the user of an error, unless there is none or it has just been told.
void controllers_report(Session *session, const Error *error);
// Names the slider that is under the mouse, which a free knob then takes. Null for none.
void controllers_point_at(Session *session, const char *name);

// Sets the values that are waiting.
void controllers_flush(Session *session);
// The same, but only if no step is about to do it.
void controllers_flush_if_idle(Session *session);
void controllers_free(Session *session);
