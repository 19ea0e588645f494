#include "osc/osc.h"

#include "lib/number.h"

#include <ctype.h>
#include <errno.h>
#include <lo/lo.h>
#include <math.h>
#include <netdb.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

// liblo's own server listens on every interface, so the socket is ours and liblo only decodes.
struct Osc {
    int socket, port;
    char packet[1 << 16];
    size_t next, size; // What is left of a bundle.
};

static const char BUNDLE[8] = "#bundle";
enum { BUNDLE_HEADER = 16 }; // That word, and a time tag, which is ignored.

static bool listen_on(Osc *osc, const char *host, const char *port, Error *error) {
    struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV}, *found = NULL;
    int result = getaddrinfo(host, port, &hints, &found);
    if (result) return fail(error, "cannot listen for OSC on '%s': %s", host, gai_strerror(result));
    // Most controllers speak only IPv4, so that is preferred for a name that has both.
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next) chosen = chosen->ai_next;
    osc->socket = socket(chosen->ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = {.v6 = {0}};
    socklen_t size = sizeof bound;
    bool ok = osc->socket >= 0 && bind(osc->socket, chosen->ai_addr, chosen->ai_addrlen) == 0 &&
              getsockname(osc->socket, &bound.any, &size) == 0;
    if (!ok) fail(error, "cannot listen for OSC on %s:%s: %s", host, port, strerror(errno));
    osc->port = ntohs(chosen->ai_family == AF_INET ? bound.v4.sin_port : bound.v6.sin6_port);
    freeaddrinfo(found);
    return ok;
}

Osc *osc_open(const char *address, Error *error) {
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : address;
    bool bracketed = colon && *address == '[' && colon[-1] == ']';
    char *host =
        colon ? string_format("%.*s", (int)(colon - address) - 2 * bracketed, address + bracketed)
              : string_copy("127.0.0.1");
    Osc *osc = memory_new(sizeof *osc);
    osc->socket = -1;
    bool ok =
        *host && *port && !port[strspn(port, "0123456789")] && strtol(port, NULL, 10) <= 65535;
    if (!ok) fail(error, "'%s' is not an OSC address; give PORT or HOST:PORT", address);
    ok = ok && listen_on(osc, host, port, error);
    free(host);
    if (ok) return osc;
    osc_close(osc);
    return NULL;
}

void osc_close(Osc *osc) {
    if (osc && osc->socket >= 0) close(osc->socket);
    free(osc);
}

int osc_port(const Osc *osc) {
    return osc->port;
}

// What comes from the network may end up on a terminal.
static bool is_printable(const char *text) {
    while (isprint((unsigned char)*text)) text++;
    return !*text;
}

// liblo aligns arguments to four bytes only, so they are copied out.
static bool add_argument(OscMessage *message, char type, const void *bytes, Error *error) {
    Strings *words = &message->arguments;
    union {
        int32_t i;
        int64_t h;
        float f;
        double d;
    } number = {.h = 0};
    if (strchr("ifrchd", type)) memcpy(&number, bytes, type == 'h' || type == 'd' ? 8 : 4);
    if (type == 'i' || type == 'h')
        array_push(words, string_format("%lld", type == 'i' ? number.i : (long long)number.h));
    else if (type == 'f' && isfinite(number.f))
        strings_add(words, number_float(number.f).text);
    else if (type == 'd' && isfinite(number.d))
        strings_add(words, number_double(number.d).text);
    else if (type == 'T' || type == 'F')
        strings_add(words, type == 'T' ? "true" : "false");
    else if (type == 'I')
        strings_add(words, "1");
    else if (type == 'r')
        array_push(words, string_format("#%08x", (unsigned)number.i));
    else if (type == 'c' && number.i >= ' ' && number.i <= '~')
        array_push(words, string_format("%c", number.i));
    else if ((type == 's' || type == 'S') && is_printable(bytes))
        strings_add(words, bytes);
    else if (type == 'N')
        message->has_nil = true;
    else if (type != '[' && type != ']')
        return fail(error, "OSC arguments must be finite numbers, booleans, colours or plain ASCII "
                           "text");
    return true;
}

// liblo knows neither colours nor arrays, so their type tags are changed to others of the same
// size. Returns a copy of the tags as they were, without the comma.
static char *take_type_tags(char *bytes, size_t size) {
    size_t start = (strnlen(bytes, size) + 4) / 4 * 4 + 1;
    if (start >= size) return string_copy("");
    char *tags = string_format("%.*s", (int)(size - start), bytes + start);
    for (size_t i = 0; tags[i]; i++) {
        if (tags[i] == 'r') bytes[start + i] = 'i';
        if (tags[i] == '[' || tags[i] == ']') bytes[start + i] = 'N';
    }
    return tags;
}

static bool decode(char *bytes, size_t size, OscMessage *message, Error *error) {
    char *types = take_type_tags(bytes, size);
    lo_message decoded = lo_message_deserialise(bytes, size, NULL);
    bool ok =
        (decoded || fail(error, "an OSC message is malformed")) &&
        ((*bytes == '/' && is_printable(bytes)) || fail(error, "an OSC address is malformed"));
    for (size_t i = 0; ok && types[i]; i++)
        ok = add_argument(message, types[i], lo_message_get_argv(decoded)[i], error);
    if (ok) message->address = string_copy(bytes);
    if (decoded) lo_message_free(decoded);
    free(types);
    return ok;
}

static bool is_bundle(const char *bytes, size_t size) {
    return size >= BUNDLE_HEADER && memcmp(bytes, BUNDLE, sizeof BUNDLE) == 0;
}

// Finds the next message, which is empty if its bundle is malformed. False if none is waiting.
static bool next_message(Osc *osc, char **bytes, size_t *size) {
    for (;;) {
        if (osc->next == osc->size) {
            ssize_t got = recv(osc->socket, osc->packet, sizeof osc->packet, 0);
            if (got < 0) return false;
            osc->next = 0;
            *size = osc->size = (size_t)got;
        } else {
            uint32_t length = 0;
            size_t left = osc->size - osc->next;
            memcpy(&length, osc->packet + osc->next, MIN(left, sizeof length));
            *size = ntohl(length);
            bool fits = *size % 4 == 0 && *size + sizeof length <= left;
            osc->next = fits ? osc->next + sizeof length : osc->size;
            if (!fits) *size = 0;
        }
        *bytes = osc->packet + osc->next;
        // A nested bundle's elements lie in line with its parent's, so entering it is enough.
        bool bundle = is_bundle(*bytes, *size);
        osc->next += bundle ? BUNDLE_HEADER : *size;
        if (!bundle) return true;
    }
}

bool osc_next(Osc *osc, OscMessage *message, Error *error) {
    char *bytes = NULL;
    size_t size = 0;
    *message = (OscMessage){0};
    if (!next_message(osc, &bytes, &size)) return false;
    decode(bytes, size, message, error);
    return true;
}

void osc_message_free(OscMessage *message) {
    free(message->address);
    strings_free(&message->arguments);
}
