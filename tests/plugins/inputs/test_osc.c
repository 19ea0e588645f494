#include "support.h"

#include "osc/osc_commands.h"

#include "lib/clock.h"
#include "parts/inputs/remote.h"

#include <arpa/inet.h>
#include <lo/lo.h>
#include <math.h>
#include <unistd.h>

typedef struct {
    Osc *osc;
    lo_address address;
} Link;

static int link_open(void **state) {
    Error error = {0};
    Link *link = *state = memory_new(sizeof *link);
    link->osc = osc_open("0", &error);
    if (!link->osc) return -1;
    char *port = string_format("%d", osc_port(link->osc));
    link->address = lo_address_new("127.0.0.1", port);
    free(port);
    return 0;
}

static int link_close(void **state) {
    Link *link = *state;
    lo_address_free(link->address);
    osc_close(link->osc);
    free(link);
    return 0;
}

// Null `expected` means a refusal that holds `words`.
static void assert_next(const Link *link, const char *expected, const char *words) {
    Error error = {0};
    Strings command = {0};
    OscMessage message;
    for (int i = 0; i < 2000 && !osc_next(link->osc, &message, &error); i++) clock_sleep(0.001);
    if (message.address) osc_command(&message, &command, &error);
    if (command.count && !remote_check(&command, &error)) strings_free(&command);
    osc_message_free(&message);
    Text text = {0};
    array_each (word, &command) text_format(&text, "%s%s", text.length ? " " : "", *word);
    assert_string_equal(text_string(&text), expected ? expected : "");
    if (!expected) assert_error(&error, words);
    assert_no_error(&error);
    text_free(&text);
    strings_free(&command);
}

static void messages_become_commands(void **state) {
    const Link *link = *state;
    lo_send(link->address, "/motes/set", "sifd", "wind", 1, 0.1, 2.5);
    assert_next(link, "set wind 1,0.1,2.5", NULL);
    lo_send(link->address, "/set/render.look", "s", "glow");
    assert_next(link, "set render.look glow", NULL);
    lo_send(link->address, "/motes/set/on[2]", "T");
    assert_next(link, "set on[2] true", NULL);
    lo_send(link->address, "/motes/unset", "s", "wind");
    assert_next(link, "unset wind", NULL);
    lo_send(link->address, "/use", "ss", "n-body_2", "keep");
    assert_next(link, "use n-body_2 keep", NULL);
    lo_send(link->address, "/motes/pause", "f", 1.0);
    assert_next(link, "pause", NULL);
}

static void a_button_acts_only_when_it_is_pressed(void **state) {
    const Link *link = *state;
    lo_send(link->address, "/reset", "f", 0.0);
    assert_next(link, "", NULL);
    lo_send(link->address, "/use/life", "sF", "keep");
    assert_next(link, "", NULL);
    lo_send(link->address, "/use/life", "sI", "keep");
    assert_next(link, "use life keep", NULL);
    lo_send(link->address, "/preset", "i", 0);
    assert_next(link, "preset 0", NULL);
    lo_send(link->address, "/set/a", "i", 0);
    assert_next(link, "set a 0", NULL);
    lo_send(link->address, "/set/a", "N");
    assert_next(link, "unset a", NULL);
}

static void patterns_follow_the_specification(void **state) {
    (void)state;
    static const char *const matching[] = {"/set/r?dius", "/*/*",           "/set/[p-s]adius",
                                           "/set/[!a]*s", "/{get,set}/ra*", "/set/radi{,o}us"};
    static const char *const others[] = {
        "/*",           "/set?radius",  "/set/[!r]adius",       "/set/[^a]adius", "/set/+(radius)",
        "/set/{radius", "/set/[radius", "/set/*{,}*{,}*{,}*{,}"};
    for (size_t i = 0; i < COUNT_OF(matching); i++)
        assert_true(osc_pattern_matches(matching[i], "/set/radius"));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(osc_pattern_matches(others[i], "/set/radius"));
}

static void bundles_are_taken_in_order(void **state) {
    const Link *link = *state;
    lo_bundle outer = lo_bundle_new(LO_TT_IMMEDIATE), inner = lo_bundle_new(LO_TT_IMMEDIATE);
    lo_bundle_add_message(inner, "/reset", lo_message_new());
    lo_bundle_add_bundle(outer, inner);
    lo_bundle_add_message(outer, "/resume", lo_message_new());
    lo_send_bundle(link->address, outer);
    lo_bundle_free_recursive(outer);
    assert_next(link, "reset", NULL);
    assert_next(link, "resume", NULL);
}

static void no_message_names_a_file(void **state) {
    const Link *link = *state;
    static const char *const cases[][3] = {
        {"/motes/save", "a.csv", "not an OSC command"},
        {"/motes/use", "./a", "bare name"},
        {"/motes/use", "a.so", "bare name"},
        {"/motes/set/Simulation.LOAD", "a.csv", "cannot be changed"},
        {"/motes/set/ simulation.load", "a.csv", "not the name of a setting"},
        {"/motes/unset", "simulation.behaviour", "cannot be changed"},
        {"/motes/set/Audio.source", "a.wav", "cannot be changed"},
        {"/motes/preset", "../a", "bare name"},
        {"/motes/set/window.size", "1x1", "cannot be changed"},
        {"/motes/set/a", "1\nsave a.csv", "plain ASCII"},
        {"/motes/set", "a", "a name and a value"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        lo_send(link->address, cases[i][0], "s", cases[i][1]);
        assert_next(link, NULL, cases[i][2]);
    }
    lo_send(link->address, "/set/a", "f", (double)NAN);
    assert_next(link, NULL, "finite");
}

static void malformed_packets_are_refused(void **state) {
    const Link *link = *state;
    static const char bundle[] = "#bundle\0\0\0\0\0\0\0\0\1\0\0\1\0/a\0";
    struct sockaddr_in to = {.sin_family = AF_INET,
                             .sin_port = htons((uint16_t)osc_port(link->osc)),
                             .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int sender = socket(AF_INET, SOCK_DGRAM, 0);
    for (size_t size = 0; size <= sizeof bundle; size++) {
        if (size == 16) continue; // An empty bundle.
        sendto(sender, bundle, size, 0, (struct sockaddr *)&to, sizeof to);
        assert_next(link, NULL, "malformed");
    }
    close(sender);
}

static void it_listens_on_loopback_only(void **state) {
    const Link *link = *state;
    int found = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++) {
        struct sockaddr_in bound = {0};
        socklen_t size = sizeof bound;
        if (getsockname(descriptor, (struct sockaddr *)&bound, &size) == 0 &&
            bound.sin_family == AF_INET)
            found += ntohs(bound.sin_port) == osc_port(link->osc) &&
                     ntohl(bound.sin_addr.s_addr) == INADDR_LOOPBACK;
    }
    assert_int_equal(found, 1);

    Error error = {0};
    assert_null(osc_open(lo_address_get_port(link->address), &error));
    assert_error(&error, "already in use");
    static const char *const wrong[] = {"", "65536", "port", ":9000", "[]:9000", "127.0.0.1:"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_null(osc_open(wrong[i], &error));
        assert_error(&error, "give PORT or HOST:PORT");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_become_commands),
        cmocka_unit_test(a_button_acts_only_when_it_is_pressed),
        cmocka_unit_test(patterns_follow_the_specification),
        cmocka_unit_test(bundles_are_taken_in_order),
        cmocka_unit_test(no_message_names_a_file),
        cmocka_unit_test(malformed_packets_are_refused),
        cmocka_unit_test(it_listens_on_loopback_only),
    };
    return cmocka_run_group_tests(tests, link_open, link_close);
}
