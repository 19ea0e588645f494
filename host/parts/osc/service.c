// Takes in OSC messages, as commands or as the movements of controls.
#include "base/number.h"
#include "base/srgb.h"
#include "behaviour/locate.h"
#include "control/session.h"
#include "parts/osc/osc_commands.h"
#include "parts/score/controllers.h"
#include "parts/score/score.h"
#include "run/presets.h"

extern const Service osc_service;

// Holds null without --osc.
static Osc **osc_of(const Session *session) {
    return session_state(session, &osc_service);
}

// The words end at the first null.
static bool give_command(Session *session, const char *command, const char *first,
                         const char *second, Error *error) {
    return controllers_command(session, (const char *[]){command, first, second, NULL}, error);
}

// A message with no arguments is a press. False if they are not all numbers and booleans.
static bool read_move(const OscMessage *message, Move *move) {
    *move = (Move){{SIGNAL_OSC},
                   message->address,
                   {!message->has_nil},
                   CLAMP(message->arguments.count, 1, MOST_POSITIONS)};
    for (size_t i = 0; i < MIN(message->arguments.count, MOST_POSITIONS); i++) {
        const char *word = message->arguments.items[i];
        move->positions[i] = string_is(word, "true");
        if (!string_is(word, "true") && !string_is(word, "false") &&
            !number_parse(word, &move->positions[i]))
            return false;
    }
    return true;
}

// OSC's colours are as a screen shows them and have alpha, and a colour parameter is linear light.
static char *colour_for(Slice slice, const OscMessage *message) {
    Text text = {0};
    size_t first = message->arguments.count - 4;
    for (size_t c = 0; c < CLAMP(slice.param->type.width, 3, 4); c++) {
        double number = 0;
        number_parse(message->arguments.items[first + c], &number);
        if (slice.param->form == FORM_COLOR && c < 3) number = srgb_to_linear(number);
        text_format(&text, "%s%.6g", c ? "," : "", number);
    }
    return text.data;
}

// The value is checked now, so that a bad one does not take the place of a good one.
static bool take_set(Session *session, const char *name, const char *text,
                     const OscMessage *message, Error *error) {
    if (settings_is_entry(name)) return give_command(session, "set", name, text, error);
    Slice slice;
    if (!movable_slice(run_values(session->run), name, &slice, error)) return false;
    char *value =
        message->has_colour && slice.count <= 4 ? colour_for(slice, message) : string_copy(text);
    double *numbers = memory_new(slice.count * sizeof *numbers);
    bool ok = slice_parse(slice, value, false, numbers, &(uint32_t){0}, error);
    if (ok) controllers_hold(session, name, value, false);
    free(numbers);
    free(value);
    return ok;
}

// Only what is installed: a bare name could also mean a folder here that holds a library.
static bool take_use(Session *session, const char *name, const char *keep, Error *error) {
    Pairs installed = locate_behaviours();
    Strings presets = presets_installed();
    const char *target = pairs_get(&installed, name) ? name : presets_choose(&presets, NULL, name);
    bool ok = target ? give_command(session, "use", target, keep, error)
                     : fail(error, "OSC: no behaviour or preset named '%.100s' is installed", name);
    strings_free(&presets);
    pairs_free(&installed);
    return ok;
}

// Whoever can reach the port must have no say in which of the user's files are read.
static bool take_unset(Session *session, const char *name, Error *error) {
    return (settings_is_entry(name) ||
            movable_slice(run_values(session->run), name, &(Slice){0}, error)) &&
           give_command(session, "unset", name, NULL, error);
}

static bool take_command(Session *session, const OscMessage *message, Error *error) {
    Strings words = {0};
    bool ok = osc_command(message, &words, error);
    if (ok && words.count) {
        const char *command = words.items[0], *first = words.count > 1 ? words.items[1] : NULL,
                   *second = words.count > 2 ? words.items[2] : NULL;
        if (string_is(command, "set"))
            ok = take_set(session, first, second, message, error);
        else if (string_is(command, "unset"))
            ok = take_unset(session, first, error);
        else if (string_is(command, "use"))
            ok = take_use(session, first, second, error);
        else
            ok = give_command(session, command, first, second, error);
    }
    strings_free(&words);
    return ok;
}

