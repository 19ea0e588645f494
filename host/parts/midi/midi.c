// RtMidi does not tell when ports change, so a thread of ours lists them many times a second.
#include "parts/midi/midi.h"

#include <pthread.h>
#include <rtmidi_c.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { QUEUE_SIZE = 4096, SCANS_A_SECOND = 20 };

typedef struct {
    char *name;
    RtMidiInPtr input;
} Port;

// ALSA or JACK.
typedef struct {
    enum RtMidiApi api;
    RtMidiInPtr lister;
    ARRAY(Port) ports; // Those that are open.
} System;

struct Midi {
    char *wanted;
    Messages *messages;
    ARRAY(System) systems; // Only the scanner's, once it has started.
    pthread_t scanner;

    pthread_mutex_t lock; // For the rest.
    pthread_cond_t closes;
    bool is_closing;
    MidiMessage queue[QUEUE_SIZE]; // A ring, in which a flood overwrites the oldest.
    uint64_t added, taken;
    Strings notices;
};

static void on_message(double time, const unsigned char *bytes, size_t size, void *context) {
    enum { NOTE_OFF = 8, NOTE_ON = 9, CONTROL = 11, PROGRAM = 12 };
    (void)time;
    int status = size >= 2 ? bytes[0] >> 4 : 0;
    bool has_value = status == NOTE_OFF || status == NOTE_ON || status == CONTROL;
    if (has_value ? size < 3 : status != PROGRAM) return;
    MidiMessage message = {!has_value          ? MIDI_PROGRAM
                           : status == CONTROL ? MIDI_CONTROL
                                               : MIDI_NOTE,
                           (bytes[0] & 15) + 1, bytes[1] & 127,
                           has_value && status != NOTE_OFF ? bytes[2] & 127 : 0};
    Midi *midi = context;
    pthread_mutex_lock(&midi->lock);
    midi->queue[midi->added++ % QUEUE_SIZE] = message;
    midi->taken += midi->added - midi->taken > QUEUE_SIZE;
    pthread_mutex_unlock(&midi->lock);
}

