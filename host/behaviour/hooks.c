#include "behaviour/hooks.h"

#include "base/interrupt.h"
#include "behaviour/guarded_call.h"
#include "behaviour/hook_host.h"

static const char *const hook_names[] = {"start",   "configure", "fill",   "before_step",
                                         "pointer", "key",       "markers"};

// In seconds: when a hook is named as slow, and when it is stopped. Those that set a run up get
// longer. Once motes has been asked to end, any hook gets only a little more time.
static const double SLOW = 2, LIMIT = 10, SET_UP_LIMIT = 60, LIMIT_WHEN_ENDING = 1;

static Messages *slow_hook_messages;

const char *hooks_name(Hook hook) {
    return hook_names[hook];
}

static void withdraw_suggestions(Params *params) {
    Pairs *rank = &params->ranks[RANK_SUGGESTED];
    for (size_t i = rank->count; i-- > 0;)
        if (rank->items[i].line == HOOKS_FROM_CONFIGURE) pairs_remove(rank, rank->items[i].name);
    params_resolve(params);
}

static void dispatch(void *opaque) {
    RunningHook *running = opaque;
    const motes_plugin_info *info = behaviour_info(running->behaviour);
    motes_host *host = &running->call.host;
    const void *argument = running->call.argument;
    switch (running->hook) {
    case HOOK_START: info->start(host); break;
    case HOOK_CONFIGURE: info->configure(host); break;
    case HOOK_FILL: info->fill(host, argument); break;
    case HOOK_BEFORE_STEP: info->before_step(host); break;
    case HOOK_POINTER: info->pointer(host, argument); break;
    case HOOK_KEY: info->key(host, argument); break;
    case HOOK_MARKERS: info->markers(host); break;
    }
}

static bool keep_waiting(void *opaque, double seconds) {
    RunningHook *running = opaque;
    if (seconds < 0.05) return true;
    if (!running->is_called_slow && seconds >= SLOW && slow_hook_messages) {
        messages_notice(slow_hook_messages, "the %s hook of %s has been running for %g seconds",
                        hook_names[running->hook], running->behaviour->name, SLOW);
        running->is_called_slow = true;
    }
    if (!interrupted) running->seconds_before_ending = seconds;
    return seconds < guarded_call_limit(running->hook <= HOOK_FILL ? SET_UP_LIMIT : LIMIT) &&
           seconds < running->seconds_before_ending + LIMIT_WHEN_ENDING;
}

static void explain(const RunningHook *running, const GuardedCall *call, CallEnd end,
                    Error *error) {
    Text how = {0};
    guarded_call_describe(call, end, &how);
    if (end != CALL_GIVEN_UP)
        text_add(&how, "; rebuild the plugin to go on");
    else if (!interrupted)
        text_add(&how, "; MOTES_HOOK_SECONDS sets the limit");
    fail_at(error, running->behaviour->path, 0, "the %s hook %s", hook_names[running->hook],
            how.data);
    error->kind = ERROR_IN_BEHAVIOUR;
    text_free(&how);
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

    RunningHook running = {.call = *call, .behaviour = behaviour, .hook = hook};
    running.call.host.data = call->data->bytes;
    hook_host_connect(&running);
    block_checkpoint(call->data);
    size_t earlier_commands = behaviour->commands.count;
    GuardedCall guarded = {dispatch, keep_waiting, &running, .adopts_threads = true};
    CallEnd end = guarded_call(&guarded);
    bool ok = end == CALL_RETURNED;
    if (!ok || hook == HOOK_MARKERS) block_roll_back(call->data);
    if (!ok) {
        if (running.has_put) SWAP(behaviour->params, running.before);
        strings_truncate(&behaviour->commands, earlier_commands);
        explain(&running, &guarded, end, error);
    }
    params_free(&running.before);
    return ok;
}
