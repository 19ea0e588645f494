#include "behaviour/hooks.h"

#include "base/interrupt.h"
#include "base/number.h"
#include "behaviour/guarded_call.h"

#include <math.h>
#include <unistd.h>

static const char *const hook_names[] = {"start",   "configure", "fill",   "before_step",
                                         "pointer", "key",       "markers"};

// In seconds: when a hook is named as slow, and when it is stopped. Those that set a run up get
// longer. Once motes has been asked to end, any hook gets only a little more time.
static const double SLOW = 2, LIMIT = 10, SET_UP_LIMIT = 60, LIMIT_WHEN_ENDING = 1;

static Messages *slow_hook_messages;

typedef struct {
    HookCall call; // First, so that the plugin's `motes_host *` leads back here.
    Behaviour *behaviour;
    Hook hook;
    bool has_put;
    Params before; // As they were before its first change.
    double seconds, seconds_before_ending;
} Context;

// One use of a function of `motes_host`, for guarded_call_host. The plugin's pointers are read
// before that, so that a wild one crashes the hook and not the host.
typedef struct {
    Context *context;
    const char *name, *text;
    Rank rank;
    Marker marker;
    bool ok;
    double *values; // From the host, for the caller to copy and free.
    uint32_t capacity, count;
} HostRequest;

static void add_message(Context *context, const char *message) {
    if (context->call.messages->count < 64) strings_add(context->call.messages, message);
}

static void refuse(Context *context, const Error *error) {
    char *message =
        string_format(HOOKS_REFUSAL "%s: %s", context->behaviour->name, error->problems[0].message);
    if (!strings_have(context->call.messages, message)) add_message(context, message);
    free(message);
}

static void host_say(void *argument) {
    HostRequest *request = argument;
    add_message(request->context, request->text);
}

static void say(motes_host *host, const char *message) {
    char *copy = string_copy(message);
    if (copy) guarded_call_host(host_say, &(HostRequest){(Context *)host, .text = copy});
    free(copy);
}

static void host_get_field(void *argument) {
    HostRequest *request = argument;
    const HookCall *call = &request->context->call;
    const Outline *outline = &request->context->behaviour->shader->outline;
    request->count = call->read_field(outline, call->state, request->name, NULL, 0);
    if (request->count && gettid() != getpid()) { // Only the main thread can reach the GPU.
        Error error = {0};
        fail(&error, "%s can be read only on the hook's own thread", request->name);
        refuse(request->context, &error);
        request->count = request->capacity = 0;
        return;
    }
    request->capacity = MIN(request->capacity, request->count);
    request->values = memory_new(request->capacity * sizeof(double));
    call->read_field(outline, call->state, request->name, request->values, request->capacity);
    if (request->count) return;
    Error error = {0};
    params_slice(&request->context->behaviour->params, request->name, &(Slice){0}, &error);
    refuse(request->context, &error);
}

// `fill` may call this for every particle, so a parameter is read with no lock.
static uint32_t get(motes_host *host, const char *name, double *values, uint32_t capacity) {
    Slice slice;
    Error error;
    error.count = 0;
    if (!params_slice(&((Context *)host)->behaviour->params, name, &slice, &error)) {
        HostRequest request = {(Context *)host, name ? name : "", .capacity = capacity};
        guarded_call_host(host_get_field, &request);
        for (uint32_t i = 0; i < request.capacity; i++) values[i] = request.values[i];
        free(request.values);
        return request.count;
    }
    for (uint32_t i = 0; i < MIN(capacity, slice.count); i++)
        values[i] = slice.param->values[slice.first + i];
    return slice.count;
}

static void host_put(void *argument) {
    HostRequest *request = argument;
    Context *context = request->context;
    Params *params = &context->behaviour->params;
    Error error = {0};
    if (!context->has_put) context->before = params_copy(params);
    context->has_put = true;
    request->ok = context->call.markers
                      ? fail(&error, "markers cannot set %s", request->name)
                      : params_set(params, request->rank, request->name, request->text, &error);
    Pairs *suggested = &params->ranks[RANK_SUGGESTED];
    if (!request->ok)
        refuse(context, &error);
    else if (request->rank == RANK_SUGGESTED && context->hook == HOOK_CONFIGURE)
        suggested->items[suggested->count - 1].line = HOOKS_FROM_CONFIGURE;
}

static uint32_t put(motes_host *host, Rank rank, const char *name, const double *values,
                    uint32_t count) {
    Text text = {0};
    for (uint32_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? ", " : "", number_double(values[i]).text);
    char *copy = string_copy(name ? name : "");
    HostRequest request = {(Context *)host, copy, text_string(&text), rank};
    guarded_call_host(host_put, &request);
    free(copy);
    text_free(&text);
    return request.ok ? count : 0;
}

