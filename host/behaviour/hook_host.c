// Each function comes in two halves. The first reads the plugin's pointers, so that a wild one
// crashes the hook and not the host. The second, whose name starts with `host_`, does the work
// under guarded_call_host.
#include "behaviour/hook_host.h"

#include "behaviour/guarded_call.h"
#include "lib/number.h"

#include <string.h>
#include <unistd.h>

enum { MOST_MESSAGES = 64, MOST_COMMANDS = 1024, PAGE = 4096 };

// What the second half is given, and what it answers.
typedef struct {
    RunningHook *running;
    const char *name, *text;
    Rank rank;
    Marker marker;
    FieldRange range;
    bool writes;
    bool ok;
    double *values; // For `get`, the host makes these and the first half frees them.
    void *rows;
    uint32_t capacity, count;
} Request;

static void add_message(RunningHook *running, const char *message) {
    if (running->call.messages->count < MOST_MESSAGES) strings_add(running->call.messages, message);
}

// Sets the request's `ok`, and tells the user of the error if that is false.
static void answer(Request *request, bool ok, const Error *error) {
    request->ok = ok;
    if (ok) return;
    RunningHook *running = request->running;
    char *message =
        string_format(HOOKS_REFUSAL "%s: %s", running->behaviour->name, error->problems[0].message);
    if (!strings_have(running->call.messages, message)) add_message(running, message);
    free(message);
}

static char *copy_name(const char *name) {
    return string_copy(name ? name : "");
}

static void host_say(void *argument) {
    Request *request = argument;
    add_message(request->running, request->text);
}

static void say(motes_host *host, const char *message) {
    char *copy = string_copy(message);
    if (copy) guarded_call_host(host_say, &(Request){(RunningHook *)host, .text = copy});
    free(copy);
}

// Only the main thread can reach the GPU.
static bool check_thread(const char *field, const char *verb, Error *error) {
    if (gettid() == getpid()) return true;
    return fail(error, "%s can be %s only on the hook's own thread", field, verb);
}

// A name with a dot is not a parameter's, so it is a setting's unless it is a table's field.
static bool find_slice(const RunningHook *running, const char *name, Slice *slice, Error *error) {
    const Params *settings = running->call.session.settings;
    return params_slice(strchr(name, '.') ? settings : &running->behaviour->params, name, slice,
                        error);
}

static bool get_field_or_setting(Request *request, Error *error) {
    const HookRows *rows = &request->running->call.rows;
    uint32_t count = rows->get(rows->context, request->name, NULL, 0);
    Slice slice = {0};
    if (count && !check_thread(request->name, "read", error)) return false;
    if (!count && !find_slice(request->running, request->name, &slice, error)) return false;
    if (!count && !slice.count) return fail(error, "%s is text, which `text` gives", request->name);
    request->count = count ? count : slice.count;
    request->capacity = MIN(request->capacity, request->count);
    request->values = memory_new(request->capacity * sizeof(double));
    if (count)
        rows->get(rows->context, request->name, request->values, request->capacity);
    else
        memcpy(request->values, slice.param->values + slice.first,
               request->capacity * sizeof(double));
    return true;
}

static void host_get(void *argument) {
    Error error = {0};
    answer(argument, get_field_or_setting(argument, &error), &error);
}

// `fill` may call this for every particle, so a parameter is read with no lock.
static uint32_t get(motes_host *host, const char *name, double *values, uint32_t capacity) {
    RunningHook *running = (RunningHook *)host;
    Slice slice;
    Error error;
    error.count = 0;
    if (name && params_slice(&running->behaviour->params, name, &slice, &error) && slice.count) {
        for (uint32_t i = 0; i < MIN(capacity, slice.count); i++)
            values[i] = slice.param->values[slice.first + i];
        return slice.count;
    }
    Request request = {running, name ? name : "", .capacity = capacity};
    guarded_call_host(host_get, &request);
    for (uint32_t i = 0; request.ok && i < request.capacity; i++) values[i] = request.values[i];
    free(request.values);
    return request.count;
}

