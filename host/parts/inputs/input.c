#include "parts/inputs/input.h"

#include "base/parts.h"
#include "behaviour/guarded_call.h"
#include "behaviour/locate.h"
#include "lib/path.h"
#include "parts/score/bindings.h"

#include <math.h>
#include <string.h>

enum { MOST_EVENTS = 1 << 16 };
static const double LIMIT_SECONDS = 10;

static void touch(const void *symbol) {
    motes_input_info info = {0};
    memcpy(&info, symbol, MIN(((const motes_input_info *)symbol)->size, sizeof info));
    library_touch_strings((const char *[]){info.description, info.argument}, 2);
}

static const PluginKind input_kind = {"input", "motes_input", "MOTES_INPUT",
                                      MOTES_INPUT_ABI_VERSION, touch};

bool input_read_info(const char *path, motes_input_info *info, Error *error) {
    const motes_input_info *given = library_keep(&input_kind, path, error);
    *info = (motes_input_info){0};
    if (given) memcpy(info, given, MIN(given->size, sizeof *info));
    return given;
}

static void fail_unknown(const char *name, Error *error) {
    char *words = string_format("the input %s", name);
    bool is_left_out = parts_explain(words, error);
    free(words);
    if (is_left_out) return;
    Pairs all = locate_plugins("inputs", NULL);
    Strings names = {0};
    Text list = {0};
    array_each (plugin, &all) {
        if (!strings_have(&names, plugin->name)) text_format(&list, " %s", plugin->name);
        strings_add(&names, plugin->name);
    }
    fail(error,
         "there is no input '%.100s'; those that are installed are%s, and `motes new NAME --kind "
         "input` starts another",
         name, text_string(&list));
    text_free(&list);
    strings_free(&names);
    pairs_free(&all);
}

char *input_locate(const char *text, Error *error) {
    char *name = string_before(text, ":");
    Pairs found = locate_plugins("inputs", name);
    char *path = found.count ? string_copy(found.items[0].value) : NULL;
    if (!path) fail_unknown(name, error);
    pairs_free(&found);
    free(name);
    return path;
}

// Takes over the event's words.
static void add_event(Input *input, InputEvent event) {
    if (input->events.count < MOST_EVENTS)
        array_push(&input->events, event);
    else
        strings_free(&event.words);
}

static void add_message(Input *input, EventKind kind, const char *message) {
    InputEvent event = {kind};
    strings_add(&event.words, message ? message : "");
    add_event(input, event);
}

static void say(motes_input_host *api, const char *message) {
    add_message((Input *)api, EVENT_NOTICE, message);
}

static int report_error(motes_input_host *api, const char *message) {
    add_message((Input *)api, EVENT_ERROR, message);
    return 0;
}

// The source that a binding gives for it. MIDI's and OSC's need no input's name in front.
static char *name_control(const Input *input, const char *name) {
    Signal signal;
    bool stands_alone = strchr(name, ':') && signal_parse(&signal, name, &(Error){0}) &&
                        (signal.kind != SIGNAL_NAMED || string_starts(name, "osc:"));
    char *source = stands_alone ? string_copy(name) : string_format("%s:%s", input->name, name);
    for (char *space = source; (space = strpbrk(space, " \t"));) *space = '_';
    return source;
}

static int control(motes_input_host *api, const char *name, const double *positions, uint32_t count,
                   uint32_t flags) {
    Input *input = (Input *)api;
    InputEvent event = {EVENT_CONTROL, .count = MIN(count, INPUT_MOST_POSITIONS), .flags = flags};
    bool is_sound = count > 0;
    for (uint32_t i = 0; i < event.count; i++) {
        event.positions[i] = positions[i];
        if (!isfinite(positions[i])) is_sound = false;
    }
    if (!is_sound) return report_error(api, "a control needs a position, which must be finite");
    array_push(&event.words, name_control(input, name));
    const InputAnswers *answers = &input->answers;
    bool is_followed = answers->is_followed && answers->is_followed(answers->context, &event);
    add_event(input, event);
    return is_followed;
}

static void command(motes_input_host *api, const char *const *words) {
    InputEvent event = {EVENT_COMMAND};
    for (; *words; words++) strings_add(&event.words, *words);
    if (event.words.count) add_event((Input *)api, event);
}

