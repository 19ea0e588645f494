// Open Sound Control over UDP: turns messages into the few commands that are safe from a network.
#pragma once

#include "base/error.h"

typedef struct Osc Osc;

// `address` is PORT, which listens on loopback, or HOST:PORT. Fails in a build without liblo.
Osc *osc_open(const char *address, Error *error);
void osc_close(Osc *osc);
int osc_port(const Osc *osc);

// Never waits. Gives the words of the next command, which is set, unset, use, pause, resume or
// reset; the caller frees them. A bad message gives no words and an error. False if none is left.
bool osc_next(Osc *osc, Strings *words, Error *error);
