// Messages of any size between two processes, over a socket that never makes either one wait.
#pragma once

#include "lib/text.h"

#include <stdint.h>

typedef struct {
    int socket;
    Text unsent, received;
} Channel;

typedef struct {
    uint32_t kind, detail; // They mean what the two sides agree on.
    Text body;
} Message;

// Sends what the socket takes now. channel_exchange sends the rest.
void channel_send(Channel *channel, const Message *message);
// Waits up to `seconds` for the socket, then moves all the bytes that it can, both ways. False once
// the other side has gone.
bool channel_exchange(Channel *channel, double seconds);
// The oldest message that has come whole. The caller frees its body.
bool channel_take(Channel *channel, Message *message);
void channel_close(Channel *channel);
