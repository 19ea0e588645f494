// Turns the movements of knobs, pads and faders into commands. Values wait until the next step, so
// that a flood of messages costs one `set` for each name.
#pragma once

#include "control/service.h"
#include "parts/score/bindings.h"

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
    const char *name;        // As a binding's source.
    const double *positions; // From 0 to 1.
    size_t count;
    bool is_pad; // Any position above 0 is a press, and 0 is its release.
    bool can_be_learnt;
} Move;

// Whether anything is bound to the control, or is waiting to be.
bool controllers_would_take(const Session *session, const Move *move);
// Moves all of that.
void controllers_take_move(Session *session, const Move *move, Error *error);
// Has a value set before the next step. A release waits for a step to see the press before it.
void controllers_hold(Session *session, const char *name, const char *value, bool is_release);
// Tells the user of an error, unless there is none or it has just been told.
void controllers_report(Session *session, const Error *error);
// Names the slider that is under the mouse, which a free knob then takes. Null for none.
void controllers_point_at(Session *session, const char *name);

// Sets the values that are waiting.
void controllers_flush(Session *session);
// The same, but only if no step is about to do it.
void controllers_flush_if_idle(Session *session);
void controllers_free(Session *session);
