// Takes in OSC messages, as commands or as the movements of controls.
#include "lib/number.h"
#include "osc/osc_commands.h"

#include <motes/input.h>
#include <string.h>
#include <strings.h>

enum { MOST_POSITIONS = 16 };
static const char PREFIX[] = "osc:"; // Before an address, in the name of a control.

// Returns how many positions the message gives, or 0 if some argument is none. One with no
// arguments is a press.
static uint32_t read_positions(const OscMessage *message, double positions[MOST_POSITIONS + 3]) {
    uint32_t count = 0;
    positions[0] = message->has_nil ? 0 : 1;
    array_each (word, &message->arguments) {
        if (count >= MOST_POSITIONS) break;
        if (**word == '#') {
            unsigned long rgba = strtoul(*word + 1, NULL, 16);
            for (int shift = 24; shift >= 0; shift -= 8)
                positions[count++] = (double)(rgba >> shift & 255) / 255;
        } else if (string_is(*word, "true") || string_is(*word, "false")) {
            positions[count++] = **word == 't' ? 1 : 0;
        } else if (!number_parse(*word, &positions[count++])) {
            return 0;
        }
    }
    return MAX(count, 1);
}

// Returns whether the message was a movement that something follows.
static bool move_control(motes_input_host *host, const OscMessage *message) {
    double positions[MOST_POSITIONS + 3];
    uint32_t count = read_positions(message, positions);
    char *name = string_format("%s%s", PREFIX, message->address);
    bool is_followed = count && host->control(host, name, positions, count, 0);
    free(name);
    return is_followed;
}

// The addresses that something is bound to. The caller frees them.
static Strings list_bound(motes_input_host *host) {
    Strings addresses = {0};
    const char *source = NULL;
    for (uint32_t i = 0; (source = host->list(host, MOTES_LIST_BOUND_CONTROLS, i)); i++)
        if (!strncasecmp(source, PREFIX, strlen(PREFIX)))
            strings_add(&addresses, source + strlen(PREFIX));
    return addresses;
}

static void take_literal(motes_input_host *host, const OscMessage *message, const Strings *bound) {
    bool may_be_control =
        strings_have(bound, message->address) || !osc_is_command(message->address);
    if (may_be_control && move_control(host, message)) return;
    Strings words = {0};
    Error error = {0};
    if (osc_command(message, &words, &error)) {
        strings_add(&words, NULL);
        host->command(host, (const char *const *)words.items);
    } else {
        (host->fail)(host, error.problems[0].message);
    }
    strings_free(&words);
}

// Whether the address sets an item of something that exists, as /set/masses[2] does.
static bool sets_item(motes_input_host *host, const char *address) {
    const char *method = osc_method(address), *index = strchr(method, '[');
    if (!string_starts(method, "/set/") || !index) return false;
    size_t digits = strspn(index + 1, "0123456789");
    if (!digits || !string_is(index + 1 + digits, "]")) return false;
    const char *wanted = method + strlen("/set/"), *name = NULL;
    size_t length = (size_t)(index - wanted);
    for (uint32_t i = 0; (name = host->list(host, MOTES_LIST_PARAMETERS, i)); i++)
        if (strlen(name) == length && !strncasecmp(name, wanted, length)) return true;
    return false;
}

static void add_if_matching(Strings *found, const char *pattern, const char *prefix,
                            const char *name) {
    char *full = string_format("/motes%s%s", prefix, name);
    if (osc_pattern_matches(pattern, full) || osc_pattern_matches(pattern, osc_method(full)))
        strings_add(found, full);
    free(full);
}

static void add_values(motes_input_host *host, uint32_t list, const char *pattern, Strings *found) {
    const char *name = NULL;
    for (uint32_t i = 0; (name = host->list(host, list, i)); i++)
        add_if_matching(found, pattern, "/set/", name);
}

// Only a pattern with a dot reaches the settings, so that /set/* leaves the count alone.
static Strings list_matching(motes_input_host *host, const char *pattern, const Strings *bound) {
    static const char *const buttons[] = {"pause", "resume", "reset"};
    Strings found = {0};
    for (size_t i = 0; i < COUNT_OF(buttons); i++)
        add_if_matching(&found, pattern, "/", buttons[i]);
    add_values(host, MOTES_LIST_PARAMETERS, pattern, &found);
    if (strchr(pattern, '.')) add_values(host, MOTES_LIST_SETTINGS, pattern, &found);
    array_each (address, bound)
        if (osc_pattern_matches(pattern, *address) && !strings_have(&found, *address))
            strings_add(&found, *address);
    return found;
}

static void take_message(motes_input_host *host, const OscMessage *message) {
    const char *address = message->address;
    Strings bound = list_bound(host), matching = {0};
    if (osc_is_pattern(address) && !strings_have(&bound, address) && !sets_item(host, address))
        matching = list_matching(host, address, &bound);
    if (!matching.count) take_literal(host, message, &bound);
    array_each (match, &matching) {
        OscMessage copy = *message;
        copy.address = *match;
        take_literal(host, &copy, &bound);
    }
    strings_free(&matching);
    strings_free(&bound);
}

static int poll_osc(motes_input_host *host) {
    OscMessage message;
    Error error = {0};
    if (!osc_next(host->state, &message, &error)) return 0;
    if (message.address)
        take_message(host, &message);
    else
        (host->fail)(host, error.problems[0].message);
    osc_message_free(&message);
    return 1;
}

static int open_osc(motes_input_host *host, const char *argument) {
    Error error = {0};
    host->state = osc_open(argument, &error);
    if (!host->state) return (host->fail)(host, error.problems[0].message);
    char *notice = string_format("listening for OSC on port %d", osc_port(host->state));
    host->say(host, notice);
    free(notice);
    return 1;
}

static void close_osc(motes_input_host *host) {
    osc_close(host->state);
}

MOTES_INPUT(.description = "OSC messages, on loopback unless a host is given",
            .argument = "[HOST:]PORT", .traits = MOTES_INPUT_IS_REMOTE, .open = open_osc,
            .poll = poll_osc, .close = close_osc);