static void sound(motes_input_host *api, const int16_t *samples, uint32_t count) {
    Input *input = (Input *)api;
    if (!(input->info.traits & MOTES_INPUT_GIVES_SOUND))
        report_error(api, "an input that gives sound needs the trait MOTES_INPUT_GIVES_SOUND");
    for (uint32_t i = count - MIN(count, INPUT_MOST_SAMPLES); i < count; i++)
        array_push(&input->samples, samples[i]);
    if (input->samples.count <= INPUT_MOST_SAMPLES) return;
    memmove(input->samples.items, input->samples.items + input->samples.count - INPUT_MOST_SAMPLES,
            INPUT_MOST_SAMPLES * sizeof *samples);
    input->samples.count = INPUT_MOST_SAMPLES;
}

static const char *list(motes_input_host *api, uint32_t which, uint32_t index) {
    const InputAnswers *answers = &((Input *)api)->answers;
    return answers->list ? answers->list(answers->context, which, index) : NULL;
}

static void picture(motes_input_host *api, const uint8_t *pixels, uint32_t width, uint32_t height) {
    const Input *input = (Input *)api;
    if (!(input->info.traits & MOTES_INPUT_GIVES_PICTURES))
        report_error(api,
                     "an input that gives pictures needs the trait MOTES_INPUT_GIVES_PICTURES");
    else if (!pixels || !width || !height)
        report_error(api, "a picture needs pixels, a width and a height");
    else if (input->answers.picture)
        input->answers.picture(input->answers.context, pixels, width, height);
}

typedef enum { HOOK_OPEN, HOOK_POLL, HOOK_CLOSE } InputHook;

// One call on its way through guarded_call.
typedef struct {
    Input *input;
    InputHook hook;
    const char *argument;
    int result;
} Calling;

static void dispatch(void *context) {
    Calling *calling = context;
    const motes_input_info *info = &calling->input->info;
    motes_input_host *api = &calling->input->api;
    if (calling->hook == HOOK_OPEN)
        calling->result = !info->open || info->open(api, calling->argument);
    if (calling->hook == HOOK_POLL && info->poll) calling->result = info->poll(api);
    if (calling->hook == HOOK_CLOSE && info->close) info->close(api);
}

static bool keep_waiting(void *context, double seconds) {
    (void)context;
    return seconds < guarded_call_limit(LIMIT_SECONDS);
}

// What the hook returned, or false after a crash.
static bool call_hook(Input *input, InputHook hook, const char *argument) {
    static const char *const names[] = {"open", "poll", "close"};
    if (input->has_crashed) return false;
    Calling calling = {input, hook, argument};
    GuardedCall guarded = {dispatch, keep_waiting, &calling};
    CallEnd end = guarded_call(&guarded);
    if (end == CALL_RETURNED) return calling.result != 0;
    input->has_crashed = true;
    input_clear_events(input);
    Text message = {0};
    text_format(&message, "the %s hook of the input %s ", names[hook], input->name);
    guarded_call_describe(&guarded, end, &message);
    add_message(input, EVENT_ERROR, message.data);
    text_free(&message);
    return false;
}

static void collect_errors(const Input *input, Error *error) {
    array_each (event, &input->events)
        if (event->kind == EVENT_ERROR) fail(error, "%s", event->words.items[0]);
}

Input *input_open(const char *path, const char *text, InputAnswers answers, Error *error) {
    motes_input_info info;
    if (!input_read_info(path, &info, error)) return NULL;
    Input *input = memory_new(sizeof *input);
    *input = (Input){
        {sizeof input->api, NULL, control, command, sound, say, report_error, list, picture},
        info,
        path_stem(path),
        answers};
    const char *colon = strchr(text, ':');
    if (call_hook(input, HOOK_OPEN, colon ? colon + 1 : "")) return input;
    int problems = error->count;
    collect_errors(input, error);
    if (error->count == problems) fail(error, "the input %s did not open", input->name);
    input_close(input, error);
    return NULL;
}

bool input_poll(Input *input) {
    return call_hook(input, HOOK_POLL, NULL);
}

void input_clear_events(Input *input) {
    array_each (event, &input->events) strings_free(&event->words);
    input->events.count = 0;
}

bool input_close(Input *input, Error *error) {
    if (!input) return true;
    bool had_crashed = input->has_crashed;
    call_hook(input, HOOK_CLOSE, NULL);
    bool ok = input->has_crashed == had_crashed;
    if (!ok) collect_errors(input, error);
    input_clear_events(input);
    array_free(&input->events);
    array_free(&input->samples);
    free(input->name);
    free(input);
    return ok;
}
