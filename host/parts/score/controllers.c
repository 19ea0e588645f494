#include "parts/score/controllers.h"

#include "control/commands.h"
#include "lib/clock.h"
#include "parts/score/score.h"
#include "run/layer_keys.h"
#include "run/layers.h"

#include <strings.h>

enum { MOST_REPORTED = 64 };
static const double IDLE_SECONDS = 0.1, REPORT_SECONDS = 5;

extern const Service score_service;

static Controllers *controllers_of(const Session *session) {
    return session_state(session, &score_service);
}

void controllers_free(Session *session) {
    Controllers *controllers = controllers_of(session);
    pairs_free(&controllers->waiting);
    pairs_free(&controllers->releases);
    strings_free(&controllers->reported);
    free(controllers->pointed_at);
}

void controllers_point_at(Session *session, const char *name) {
    string_replace(&controllers_of(session)->pointed_at, name);
}

void controllers_report(Session *session, const Error *error) {
    Controllers *controllers = controllers_of(session);
    if (!error->count) return;
    if (clock_is_due(&controllers->next_forgetting, REPORT_SECONDS))
        strings_free(&controllers->reported);
    const char *message = error->problems[0].message;
    if (controllers->reported.count == MOST_REPORTED ||
        strings_have(&controllers->reported, message))
        return;
    strings_add(&controllers->reported, message);
    messages_error(session->layer->messages, error);
}

void controllers_flush(Session *session) {
    Controllers *controllers = controllers_of(session);
    if (!controllers->waiting.count) return;
    Pairs values = controllers->waiting;
    controllers->waiting = controllers->releases;
    controllers->releases = (Pairs){0};
    controllers->waiting_since = clock_seconds();
    Error error = {0};
    array_each (value, &values) {
        error.count = 0;
        command_give(session, (const char *[]){"set", value->name, value->value, NULL}, &error);
        controllers_report(session, &error);
    }
    pairs_free(&values);
}

void controllers_flush_if_idle(Session *session) {
    const Controllers *controllers = controllers_of(session);
    if (controllers->waiting.count && (session->layer->shared->paused ||
                                       clock_seconds() > controllers->waiting_since + IDLE_SECONDS))
        controllers_flush(session);
}

void controllers_hold(Session *session, const char *name, const char *value, bool is_release) {
    Controllers *controllers = controllers_of(session);
    if (!controllers->waiting.count) controllers->waiting_since = clock_seconds();
    bool follows_press = is_release && pairs_get(&controllers->waiting, name);
    pairs_remove(&controllers->releases, name);
    pairs_set(follows_press ? &controllers->releases : &controllers->waiting, name, value);
}

static bool is_bound_to(const Binding *binding, const Move *move) {
    const Signal *signal = &binding->signal;
    if (signal->kind != move->signal.kind) return false;
    if (signal->kind == SIGNAL_NAMED) {
        // Only the input's own name is in any letter case.
        size_t length = strcspn(move->name, ":");
        return !strncasecmp(binding->source, move->name, length) &&
               string_is(binding->source + length, move->name + length);
    }
    return signal->number == move->signal.number &&
           (!signal->channel || signal->channel == move->signal.channel);
}

// A knob presses a button as it passes the middle. Some buttons send only their presses.
static bool is_press(const Binding *binding, const Move *move) {
    double position = move->positions[0];
    if (move->is_pad) return position > 0;
    return position >= 0.5 && (binding->position < 0.5 || binding->position == position);
}

// The name by which a command reaches what the layer has bound. The caller frees it.
static char *full_name(const Layer *layer, const Binding *binding) {
    return layer_is_main(layer) ? string_copy(binding->name)
                                : string_format("%s/%s", layer->name, binding->name);
}

static void hold_value(Session *session, const Layer *layer, const Binding *binding,
                       const char *value, bool is_release) {
    char *name = full_name(layer, binding);
    controllers_hold(session, name, value, is_release);
    free(name);
}

