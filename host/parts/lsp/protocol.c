#include "parts/lsp/protocol.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_HEADER_BYTES = 4096, MOST_BYTES = 64 << 20, METHOD_NOT_FOUND = -32601 };

// Takes a whole message off the front of what has been received.
static cJSON *take_message(Connection *connection) {
    Text *received = &connection->received;
    const char *start = text_string(received), *gap = strstr(start, "\r\n\r\n");
    if (!gap) {
        if (received->length > MOST_HEADER_BYTES) connection->has_ended = true;
        return NULL;
    }
    const char *field = strcasestr(start, "Content-Length:");
    size_t length = SIZE_MAX, header = (size_t)(gap - start) + strlen("\r\n\r\n");
    if (field && field < gap) length = strtoul(field + strlen("Content-Length:"), NULL, 10);
    if (length > MOST_BYTES) connection->has_ended = true;
    if (length > received->length - header) return NULL;
    cJSON *message = cJSON_ParseWithLength(start + header, length);
    received->length -= header + length;
    memmove(received->data, start + header + length, received->length + 1);
    return message ? message : cJSON_CreateObject();
}

cJSON *protocol_receive(Connection *connection, int milliseconds) {
    for (;;) {
        cJSON *message = take_message(connection);
        if (message || connection->has_ended) return message;
        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, milliseconds) < 1) return NULL;
        char bytes[1 << 16];
        ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
        if (count > 0)
            text_add_bytes(&connection->received, bytes, (size_t)count);
        else if (count == 0 || errno != EINTR)
            connection->has_ended = true;
    }
}

static void send_message(cJSON *message) {
    cJSON_AddStringToObject(message, "jsonrpc", "2.0");
    char *text = cJSON_PrintUnformatted(message);
    dprintf(STDOUT_FILENO, "Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    cJSON_free(text);
    cJSON_Delete(message);
}

static void answer(const cJSON *id, const char *name, cJSON *value) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddItemToObject(message, "id", cJSON_Duplicate(id, true));
    cJSON_AddItemToObject(message, name, value);
    send_message(message);
}

void protocol_reply(const cJSON *id, cJSON *result) {
    answer(id, "result", result ? result : cJSON_CreateNull());
}

void protocol_refuse(const cJSON *id, const char *method) {
    cJSON *error = cJSON_CreateObject();
    cJSON_AddNumberToObject(error, "code", METHOD_NOT_FOUND);
    cJSON_AddStringToObject(error, "message", method);
    answer(id, "error", error);
}

void protocol_notify(const char *method, cJSON *params) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "method", method);
    cJSON_AddItemToObject(message, "params", params);
    send_message(message);
}

const cJSON *json_find(const cJSON *object, const char *path) {
    char *copy = string_copy(path), *rest = copy;
    while (rest) object = cJSON_GetObjectItemCaseSensitive(object, strsep(&rest, "."));
    free(copy);
    return object;
}

void json_add_range(cJSON *to, int line, size_t first, size_t end) {
    cJSON *range = cJSON_AddObjectToObject(to, "range");
    for (int i = 0; i < 2; i++) {
        cJSON *place = cJSON_AddObjectToObject(range, i ? "end" : "start");
        cJSON_AddNumberToObject(place, "line", line);
        cJSON_AddNumberToObject(place, "character", (double)(i ? end : first));
    }
}

char *uri_to_path(const char *uri) {
    if (!uri || !string_starts(uri, "file:///")) return NULL;
    Text path = {0};
    for (const char *at = uri + strlen("file://"); *at; at++) {
        char letter = *at;
        if (letter == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            letter = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        text_add_bytes(&path, &letter, 1);
    }
    return path.data;
}

char *uri_from_path(const char *path) {
    Text uri = {0};
    text_add(&uri, "file://");
    for (; *path; path++)
        if (is_word_letter(*path) || strchr("/.-~", *path))
            text_add_bytes(&uri, path, 1);
        else
            text_format(&uri, "%%%02X", (unsigned char)*path);
    return uri.data;
}