static uint32_t set(motes_host *host, const char *name, const double *values, uint32_t count) {
    return put(host, RANK_CHOSEN, name, values, count);
}

static uint32_t suggest(motes_host *host, const char *name, const double *values, uint32_t count) {
    return put(host, RANK_SUGGESTED, name, values, count);
}

static void withdraw_suggestions(Params *params) {
    Pairs *rank = &params->ranks[RANK_SUGGESTED];
    for (size_t i = rank->count; i-- > 0;)
        if (rank->items[i].line == HOOKS_FROM_CONFIGURE) pairs_remove(rank, rank->items[i].name);
    params_resolve(params);
}

static void host_mark(void *argument) {
    HostRequest *request = argument;
    Markers *markers = request->context->call.markers;
    if (markers && markers->count < HOOKS_MAX_MARKERS) array_push(markers, request->marker);
}

static void mark(motes_host *host, const float *position, float radius, const float *color) {
    Marker marker = {
        {position[0], position[1], position[2]}, radius, {color[0], color[1], color[2]}};
    guarded_call_host(host_mark, &(HostRequest){(Context *)host, .marker = marker});
}

static void dispatch(void *opaque) {
    Context *context = opaque;
    const motes_plugin_info *info = behaviour_info(context->behaviour);
    motes_host *host = &context->call.host;
    const void *argument = context->call.argument;
    switch (context->hook) {
    case HOOK_START: info->start(host); break;
    case HOOK_CONFIGURE: info->configure(host); break;
    case HOOK_FILL: info->fill(host, argument); break;
    case HOOK_BEFORE_STEP: info->before_step(host); break;
    case HOOK_POINTER: info->pointer(host, argument); break;
    case HOOK_KEY: info->key(host, argument); break;
    case HOOK_MARKERS: info->markers(host); break;
    }
}

static double time_limit(Hook hook) {
    const char *chosen = getenv("MOTES_HOOK_SECONDS");
    double seconds = 0;
    if (chosen && number_parse(chosen, &seconds)) return seconds > 0 ? seconds : (double)INFINITY;
    return hook <= HOOK_FILL ? SET_UP_LIMIT : LIMIT;
}

static bool keep_waiting(void *opaque, double seconds) {
    Context *context = opaque;
    if (seconds < 0.05) return true;
    if (context->seconds < SLOW && seconds >= SLOW && slow_hook_messages)
        messages_notice(slow_hook_messages, "the %s hook of %s has been running for %g seconds",
                        hook_names[context->hook], context->behaviour->name, SLOW);
    context->seconds = seconds;
    if (!interrupted) context->seconds_before_ending = seconds;
    return seconds < time_limit(context->hook) &&
           seconds < context->seconds_before_ending + LIMIT_WHEN_ENDING;
}

static bool explain(const Context *context, CallEnd end, int signal_number, Error *error) {
    const char *path = context->behaviour->path, *name = hook_names[context->hook];
    error->kind = ERROR_IN_BEHAVIOUR;
    if (end == CALL_CRASHED)
        return fail_at(error, path, 0, "the %s hook crashed (%s); rebuild the plugin to go on",
                       name, strsignal(signal_number));
    if (end == CALL_EXITED)
        return fail_at(error, path, 0, "the %s hook called exit; rebuild the plugin to go on",
                       name);
    return fail_at(error, path, 0, "the %s hook had not returned after %.1f s, and was stopped%s",
                   name, context->seconds,
                   interrupted ? "" : "; MOTES_HOOK_SECONDS sets the limit");
}

void hooks_report_slow_to(Messages *messages) {
    slow_hook_messages = messages;
}

bool hooks_call(Behaviour *behaviour, Hook hook, const HookCall *call, Error *error) {
    const motes_plugin_info *info = behaviour_info(behaviour);
    const bool present[] = {info->start,   info->configure, info->fill,   info->before_step,
                            info->pointer, info->key,       info->markers};
    if (hook == HOOK_CONFIGURE) withdraw_suggestions(&behaviour->params);
    if (!present[hook]) return true;

    Context context = {.call = *call, .behaviour = behaviour, .hook = hook};
    motes_host *host = &context.call.host;
    host->size = sizeof *host;
    host->data = call->data->bytes;
    host->get = get;
    host->set = set;
    host->suggest = suggest;
    host->say = say;
    host->mark = mark;
    block_checkpoint(call->data);
    GuardedCall guarded = {dispatch, keep_waiting, &context};
    CallEnd end = guarded_call(&guarded);
    bool ok = end == CALL_RETURNED;
    if (!ok || hook == HOOK_MARKERS) block_roll_back(call->data);
    if (!ok && context.has_put) SWAP(behaviour->params, context.before);
    params_free(&context.before);
    return ok || explain(&context, end, guarded.signal, error);
}
