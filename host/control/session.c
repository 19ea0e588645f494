#include "control/session.h"

#include "base/interrupt.h"
#include "control/commands.h"
#include "control/hook_commands.h"
#include "control/other_layers.h"
#include "lib/path.h"
#include "run/layers.h"
#include "run/switching.h"

enum { STEPS_BETWEEN_CHECKS = 64 };

static size_t count_services(void) {
    size_t count = 0;
    while (service_list[count]) count++;
    return count;
}

void session_init(Session *session, Options *options, FILE *messages) {
    *session = (Session){.options = options,
                         .messages.stream = messages,
                         .script.input = -1,
                         .states = memory_new((count_services() + 1) * sizeof(void *)),
                         .is_live = options->is_live};
    for (size_t i = 0; service_list[i]; i++)
        if (service_list[i]->size) session->states[i] = memory_new(service_list[i]->size);
}

void *session_state(const Session *session, const Service *service) {
    size_t i = 0;
    while (service_list[i] != service) i++;
    return session->states[i];
}

Layer *session_chosen(const Session *session) {
    Layer *other =
        session->chosen ? layers_named(&session->layer->setup.layers, session->chosen) : NULL;
    return other ? other : session->layer;
}

bool session_connect(Session *session, Error *error) {
    services_with (service, connect)
        if (!service->connect(session, error)) return false;
    return script_open(&session->script, session->options->commands, error);
}

bool session_open(Session *session, Error *error) {
    const Options *options = session->options;
    if (!shared_open(&session->shared, options->gpu, options->target, &options->flags,
                     &session->messages, error))
        return false;
    session->shared.paused = options->paused;
    session->shared.check_hook_command = hook_commands_check;
    session->layer = layer_new(&session->shared, MAIN_LAYER);
    services_with (service, open) service->open(session);
    return true;
}

static bool begin_outputs(Session *session, Error *error) {
    if (!outputs_check(session, error)) return false;
    services_with (service, prepare)
        if (!service->prepare(session, error)) return false;
    services_with (service, start)
        if (!service->start(session, error)) return false;
    return true;
}

void session_obey_hooks(Session *session) {
    Layers all = layers_all(session->layer);
    array_each (layer, &all) hook_commands_run(session, *layer);
    layers_free(&all);
}

bool session_start(Session *session, Error *error) {
    session_follow(session);
    session_obey_hooks(session);
    session->progress = progress_begin(session->options->steps, session->messages.stream);
    bool ok = begin_outputs(session, error);
    session->outputs.is_open = ok;
    session->has_failed_to_start = !ok;
    return ok;
}

bool session_stop(Session *session, bool complete, Error *error) {
    Layer *layer = session->layer;
    services_with (service, stop) service->stop(session);
    progress_end(&session->progress);
    readback_check_loss();
    if (!layer->world) return complete;
    other_layers_check(session, true);
    if (!layer_check(layer, true, error) || !complete) {
        outputs_save_cut_short(session, error);
        return false;
    }
    pictures_count_non_finite(layer, true);
    bool ok = outputs_save_final(session, error);
    array_each (other, &layer->setup.layers)
        if (session->options->gpu.headless && (*other)->fault.count)
            ok = fail(error, "the layer %s stopped at step %ju", (*other)->name,
                      (uintmax_t)(*other)->world->clock->step);
    return ok;
}

// Each file is tried, whatever has become of the others.
bool session_close(Session *session, Error *error) {
    progress_end(&session->progress);
    Error closing = {0};
    bool ok = !session->outputs.failure.count;
    if (!program_check_names(&closing)) ok = false;
    for (size_t i = count_services(); i-- > 0;) {
        const Service *service = service_list[i];
        if (service->close && !service->close(session, &closing)) ok = false;
    }
    error_merge(&closing, &session->outputs.failure);
    // Otherwise it would only say that files which never began are unfinished.
    if (!session->has_failed_to_start) error_merge(error, &closing);
    return ok;
}

void session_free(Session *session) {
    for (size_t i = count_services(); i-- > 0;) {
        if (service_list[i]->destroy) service_list[i]->destroy(session);
        free(session->states[i]);
    }
    free(session->states);
    free(session->chosen);
    if (session->layer) {
        throttle_free(&session->throttle);
        pictures_free(&session->pictures);
        layer_release(session->layer);
    }
    shared_close(&session->shared);
    script_close(&session->script);
    messages_free(&session->messages);
}

void session_follow(Session *session) {
    const World *world = session->layer->world;
    if (!world) return;
    services_with (service, follow) service->follow(session);
    if (session->driven_time != world->clock->time) {
        layer_drive(session->layer);
        array_each (other, &session->layer->setup.layers) layer_drive(*other);
    }
    session->driven_time = world->clock->time;
}