// Returns whether any binding of the layer, or of those beside it, took the move.
static bool follow_bindings(Session *session, Layer *layer, const Move *move, Error *error) {
    bool taken = false;
    array_each (other, &layer->setup.layers)
        if (follow_bindings(session, *other, move, error)) taken = true;
    array_each (binding, &score_of(&layer->setup.settings)->bindings) {
        Slice slice;
        if (!is_bound_to(binding, move)) continue;
        if (!movable_slice(layer_values(layer), binding->name, &slice, &(Error){0})) continue;
        taken = true;
        if (slice.param->form == FORM_BUTTON) {
            if (is_press(binding, move)) hold_value(session, layer, binding, "true", false);
            binding->position = move->positions[0];
            continue;
        }
        // However softly a pad is hit, it turns a switch on.
        double on = move->positions[0] > 0 ? 1 : 0;
        bool switches = move->is_pad && slice.param->type.scalar == SCALAR_BOOL;
        double *numbers = memory_new(slice.count * sizeof *numbers);
        Text value = {0};
        if (binding_values(binding, slice, switches ? &on : move->positions, move->count, numbers,
                           error)) {
            slice_format((Slice){slice.param, 0, slice.count}, numbers, &value);
            hold_value(session, layer, binding, value.data, move->is_pad && on == 0);
        }
        text_free(&value);
        free(numbers);
    }
    return taken;
}

// Binds a name to the control, over the range that it had if it was bound before.
static void bind_to(Session *session, const char *name, const Move *move, Error *error) {
    char *own_name = NULL, *layer_name = layer_keys_split(name, &own_name);
    const Layer *layer =
        layer_name ? layers_named(&session->layer->setup.layers, layer_name) : session->layer;
    const Binding *old =
        layer ? bindings_find(&score_of(&layer->setup.settings)->bindings, own_name) : NULL;
    free(layer_name);
    free(own_name);
    Strings words = {0};
    const char *all[] = {"bind", name, move->name, old ? old->ends[0] : NULL,
                         old ? old->ends[1] : NULL};
    for (size_t i = 0; i < COUNT_OF(all) && all[i]; i++) strings_add(&words, all[i]);
    if (command_run(session, &words, NULL, error))
        messages_notice(session->layer->messages, "%s follows %s", words.items[1], move->name);
    strings_free(&words);
}

// The caller frees the name, which is null if nothing waits to learn.
static char *find_learner(const Layer *layer) {
    array_each (binding, &score_of(&layer->setup.settings)->bindings)
        if (binding->signal.kind == SIGNAL_LEARN &&
            movable_slice(layer_values(layer), binding->name, &(Slice){0}, &(Error){0}))
            return full_name(layer, binding);
    char *name = NULL;
    array_each (other, &layer->setup.layers)
        if (!name) name = find_learner(*other);
    return name;
}

static bool has_binding(const Layer *layer, const Move *move) {
    array_each (binding, &score_of(&layer->setup.settings)->bindings)
        if (is_bound_to(binding, move)) return true;
    array_each (other, &layer->setup.layers)
        if (has_binding(*other, move)) return true;
    return false;
}

static bool can_be_learnt(const Move *move) {
    return move->can_be_learnt && (!move->is_pad || move->positions[0] > 0);
}

bool controllers_would_take(const Session *session, const Move *move) {
    char *learner = find_learner(session->layer);
    bool learns = can_be_learnt(move) && (learner || controllers_of(session)->pointed_at);
    free(learner);
    return learns || has_binding(session->layer, move);
}

void controllers_take_move(Session *session, const Move *move, Error *error) {
    char *learner = can_be_learnt(move) ? find_learner(session->layer) : NULL;
    if (learner) bind_to(session, learner, move, error);
    free(learner);
    if (follow_bindings(session, session->layer, move, error)) return;
    if (!can_be_learnt(move) || !controllers_of(session)->pointed_at) return;
    bind_to(session, controllers_of(session)->pointed_at, move, error);
    follow_bindings(session, session->layer, move, error);
}
