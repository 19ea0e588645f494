#include "parts/score/controllers.h"
#include "parts/score/score.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/srgb.h"
#include "behaviour/locate.h"
#include "control/commands.h"
#include "parts/osc/osc_commands.h"
#include "run/presets.h"

enum { MOST_POSITIONS = 16, MOST_REPORTED = 64 };
static const double IDLE_SECONDS = 0.1, REPORT_SECONDS = 5;

// One movement of a control.
typedef struct {
    Signal signal;
    const char *address;              // For OSC.
    double positions[MOST_POSITIONS]; // From 0 to 1.
    size_t count;
} Move;

void controllers_free(Controllers *controllers) {
    pairs_free(&controllers->waiting);
    pairs_free(&controllers->releases);
    strings_free(&controllers->reported);
    free(controllers->pointed_at);
}

void controllers_point_at(Session *session, const char *name) {
    string_replace(&session->controllers.pointed_at, name);
}

static void report(Controls *controls, const Error *error) {
    Controllers *controllers = &controls->controllers;
    if (!error->count) return;
    if (clock_is_due(&controllers->next_forgetting, REPORT_SECONDS))
        strings_free(&controllers->reported);
    const char *message = error->problems[0].message;
    if (controllers->reported.count == MOST_REPORTED ||
        strings_have(&controllers->reported, message))
        return;
    strings_add(&controllers->reported, message);
    messages_error(controls->run->messages, error);
}

// The words end at the first null.
static bool run_words(Controls *controls, const char *command, const char *first,
                      const char *second, Error *error) {
    char *words[] = {(char *)command, (char *)first, (char *)second};
    return command_run(controls, &(Strings){words, !first ? 1 : !second ? 2 : 3}, NULL, error);
}

void controllers_flush(Controls *controls) {
    Controllers *controllers = &controls->controllers;
    if (!controllers->waiting.count) return;
    Pairs values = controllers->waiting;
    controllers->waiting = controllers->releases;
    controllers->releases = (Pairs){0};
    controllers->waiting_since = clock_seconds();
    Error error = {0};
    array_each (value, &values) {
        error.count = 0;
        run_words(controls, "set", value->name, value->value, &error);
        report(controls, &error);
    }
    pairs_free(&values);
}

void controllers_flush_if_idle(Controls *controls) {
    const Controllers *controllers = &controls->controllers;
    if (controllers->waiting.count && (controls->run->shared->paused ||
                                       clock_seconds() > controllers->waiting_since + IDLE_SECONDS))
        controllers_flush(controls);
}

static void hold_value(Controllers *controllers, const char *name, const char *value,
                       bool is_release) {
    if (!controllers->waiting.count) controllers->waiting_since = clock_seconds();
    bool follows_press = is_release && pairs_get(&controllers->waiting, name);
    pairs_remove(&controllers->releases, name);
    pairs_set(follows_press ? &controllers->releases : &controllers->waiting, name, value);
}

// Any other command must come after the values that were sent before it.
static bool run_in_turn(Controls *controls, const char *command, const char *first,
                        const char *second, Error *error) {
    controllers_flush(controls);
    return run_words(controls, command, first, second, error);
}

static bool is_bound_to(const Binding *binding, const Move *move) {
    const Signal *signal = &binding->signal;
    if (signal->kind != move->signal.kind) return false;
    if (signal->kind == SIGNAL_OSC) return string_is(binding_address(binding), move->address);
    return signal->number == move->signal.number &&
           (!signal->channel || signal->channel == move->signal.channel);
}

// Returns whether any binding took it.
static bool follow_bindings(Controls *controls, const Move *move, Error *error) {
    Run *run = controls->run;
    bool taken = false, is_note = move->signal.kind == SIGNAL_NOTE;
    array_each (binding, &score_of(&run->setup.settings)->bindings) {
        Slice slice;
        if (!is_bound_to(binding, move)) continue;
        if (!movable_slice(run_movable(run), binding->name, &slice, &(Error){0})) continue;
        taken = true;
        // However softly a pad is hit, it turns a switch on.
        double on = move->positions[0] > 0;
        bool switches = is_note && slice.param->type.scalar == SCALAR_BOOL;
        double *numbers = memory_new(slice.count * sizeof *numbers);
        Text value = {0};
        if (binding_values(binding, slice, switches ? &on : move->positions, move->count, numbers,
                           error)) {
            slice_format((Slice){slice.param, 0, slice.count}, numbers, &value);
            hold_value(&controls->controllers, binding->name, value.data, is_note && on == 0);
        }
        text_free(&value);
        free(numbers);
    }
    return taken;
}

// Binds a name to the control, over the range that it had if it was bound before.
static void bind_to(Controls *controls, const char *name, const Move *move, Error *error) {
    const Binding *old = bindings_find(&score_of(&controls->run->setup.settings)->bindings, name);
    const Signal *signal = &move->signal;
    char *source = signal->kind == SIGNAL_OSC ? string_format("osc:%s", move->address)
                   : signal->kind == SIGNAL_CC
                       ? string_format("cc:%d:%d", signal->channel, signal->number)
                       : string_format("note:%d:%d", signal->channel, signal->number);
    Strings words = {0};
    const char *all[] = {"bind", name, source, old ? old->ends[0] : NULL,
                         old ? old->ends[1] : NULL};
    for (size_t i = 0; i < COUNT_OF(all) && all[i]; i++) strings_add(&words, all[i]);
    if (command_run(controls, &words, NULL, error))
        messages_notice(controls->run->messages, "%s follows %s", words.items[1], source);
    strings_free(&words);
    free(source);
}

