// The messages of the Language Server Protocol, on standard input and output.
#pragma once

#include "lib/text.h"

#include <cJSON.h>

// Zeroed, it is ready.
typedef struct {
    Text received;
    bool has_ended; // The editor has gone, or has sent what is no message.
} Connection;

// The next message, or null if none is whole within that many milliseconds; -1 waits for ever.
cJSON *protocol_receive(Connection *connection, int milliseconds);
// These take over `result` and `params`. A null result is sent as JSON's null.
void protocol_reply(const cJSON *id, cJSON *result);
void protocol_refuse(const cJSON *id, const char *method);
void protocol_notify(const char *method, cJSON *params);

// The member that a path such as "textDocument.uri" leads to, or null.
const cJSON *json_find(const cJSON *object, const char *path);
// Adds a range within one line. All three count from 0.
void json_add_range(cJSON *to, int line, size_t first, size_t end);

// The caller frees both. The path is null unless the URI is a file's.
char *uri_to_path(const char *uri);
char *uri_from_path(const char *path);
