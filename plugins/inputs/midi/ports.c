// RtMidi does not tell when ports change, so a thread of ours lists them many times a second.
#include "midi/ports.h"

#include "lib/clock.h"

#include <jack/jack.h>
#include <pthread.h>
#include <rtmidi_c.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { QUEUE_SIZE = 4096 };
static const double SCAN_SECONDS = 0.05, RETRY_SECONDS = 0.5;

typedef struct {
    char *name;
    RtMidiInPtr input;
} Port;

// ALSA or JACK.
typedef struct {
    enum RtMidiApi api;
    RtMidiInPtr lister; // Null while the system is not running.
    ARRAY(Port) ports;  // Those that are open.
    double next_try;
    // RtMidi does not notice that JACK has stopped, so a client of ours does.
    jack_client_t *watcher;
    atomic_bool has_stopped;
} System;

struct Ports {
    char *wanted;
    System systems[RTMIDI_API_NUM]; // Only the scanner's, once it has started.
    size_t system_count;
    pthread_t scanner;
    bool has_scanner;
    atomic_bool is_closing;

    pthread_mutex_t lock;          // For the rest.
    MidiMessage queue[QUEUE_SIZE]; // A ring, in which a flood overwrites the oldest.
    uint64_t added, taken;
    Strings notices;
};

static void on_message(double delay, const unsigned char *bytes, size_t size, void *context) {
    (void)delay;
    if (size < 2 || bytes[0] >= 0xF0) return; // Only messages of channels are of use.
    MidiMessage message = {
        bytes[0], {bytes[1] & 127, size > 2 ? bytes[2] & 127 : 0}, clock_seconds()};
    Ports *ports = context;
    pthread_mutex_lock(&ports->lock);
    ports->queue[ports->added++ % QUEUE_SIZE] = message;
    if (ports->added - ports->taken > QUEUE_SIZE) ports->taken++; // Drop the oldest.
    pthread_mutex_unlock(&ports->lock);
}

// Takes over the notice.
static void tell(Ports *ports, char *notice) {
    pthread_mutex_lock(&ports->lock);
    array_push(&ports->notices, notice);
    pthread_mutex_unlock(&ports->lock);
}

static Strings list_ports(RtMidiInPtr input) {
    Strings names = {0};
    for (unsigned i = 0, count = rtmidi_get_port_count(input); i < count; i++) {
        char name[512] = "";
        rtmidi_get_port_name(input, i, name, &(int){sizeof name});
        strings_add(&names, name);
    }
    return names;
}

// RtMidi frees its callback's data before it stops the thread that calls that, so the port is
// closed first.
static void close_port(Port *port) {
    if (port->input->ptr) rtmidi_close_port(port->input);
    rtmidi_in_free(port->input);
    free(port->name);
}

static bool connect_port(const Port *port) {
    Strings names = list_ports(port->input);
    size_t index = 0;
    while (index < names.count && !string_is(names.items[index], port->name)) index++;
    bool found = index < names.count;
    strings_free(&names);
    if (found) rtmidi_open_port(port->input, (unsigned)index, "in");
    return found && port->input->ok;
}

static void open_port(Ports *ports, System *system, const char *name) {
    Port port = {string_copy(name), rtmidi_in_create(system->api, "motes", 1)};
    if (port.input->ptr) rtmidi_in_set_callback(port.input, on_message, ports);
    if (!port.input->ptr || !connect_port(&port)) {
        close_port(&port);
        return;
    }
    array_push(&system->ports, port);
    tell(ports, string_format("MIDI port '%s' is connected", name));
}

static void on_jack_stop(void *context) {
    ((System *)context)->has_stopped = true;
}

// The libraries complain at length of a system that is not running, so that is found out first.
static void start_system(System *system) {
    if (system->api == RTMIDI_API_LINUX_ALSA && access("/dev/snd/seq", R_OK | W_OK) != 0) return;
    if (system->api == RTMIDI_API_UNIX_JACK) {
        system->watcher = jack_client_open("motes-watcher", JackNoStartServer, NULL);
        if (!system->watcher) return;
        jack_on_shutdown(system->watcher, on_jack_stop, system);
        jack_activate(system->watcher);
    }
    system->lister = rtmidi_in_create(system->api, "motes", 1);
    if (!system->lister->ptr) system->has_stopped = true;
}