static const char *find_learner(Run *run) {
    array_each (binding, &score_of(&run->setup.settings)->bindings)
        if (binding->signal.kind == SIGNAL_LEARN &&
            movable_slice(run_movable(run), binding->name, &(Slice){0}, &(Error){0}))
            return binding->name;
    return NULL;
}

// Returns whether it moved anything.
static bool take_move(Controls *controls, const Move *move, Error *error) {
    bool can_be_learnt = move->signal.kind != SIGNAL_NOTE || move->positions[0] > 0;
    const char *learner = can_be_learnt ? find_learner(controls->run) : NULL;
    if (learner) bind_to(controls, learner, move, error);
    if (follow_bindings(controls, move, error)) return true;
    if (!can_be_learnt || !controls->controllers.pointed_at) return false;
    bind_to(controls, controls->controllers.pointed_at, move, error);
    return follow_bindings(controls, move, error);
}

void controllers_take_midi(Controls *controls, const MidiMessage *message) {
    Error error = {0};
    Move move = {
        {message->kind == MIDI_NOTE ? SIGNAL_NOTE : SIGNAL_CC, message->channel, message->number},
        .positions = {message->value / 127.0},
        .count = 1};
    if (message->kind == MIDI_PROGRAM)
        run_in_turn(controls, "preset", number_double(message->number).text, NULL, &error);
    else
        take_move(controls, &move, &error);
    report(controls, &error);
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
static bool take_set(Controls *controls, const char *name, const char *text,
                     const OscMessage *message, Error *error) {
    if (settings_is_entry(name)) return run_in_turn(controls, "set", name, text, error);
    Slice slice;
    if (!movable_slice(run_movable(controls->run), name, &slice, error)) return false;
    char *value =
        message->has_colour && slice.count <= 4 ? colour_for(slice, message) : string_copy(text);
    double *numbers = memory_new(slice.count * sizeof *numbers);
    bool ok = slice_parse(slice, value, false, numbers, &(uint32_t){0}, error);
    if (ok) hold_value(&controls->controllers, name, value, false);
    free(numbers);
    free(value);
    return ok;
}

// Only what is installed: a bare name could also mean a folder here that holds a library.
static bool take_use(Controls *controls, const char *name, const char *keep, Error *error) {
    Pairs installed = locate_behaviours();
    Strings presets = presets_installed();
    const char *target = pairs_get(&installed, name) ? name : presets_choose(&presets, NULL, name);
    bool ok = target ? run_in_turn(controls, "use", target, keep, error)
                     : fail(error, "OSC: no behaviour or preset named '%.100s' is installed", name);
    strings_free(&presets);
    pairs_free(&installed);
    return ok;
}

// Whoever can reach the port must have no say in which of the user's files are read.
static bool take_unset(Controls *controls, const char *name, Error *error) {
    return (settings_is_entry(name) ||
            movable_slice(run_movable(controls->run), name, &(Slice){0}, error)) &&
           run_in_turn(controls, "unset", name, NULL, error);
}

static bool take_command(Controls *controls, const OscMessage *message, Error *error) {
    Strings words = {0};
    bool ok = osc_command(message, &words, error);
    if (ok && words.count) {
        const char *command = words.items[0], *first = words.count > 1 ? words.items[1] : NULL,
                   *second = words.count > 2 ? words.items[2] : NULL;
        ok = string_is(command, "set")     ? take_set(controls, first, second, message, error)
             : string_is(command, "unset") ? take_unset(controls, first, error)
             : string_is(command, "use")   ? take_use(controls, first, second, error)
                                           : run_in_turn(controls, command, first, second, error);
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
    const Params *lists[] = {run_movable(run).params,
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
            movable_slice(run_movable(run), method + strlen("/set/"), &(Slice){0}, &(Error){0}));
}

static void take_literal(Controls *controls, const OscMessage *message, Error *error) {
    Move move;
    bool is_move = read_move(message, &move);
    if (is_move && is_bound(controls->run, message->address)) {
        take_move(controls, &move, error);
    } else if (osc_is_command(message->address) || !is_move || !take_move(controls, &move, error)) {
        take_command(controls, message, error);
    }
}

void controllers_take_osc(Controls *controls, const OscMessage *message, Error *error) {
    Strings addresses = {0};
    if (message->address && !is_literal(controls->run, message->address))
        addresses = addresses_matching(controls->run, message->address);
    if (message->address && !addresses.count) take_literal(controls, message, error);
    array_each (address, &addresses) {
        OscMessage copy = *message;
        copy.address = *address;
        take_literal(controls, &copy, error);
    }
    strings_free(&addresses);
    report(controls, error);
}
