// Turns what MIDI and OSC controllers send into commands. Values wait until the next step, so that
// a flood of messages costs one `set` for each name.
#pragma once

#include "parts/midi/midi.h"
#include "parts/osc/osc.h"

typedef struct Session Controls;

// Zeroed, it is ready.
typedef struct {
    Pairs waiting;  // The latest value for each name.
    Pairs releases; // Those of pads that were let go before any step had seen them pressed.
    double waiting_since;
    char *pointed_at; // The name whose slider is under the mouse, or null. A free knob takes it.
    Strings reported; // Recent errors, which are not told again.
    double next_forgetting;
} Controllers;

// Names the slider that is under the mouse, which a free knob then takes. Null for none.
void controllers_point_at(struct Session *session, const char *name);
void controllers_free(Controllers *controllers);
void controllers_take_midi(Controls *controls, const MidiMessage *message);
// `error` is what osc_next gave with the message.
void controllers_take_osc(Controls *controls, const OscMessage *message, Error *error);
// Sets the values that are waiting.
void controllers_flush(Controls *controls);
// The same, but only if it seems that no step is coming.
void controllers_flush_if_idle(Controls *controls);