static void stop_system(System *system) {
    array_each (port, &system->ports) close_port(port);
    array_free(&system->ports);
    if (system->lister) rtmidi_in_free(system->lister);
    if (system->watcher) jack_client_close(system->watcher);
    system->lister = NULL;
    system->watcher = NULL;
    system->has_stopped = false;
}

static void scan(Ports *ports, System *system) {
    if (!system->lister && clock_is_due(&system->next_try, RETRY_SECONDS)) start_system(system);
    if (!system->lister) return;
    bool has_stopped = system->has_stopped;
    Strings names = has_stopped ? (Strings){0} : list_ports(system->lister), open = {0};
    for (size_t i = system->ports.count; i-- > 0;) {
        Port *port = &system->ports.items[i];
        if (strings_have(&names, port->name)) {
            strings_add(&open, port->name);
            continue;
        }
        tell(ports, string_format("MIDI port '%s' has gone; it will work again when it is back",
                                  port->name));
        close_port(port);
        array_remove(&system->ports, port);
    }
    array_each (name, &names)
        if ((!strcasecmp(ports->wanted, "all") || strcasestr(*name, ports->wanted)) &&
            !strings_have(&open, *name))
            open_port(ports, system, *name);
    if (has_stopped) stop_system(system);
    strings_free(&open);
    strings_free(&names);
}

static void scan_all(Ports *ports) {
    for (size_t i = 0; i < ports->system_count; i++) scan(ports, &ports->systems[i]);
}

static void *keep_scanning(void *context) {
    Ports *ports = context;
    for (double next = 0; !ports->is_closing; clock_sleep(SCAN_SECONDS / 5))
        if (clock_is_due(&next, SCAN_SECONDS)) scan_all(ports);
    return NULL;
}

static void tell_if_no_port(Ports *ports) {
    Text all = {0};
    size_t open = 0, running = 0;
    for (const System *system = ports->systems; system < ports->systems + ports->system_count;
         system++) {
        if (!system->lister) continue;
        Strings names = list_ports(system->lister);
        array_each (name, &names)
            text_format(&all, "%s'%s'", all.length ? ", " : "there are ", *name);
        strings_free(&names);
        open += system->ports.count;
        running++;
    }
    if (!all.length)
        text_add(&all, running ? "there is none" : "neither ALSA's sequencer nor JACK is running");
    if (!open)
        tell(ports, string_format("waiting for a MIDI port that matches '%s'; %s", ports->wanted,
                                  all.data));
    text_free(&all);
}

static void ignore_message(const char *message) {
    (void)message;
}

Ports *ports_open(const char *wanted) {
    jack_set_error_function(ignore_message);
    jack_set_info_function(ignore_message);
    Ports *ports = memory_new(sizeof *ports);
    ports->wanted = string_copy(wanted);
    pthread_mutex_init(&ports->lock, NULL);
    enum RtMidiApi apis[RTMIDI_API_NUM];
    for (int i = 0, count = rtmidi_get_compiled_api(apis, RTMIDI_API_NUM); i < count; i++)
        if (apis[i] != RTMIDI_API_RTMIDI_DUMMY) ports->systems[ports->system_count++].api = apis[i];
    scan_all(ports);
    tell_if_no_port(ports);
    ports->has_scanner = pthread_create(&ports->scanner, NULL, keep_scanning, ports) == 0;
    return ports;
}

void ports_close(Ports *ports) {
    ports->is_closing = true;
    if (ports->has_scanner) pthread_join(ports->scanner, NULL);
    for (size_t i = 0; i < ports->system_count; i++) stop_system(&ports->systems[i]);
    pthread_mutex_destroy(&ports->lock);
    strings_free(&ports->notices);
    free(ports->wanted);
    free(ports);
}

size_t ports_peek(Ports *ports, MidiMessage messages[2]) {
    pthread_mutex_lock(&ports->lock);
    size_t count = MIN(ports->added - ports->taken, 2);
    for (size_t i = 0; i < count; i++) messages[i] = ports->queue[(ports->taken + i) % QUEUE_SIZE];
    pthread_mutex_unlock(&ports->lock);
    return count;
}

void ports_drop(Ports *ports, size_t count) {
    pthread_mutex_lock(&ports->lock);
    ports->taken += count;
    pthread_mutex_unlock(&ports->lock);
}

Strings ports_take_notices(Ports *ports) {
    Strings notices = {0};
    pthread_mutex_lock(&ports->lock);
    SWAP(notices, ports->notices);
    pthread_mutex_unlock(&ports->lock);
    return notices;
}
