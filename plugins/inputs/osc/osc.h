// Open Sound Control over UDP: receives messages. osc_commands.h says what they mean.
#pragma once

#include "lib/error.h"

typedef struct Osc Osc;

// `address` is PORT, which listens on loopback, or HOST:PORT.
Osc *osc_open(const char *address, Error *error);
void osc_close(Osc *osc);
int osc_port(const Osc *osc);

typedef struct {
    char *address; // Null if the message was bad. Like the arguments, it is printable ASCII.
    // As text. An array gives its items, a colour #rrggbbaa, an impulse 1, and nil
    // nothing.
    Strings arguments;
    bool has_nil;
} OscMessage;

// Never waits, and is false if no message is left. A bad one gives an error. The caller frees it.
bool osc_next(Osc *osc, OscMessage *message, Error *error);
void osc_message_free(OscMessage *message);