static bool queue_command(RunningHook *running, const char *line, Error *error) {
    Strings *commands = &running->behaviour->commands;
    if (running->hook == HOOK_MARKERS) return fail(error, "markers cannot give commands");
    if (commands->count == MOST_COMMANDS)
        return fail(error, "it has queued more than the limit of %d commands", MOST_COMMANDS);
    if (!running->call.session.check_command(line, error)) return false;
    strings_add(commands, line);
    return true;
}

// A choice, such as the look, is given by its number.
static bool spell_choice(const Param *param, const char **text, Error *error) {
    double number = -1;
    number_parse(*text, &number);
    for (int i = 0; param->choices[i]; i++) {
        if (i != number) continue;
        *text = param->choices[i];
        return true;
    }
    return fail(error, "%s has no choice number %.100s", param->name, *text);
}

static bool put_setting(const Request *request, Error *error) {
    const char *text = request->text;
    Slice slice;
    if (!find_slice(request->running, request->name, &slice, error)) return false;
    if (request->rank == RANK_SUGGESTED)
        return fail(error, "%s is a setting: `set` it, or give its default in `.settings`",
                    request->name);
    if (slice.param->form == FORM_CHOICE && !spell_choice(slice.param, &text, error)) return false;
    double *numbers = memory_new(slice.count * sizeof *numbers);
    char *line = string_format("set %s %s", request->name, text);
    bool ok = slice_parse(slice, text, false, numbers, &(uint32_t){0}, error) &&
              queue_command(request->running, line, error);
    free(line);
    free(numbers);
    return ok;
}

static bool put_value(const Request *request, Error *error) {
    RunningHook *running = request->running;
    Params *params = &running->behaviour->params;
    if (running->hook == HOOK_MARKERS) return fail(error, "markers cannot set %s", request->name);
    if (strchr(request->name, '.')) return put_setting(request, error);
    if (!running->has_put) running->before = params_copy(params);
    running->has_put = true;
    if (!request->text) return params_unset(params, request->rank, request->name, error);
    if (!params_set(params, request->rank, request->name, request->text, error)) return false;
    Pairs *suggested = &params->ranks[RANK_SUGGESTED];
    if (request->rank == RANK_SUGGESTED && running->hook == HOOK_CONFIGURE)
        suggested->items[suggested->count - 1].line = HOOKS_FROM_CONFIGURE;
    return true;
}

static void host_put(void *argument) {
    Error error = {0};
    answer(argument, put_value(argument, &error), &error);
}

