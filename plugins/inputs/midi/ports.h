// Messages from MIDI ports. Ports are followed as they are plugged in and out, and ALSA and JACK as
// they start and stop.
#pragma once

#include "lib/text.h"

#include <stdint.h>

typedef struct Ports Ports;

typedef struct {
    uint8_t status, data[2];
    double time; // When it arrived, as clock_seconds gives it.
} MidiMessage;

// `wanted` is part of a port's name, or "all". If no port matches yet, it says so and waits.
Ports *ports_open(const char *wanted);
void ports_close(Ports *ports);
// Copies the oldest two messages, or as many as there are, and returns how many.
size_t ports_peek(Ports *ports, MidiMessage messages[2]);
void ports_drop(Ports *ports, size_t count);
// What there is to tell the user. The caller frees it.
Strings ports_take_notices(Ports *ports);
