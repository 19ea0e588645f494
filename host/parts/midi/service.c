// Takes in MIDI messages: a change of program chooses a preset, and the rest move controls.
#include "base/number.h"
#include "control/session.h"
#include "parts/midi/midi.h"
#include "parts/score/controllers.h"

extern const Service midi_service;

// Holds null without --midi.
static Midi **midi_of(const Session *session) {
    return session_state(session, &midi_service);
}

static void take_message(Session *session, const MidiMessage *message) {
    Error error = {0};
    if (message->kind == MIDI_PROGRAM) {
        NumberText number = number_double(message->number);
        controllers_command(session, (const char *[]){"preset", number.text, NULL}, &error);
    } else {
        Signal signal = {message->kind == MIDI_NOTE ? SIGNAL_NOTE : SIGNAL_CC, message->channel,
                         message->number};
        Move move = {signal, .positions = {message->value / 127.0}, .count = 1};
        controllers_take_move(session, &move, &error);
    }
    controllers_report(session, &error);
}

static bool receive(Session *session) {
    Midi *midi = *midi_of(session);
    if (!midi) return false;
    int count = 0;
    for (MidiMessage message; count < MOST_MESSAGES && midi_next(midi, &message); count++)
        take_message(session, &message);
    return count > 0;
}

static bool take_midi(Options *options, const Option *option, const char *port, Error *error) {
    (void)option, (void)port, (void)error;
    options->is_live = true;
    return true;
}

// A failure is only reported.
static void open_ports(Session *session) {
    const char *wanted = options_get(session->options, "--midi");
    if (!wanted) return;
    Error error = {0};
    *midi_of(session) = midi_open(wanted, &session->messages, &error);
    messages_error(&session->messages, &error);
}

static void destroy(Session *session) {
    midi_close(*midi_of(session));
}

static const Option option_table[] = {
    {"--midi", "PORT", "Take MIDI from the ports with that in their name, or all", take_midi,
     .after = "--commands"},
    {0},
};

const Service midi_service = {
    .options = option_table,
    .size = sizeof(Midi *),
    .open = open_ports,
    .receive = receive,
    .destroy = destroy,
};