static uint32_t put(motes_host *host, Rank rank, const char *name, const double *values,
                    uint32_t count) {
    Text text = {0};
    for (uint32_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? ", " : "", number_double(values[i]).text);
    char *copy = copy_name(name);
    Request request = {(RunningHook *)host, copy, text_string(&text), rank};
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

static uint32_t fit(motes_host *host, const char *name, const double *values, uint32_t count) {
    Behaviour *behaviour = ((RunningHook *)host)->behaviour;
    const Uniform *uniform = outline_uniform(&behaviour->shader->outline, name ? name : "");
    if (!uniform || !uniform->has_default) return suggest(host, name, values, count);
    // A value may have been fitted before the initialiser was written.
    Request request = {(RunningHook *)host, uniform->name->text, .rank = RANK_SUGGESTED};
    if (pairs_get(&behaviour->params.ranks[RANK_SUGGESTED], name))
        guarded_call_host(host_put, &request);
    return count;
}

static void host_mark(void *argument) {
    Request *request = argument;
    Markers *markers = request->running->call.markers;
    if (markers && markers->count < HOOKS_MAX_MARKERS) array_push(markers, request->marker);
}

static void mark(motes_host *host, const float *position, float radius, const float *color) {
    Marker marker = {
        {position[0], position[1], position[2]}, radius, {color[0], color[1], color[2]}};
    guarded_call_host(host_mark, &(Request){(RunningHook *)host, .marker = marker});
}

static bool check_range(const Request *request, Error *error) {
    const FieldRange *range = &request->range;
    Hook hook = request->running->hook;
    Scalar scalar = range->type.scalar;
    if (scalar > SCALAR_DOUBLE || scalar == SCALAR_BOOL)
        return fail(error, "%u is not MOTES_FLOAT, MOTES_INT, MOTES_UINT or MOTES_DOUBLE", scalar);
    if (request->writes && (hook == HOOK_FILL || hook == HOOK_MARKERS))
        return fail(error, "%s cannot write %s", hooks_name(hook), range->field);
    if (!request->writes && hook <= HOOK_FILL)
        return fail(error, "%s cannot read %s, which is still being made", hooks_name(hook),
                    range->field);
    if (!check_thread(range->field, request->writes ? "written" : "read", error)) return false;
    const HookRows *rows = &request->running->call.rows;
    return rows->check(rows->context, range, request->writes, error);
}

static void host_check_range(void *argument) {
    Error error = {0};
    answer(argument, check_range(argument, &error), &error);
}

static void host_move_rows(void *argument) {
    Request *request = argument;
    const HookRows *rows = &request->running->call.rows;
    Error error = {0};
    bool ok = request->writes ? rows->write(rows->context, &request->range, request->rows, &error)
                              : rows->read(rows->context, &request->range, request->rows, &error);
    answer(request, ok, &error);
}

// The rows are too many to copy twice, so each page is only tried, as the host is about to use it.
static void try_pages(volatile char *bytes, size_t size, bool stores) {
    for (size_t offset = 0; size && offset < size + PAGE; offset += PAGE) {
        volatile char *byte = bytes + MIN(offset, size - 1);
        char value = *byte;
        if (stores) *byte = value;
    }
}

static uint32_t move_rows(motes_host *host, FieldRange range, bool writes, void *values) {
    char *copy = copy_name(range.field);
    range.field = copy;
    Request request = {(RunningHook *)host, .range = range, .writes = writes, .rows = values};
    guarded_call_host(host_check_range, &request);
    if (request.ok) {
        try_pages(values, sizeof(Word) * type_words(range.type) * range.count, !writes);
        guarded_call_host(host_move_rows, &request);
    }
    free(copy);
    return request.ok ? range.count : 0;
}

_Static_assert((int)SCALAR_FLOAT == MOTES_FLOAT && (int)SCALAR_INT == MOTES_INT &&
                   (int)SCALAR_UINT == MOTES_UINT && (int)SCALAR_DOUBLE == MOTES_DOUBLE,
               "a plugin's types are the host's");

static uint32_t read_rows(motes_host *host, const char *field, uint32_t first, uint32_t count,
                          uint32_t type, uint32_t width, void *values) {
    return move_rows(host, (FieldRange){field, first, count, {type, width}}, false, values);
}

static uint32_t write_rows(motes_host *host, const char *field, uint32_t first, uint32_t count,
                           uint32_t type, uint32_t width, const void *values) {
    return move_rows(host, (FieldRange){field, first, count, {type, width}}, true, (void *)values);
}

static void host_command(void *argument) {
    Request *request = argument;
    Error error = {0};
    answer(request, queue_command(request->running, request->text, &error), &error);
}

static uint32_t command(motes_host *host, const char *line) {
    char *copy = copy_name(line);
    Request request = {(RunningHook *)host, .text = copy};
    guarded_call_host(host_command, &request);
    free(copy);
    return request.ok;
}

static void host_text(void *argument) {
    Request *request = argument;
    Error error = {0};
    Slice slice;
    bool ok = params_slice(&request->running->behaviour->params, request->name, &slice, &error);
    if (ok && !param_is_text(slice.param))
        ok = fail(&error, "%s is neither text nor a file", request->name);
    if (ok) request->text = slice.param->text;
    answer(request, ok, &error);
}

static const char *text(motes_host *host, const char *name) {
    char *copy = copy_name(name);
    Request request = {(RunningHook *)host, copy};
    guarded_call_host(host_text, &request);
    free(copy);
    return request.text;
}

void hook_host_connect(RunningHook *running) {
    motes_host *host = &running->call.host;
    host->size = sizeof *host;
    host->get = get;
    host->set = set;
    host->suggest = suggest;
    host->say = say;
    host->mark = mark;
    host->read = read_rows;
    host->write = write_rows;
    host->command = command;
    host->text = text;
    host->fit = fit;
}
