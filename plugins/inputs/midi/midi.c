// MIDI controllers: a change of program chooses a preset, and the other messages move controls.
#include "lib/clock.h"
#include "midi/ports.h"

#include <motes/input.h>
#include <stdio.h>

enum { NOTE_OFF = 8, NOTE_ON, AFTERTOUCH, CONTROLLER, PROGRAM, PRESSURE, BEND };
// Controllers below FINE have their low 7 bits in the one that is FINE higher. Those from MODE on,
// such as "all notes off", are no knobs.
enum { FINE = 32, MODE = 120 };
// How long the high bits of a controller wait for its low ones, which a cable takes 1 ms to carry.
static const double PAIR_SECONDS = 0.003;

typedef struct {
    Ports *ports;
    uint8_t high_bits[16][FINE]; // By channel and controller.
} Midi;

// A `number` below 0 is left out of the name.
static void move(motes_input_host *host, const char *kind, const MidiMessage *message, int number,
                 double position, uint32_t flags) {
    char name[32];
    int length = snprintf(name, sizeof name, "%s:%d", kind, (message->status & 15) + 1);
    if (number >= 0) snprintf(name + length, sizeof name - (size_t)length, ":%d", number);
    host->control(host, name, &position, 1, flags);
}

// `flags` are for the controller as 7 bits.
static void move_controller(motes_input_host *host, const MidiMessage *message, uint32_t flags) {
    int number = message->data[0], value = message->data[1];
    move(host, "cc", message, number, value / 127.0,
         number >= MODE ? MOTES_CONTROL_NO_LEARN : flags);
    if (number < FINE)
        ((Midi *)host->state)->high_bits[message->status & 15][number] = (uint8_t)value;
}

// New high bits put the low ones back to 0.
static void move_wide_controller(motes_input_host *host, const MidiMessage *message,
                                 uint32_t flags) {
    int number = message->data[0] % FINE, low = message->data[0] >= FINE ? message->data[1] : 0;
    int high = ((Midi *)host->state)->high_bits[message->status & 15][number];
    move(host, "cc14", message, number, (high * 128 + low) / 16383.0, flags);
}

// The wheel rests at 8192, which is to be exactly the middle.
static double bend_position(const MidiMessage *message) {
    int from_rest = message->data[1] * 128 + message->data[0] - 8192;
    return 0.5 + 0.5 * from_rest / (from_rest > 0 ? 8191 : 8192);
}

// Pressure comes along with a note, which is the one to learn.
static void take_message(motes_input_host *host, const MidiMessage *message) {
    int first = message->data[0];
    double second = message->data[1] / 127.0;
    char number[8];
    switch (message->status >> 4) {
    case NOTE_OFF: move(host, "note", message, first, 0, MOTES_CONTROL_IS_PAD); break;
    case NOTE_ON: move(host, "note", message, first, second, MOTES_CONTROL_IS_PAD); break;
    case AFTERTOUCH:
        move(host, "aftertouch", message, first, second, MOTES_CONTROL_NO_LEARN);
        break;
    case PRESSURE:
        move(host, "pressure", message, -1, first / 127.0, MOTES_CONTROL_NO_LEARN);
        break;
    case BEND: move(host, "bend", message, -1, bend_position(message), 0); break;
    case CONTROLLER:
        move_controller(host, message, 0);
        if (first < 2 * FINE) move_wide_controller(host, message, MOTES_CONTROL_NO_LEARN);
        break;
    case PROGRAM:
        snprintf(number, sizeof number, "%d", first);
        host->command(host, (const char *[]){"preset", number, NULL});
        break;
    default: break;
    }
}

static void pass_on_notices(motes_input_host *host) {
    Strings notices = ports_take_notices(((Midi *)host->state)->ports);
    array_each (notice, &notices) host->say(host, *notice);
    strings_free(&notices);
}

static int poll_midi(motes_input_host *host) {
    Ports *ports = ((Midi *)host->state)->ports;
    pass_on_notices(host);
    MidiMessage next[2];
    size_t count = ports_peek(ports, next);
    if (!count) return 0;
    bool may_be_high_bits = next->status >> 4 == CONTROLLER && next->data[0] < FINE;
    if (may_be_high_bits && count == 1 && clock_seconds() < next->time + PAIR_SECONDS) return 0;
    bool is_pair = may_be_high_bits && count == 2 && next[1].status == next->status &&
                   next[1].data[0] == next->data[0] + FINE;
    if (is_pair) {
        move_controller(host, &next[0], MOTES_CONTROL_NO_LEARN);
        move_controller(host, &next[1], MOTES_CONTROL_NO_LEARN);
        move_wide_controller(host, &next[1], 0);
    } else {
        take_message(host, next);
    }
    ports_drop(ports, is_pair ? 2 : 1);
    return 1;
}

static int open_midi(motes_input_host *host, const char *argument) {
    host->state = memory_copy(&(Midi){ports_open(*argument ? argument : "all")}, sizeof(Midi));
    pass_on_notices(host);
    return 1;
}

static void close_midi(motes_input_host *host) {
    ports_close(((Midi *)host->state)->ports);
    free(host->state);
}

MOTES_INPUT(.description = "MIDI, from the ports with that in their name, or all",
            .argument = "PORT", .open = open_midi, .poll = poll_midi, .close = close_midi);