void session_check(Session *session) {
    other_layers_check(session, true);
    if (!session->layer->unchecked) return;
    Error fault = {0};
    if (layer_check(session->layer, true, &fault)) return;
    messages_error(&session->messages, &fault);
    session_follow(session);
}

// One of `steps`, of which `done` have been taken.
static bool take_step(Session *session, uint64_t steps, uint64_t done, bool wait, Error *error) {
    Layer *layer = session->layer;
    uint64_t left = steps - done;
    NextStep next = {
        .left = left,
        .follows_at_once = done && !wait,
        .pictures = {.steps = outputs_steps_to_picture(session, left),
                     .between_steps = left == 1 && !wait && session->pictures.window_lag > 0,
                     .window_waits = !wait}};
    services_with (service, before_step)
        if (!service->before_step(session, &next, error)) return false;
    pictures_before_step(&session->pictures, layer, next.pictures);

    bool ok = layer_begin_step(layer, error) && hook_commands_set_values(session, layer, error) &&
              layer_finish_step(layer, error);
    bool software = layer->device->gpu->software;
    // The other layers must not go on from a step that is already known to have failed.
    if (ok && software) ok = layer_check(layer, true, error);
    if (ok) other_layers_follow_step(session, next.pictures);
    session_follow(session);
    if (!ok) return false;

    // A window that does not wait paces itself by its frames.
    if (wait && !software) throttle_count_step(&session->throttle);
    if ((done + 1) % STEPS_BETWEEN_CHECKS == 0 && !layer_check(layer, true, error)) return false;
    progress_step(&session->progress);
    services_with (service, after_step)
        if (!service->after_step(session, error)) return false;
    if (!layer->world->behaviour->commands.count) return true;
    if (!layer_check(layer, true, error)) return false;
    hook_commands_run(session, layer);
    return true;
}

bool session_advance(Session *session, uint64_t steps, bool wait, Error *error) {
    Layer *layer = session->layer;
    if (steps) layer->fault.count = 0;
    throttle_restart(&session->throttle);
    session->hook_has_paused = false;
    bool ok = true;
    for (uint64_t done = 0; ok && done < steps; done++) {
        if (interrupted || session->quit || session->hook_has_paused) break;
        ok = take_step(session, steps, done, wait, error);
    }
    other_layers_check(session, wait);
    if (!layer_check(layer, wait, error)) ok = false;
    if (ok) return true;
    session_follow(session);
    return layer_fault(layer, error);
}

// `before` is the layer's reloader as it was before it looked at the files.
static void follow_reloads(Session *session, Layer *layer, const Reloader *before) {
    if (layer->reloader.count == before->count) return;
    session->shared.reloads++;
    // A picture that has been reloaded was read by steps which cannot now be taken again.
    layer->recovery.is_outdated = true;
    session_check(session);
    bool has_new_code = layer->reloader.behaviour_count != before->behaviour_count;
    services_with (service, after_reload) service->after_reload(session, layer, has_new_code);
    session_obey_hooks(session);
}

static void finish_switch(Session *session, Layer *layer) {
    char *target = string_copy(layer->switching.wanted);
    const char *words[] = {"switch", target};
    Error error = {0};
    if (!command_run_in(session, layer, &(Strings){(char **)words, COUNT_OF(words)}, NULL, &error))
        messages_notice(&session->messages, "cannot switch to %s", path_name(target));
    messages_error(&session->messages, &error);
    switching_cancel(&layer->switching);
    free(target);
}

void session_poll(Session *session, bool wait) {
    services_with (service, poll) service->poll(session);
    Layers all = layers_all(session->layer);
    array_each (each, &all) {
        Layer *layer = *each;
        if (!layer_is_main(layer) && !layers_have(&session->layer->setup.layers, layer)) continue;
        Reloader before = layer->reloader;
        reloader_poll(layer, wait);
        follow_reloads(session, layer, &before);
        if (switching_is_ready(layer)) finish_switch(session, layer);
    }
    layers_free(&all);
    session_follow(session);
}

bool session_reload(Session *session, Layer *layer, Error *error) {
    Reloader before = layer->reloader;
    bool ok = reloader_force(layer, error);
    follow_reloads(session, layer, &before);
    return ok;
}

bool session_move(Session *session, Layer *layer, const char *path, Error *error) {
    Reloader before = layer->reloader;
    bool ok = reloader_move(layer, path, error);
    follow_reloads(session, layer, &before);
    return ok;
}

void session_announce(Session *session, const char *command, const Strings *arguments) {
    if (session->is_obeying_hook) return;
    services_with (service, after_command) service->after_command(session, command, arguments);
}

bool session_fail_interrupted(const Session *session, Error *error) {
    return fail(error, "interrupted at step %ju", (uintmax_t)session->layer->world->clock->step);
}