static void add_if_matching(Strings *found, const char *pattern, const char *prefix,
                            const char *name) {
    char *full = string_format("/motes%s%s", prefix, name);
    if (osc_pattern_matches(pattern, full) || osc_pattern_matches(pattern, osc_method(full)))
        strings_add(found, full);
    free(full);
}

// Only a pattern with a dot reaches the settings, so that /set/* leaves the count alone.
static Strings addresses_matching(Run *run, const char *pattern) {
    static const char *const buttons[] = {"pause", "resume", "reset"};
    Strings found = {0};
    for (size_t i = 0; i < COUNT_OF(buttons); i++)
        add_if_matching(&found, pattern, "/", buttons[i]);
    const Params *lists[] = {run_values(run).params,
                             strchr(pattern, '.') ? &run->setup.settings.named : NULL};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (lists[i])
            array_each (param, &lists[i]->list)
                add_if_matching(&found, pattern, "/set/", param->name);
    array_each (binding, &score_of(&run->setup.settings)->bindings) {
        const char *address = binding_address(binding);
        if (address && osc_pattern_matches(pattern, address) && !strings_have(&found, address))
            strings_add(&found, address);
    }
    return found;
}

static bool is_bound(const Run *run, const char *address) {
    array_each (binding, &score_of(&run->setup.settings)->bindings)
        if (string_is(binding_address(binding), address)) return true;
    return false;
}

// Whether the address means something just as it is, as /set/masses[2] does.
static bool is_literal(Run *run, const char *address) {
    const char *method = osc_method(address);
    return !osc_is_pattern(address) || is_bound(run, address) ||
           (string_starts(method, "/set/") &&
            movable_slice(run_values(run), method + strlen("/set/"), &(Slice){0}, &(Error){0}));
}

static void take_literal(Session *session, const OscMessage *message, Error *error) {
    Move move;
    bool is_move = read_move(message, &move);
    if (is_move && is_bound(session->run, message->address)) {
        controllers_take_move(session, &move, error);
    } else if (osc_is_command(message->address) || !is_move ||
               !controllers_take_move(session, &move, error)) {
        take_command(session, message, error);
    }
}

// `error` is what osc_next gave with the message.
static void take_message(Session *session, const OscMessage *message, Error *error) {
    Strings addresses = {0};
    if (message->address && !is_literal(session->run, message->address))
        addresses = addresses_matching(session->run, message->address);
    if (message->address && !addresses.count) take_literal(session, message, error);
    array_each (address, &addresses) {
        OscMessage copy = *message;
        copy.address = *address;
        take_literal(session, &copy, error);
    }
    strings_free(&addresses);
    controllers_report(session, error);
}

static bool receive(Session *session) {
    Osc *osc = *osc_of(session);
    if (!osc) return false;
    int count = 0;
    Error error = {0};
    for (OscMessage message; count < MOST_MESSAGES && osc_next(osc, &message, &error); count++) {
        take_message(session, &message, &error);
        osc_message_free(&message);
        error.count = 0;
    }
    return count > 0;
}

static bool take_osc(Options *options, const Option *option, const char *address, Error *error) {
    (void)option, (void)address, (void)error;
    options->is_live = true;
    return true;
}

static bool open_port(Session *session, Error *error) {
    const char *address = options_get(session->options, "--osc");
    if (!address) return true;
    Osc *osc = osc_open(address, error);
    if (!osc) return false;
    *osc_of(session) = osc;
    fprintf(session->messages.stream, "motes: listening for OSC on port %d\n", osc_port(osc));
    return true;
}

static void destroy(Session *session) {
    osc_close(*osc_of(session));
}

static const Option option_table[] = {
    {"--osc", "[HOST:]PORT", "Take OSC messages, on loopback unless a host is given", take_osc,
     .after = "--commands"},
    {0},
};

const Service osc_service = {
    .options = option_table,
    .size = sizeof(Osc *),
    .connect = open_port,
    .receive = receive,
    .destroy = destroy,
};