static void tell(Midi *midi, const char *port, const char *what) {
    pthread_mutex_lock(&midi->lock);
    array_push(&midi->notices, string_format("MIDI port '%s' %s", port, what));
    pthread_mutex_unlock(&midi->lock);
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

static void close_port(Port *port) {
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

static void open_port(Midi *midi, System *system, const char *name) {
    Port port = {string_copy(name), rtmidi_in_create(system->api, "motes", 1)};
    if (port.input->ptr) rtmidi_in_set_callback(port.input, on_message, midi);
    if (!port.input->ptr || !connect_port(&port)) {
        close_port(&port);
        return;
    }
    array_push(&system->ports, port);
    tell(midi, name, "is connected");
}

static void scan(Midi *midi, System *system) {
    Strings names = list_ports(system->lister), open = {0};
    for (size_t i = system->ports.count; i-- > 0;) {
        Port *port = &system->ports.items[i];
        if (strings_have(&names, port->name)) {
            strings_add(&open, port->name);
            continue;
        }
        tell(midi, port->name, "has gone; it will work again when it is back");
        close_port(port);
        array_remove(&system->ports, port);
    }
    array_each (name, &names)
        if ((!strcasecmp(midi->wanted, "all") || strcasestr(*name, midi->wanted)) &&
            !strings_have(&open, *name))
            open_port(midi, system, *name);
    strings_free(&open);
    strings_free(&names);
}

static void *keep_scanning(void *context) {
    Midi *midi = context;
    for (;;) {
        struct timespec next;
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_nsec += 1000000000 / SCANS_A_SECOND;
        next.tv_sec += next.tv_nsec / 1000000000;
        next.tv_nsec %= 1000000000;
        pthread_mutex_lock(&midi->lock);
        if (!midi->is_closing) pthread_cond_timedwait(&midi->closes, &midi->lock, &next);
        bool is_closing = midi->is_closing;
        pthread_mutex_unlock(&midi->lock);
        if (is_closing) return NULL;
        array_each (system, &midi->systems) scan(midi, system);
    }
}

// Null if that system is not running. The libraries say so only on standard error, and at length.
static RtMidiInPtr try_system(enum RtMidiApi api) {
    int log = memfd_create("midi-log", MFD_CLOEXEC), terminal = dup(STDERR_FILENO);
    dup2(log, STDERR_FILENO);
    RtMidiInPtr lister = rtmidi_in_create(api, "motes", 1);
    dup2(terminal, STDERR_FILENO);
    char said[4096] = "";
    bool complained = pread(log, said, sizeof said - 1, 0) > 0 && strstr(said, "not running");
    close(terminal);
    close(log);
    if (lister->ptr && !complained) return lister;
    rtmidi_in_free(lister);
    return NULL;
}

static void tell_if_no_port(const Midi *midi) {
    Text all = {0};
    size_t open = 0;
    array_each (system, &midi->systems) {
        Strings names = list_ports(system->lister);
        array_each (name, &names) text_format(&all, "%s'%s'", all.length ? ", " : "", *name);
        strings_free(&names);
        open += system->ports.count;
    }
    if (!open)
        messages_notice(midi->messages, "waiting for a MIDI port that matches '%s'; there %s %s",
                        midi->wanted, all.length ? "are" : "is", all.length ? all.data : "none");
    text_free(&all);
}

Midi *midi_open(const char *wanted, Messages *messages, Error *error) {
    Midi *midi = memory_new(sizeof *midi);
    enum RtMidiApi apis[RTMIDI_API_NUM];
    for (int i = 0, count = rtmidi_get_compiled_api(apis, RTMIDI_API_NUM); i < count; i++) {
        RtMidiInPtr lister = apis[i] == RTMIDI_API_RTMIDI_DUMMY ? NULL : try_system(apis[i]);
        if (lister) array_push(&midi->systems, (System){apis[i], lister});
    }
    if (!midi->systems.count) {
        fail(error, "there is no MIDI port to find: neither ALSA's sequencer nor JACK is running");
        free(midi);
        return NULL;
    }
    midi->wanted = string_copy(wanted);
    midi->messages = messages;
    pthread_mutex_init(&midi->lock, NULL);
    pthread_cond_init(&midi->closes, NULL);
    array_each (system, &midi->systems) scan(midi, system);
    tell_if_no_port(midi);
    if (pthread_create(&midi->scanner, NULL, keep_scanning, midi) != 0) midi->is_closing = true;
    return midi;
}

void midi_close(Midi *midi) {
    if (!midi) return;
    pthread_mutex_lock(&midi->lock);
    bool is_scanning = !midi->is_closing;
    midi->is_closing = true;
    pthread_cond_signal(&midi->closes);
    pthread_mutex_unlock(&midi->lock);
    if (is_scanning) pthread_join(midi->scanner, NULL);
    array_each (system, &midi->systems) {
        array_each (port, &system->ports) close_port(port);
        array_free(&system->ports);
        rtmidi_in_free(system->lister);
    }
    array_free(&midi->systems);
    pthread_cond_destroy(&midi->closes);
    pthread_mutex_destroy(&midi->lock);
    strings_free(&midi->notices);
    free(midi->wanted);
    free(midi);
}

bool midi_next(Midi *midi, MidiMessage *message) {
    Strings notices = {0};
    pthread_mutex_lock(&midi->lock);
    SWAP(notices, midi->notices);
    bool has_message = midi->taken < midi->added;
    if (has_message) *message = midi->queue[midi->taken++ % QUEUE_SIZE];
    pthread_mutex_unlock(&midi->lock);
    array_each (notice, &notices) messages_notice(midi->messages, "%s", *notice);
    strings_free(&notices);
    return has_message;
}
