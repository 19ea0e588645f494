// For a build without MIDI. Nothing opens, so the rest is never reached.
#include "parts/midi/midi.h"

Midi *midi_open(const char *wanted, Messages *messages, Error *error) {
    (void)wanted;
    (void)messages;
    fail(error, "this build of motes lacks MIDI; install RtMidi and build it again");
    return NULL;
}

void midi_close(Midi *midi) {
    (void)midi;
}

bool midi_next(Midi *midi, MidiMessage *message) {
    (void)midi;
    (void)message;
    return false;
}
