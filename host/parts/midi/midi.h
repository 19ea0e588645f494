// Messages from MIDI controllers. Ports are followed as they are plugged in and out.
#pragma once

#include "base/messages.h"

typedef struct Midi Midi;

typedef struct {
    enum { MIDI_CONTROL, MIDI_NOTE, MIDI_PROGRAM } kind;
    int channel; // From 1 to 16.
    int number;
    int value; // From 0 to 127. For a note it is the velocity, and 0 at its release.
} MidiMessage;

// `wanted` is part of a port's name, or "all". If no port matches yet, it says so and waits.
Midi *midi_open(const char *wanted, Messages *messages, Error *error);
// Accepts null.
void midi_close(Midi *midi);
// Never waits. False if none is left. It also tells of ports that have come or gone.
bool midi_next(Midi *midi, MidiMessage *message);
