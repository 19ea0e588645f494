#include "app/commands.h"

#include "app/save.h"
#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

bool call_number(const Call *call, size_t index, double most, double *value) {
    return (number_parse_count(call->words[index], value) && *value <= most) ||
           fail(call->error, "'%.100s' is not a whole number from 0 to %.0f", call->words[index],
                most);
}

static bool read_floats(const Call *call, size_t count, float *out) {
    for (size_t i = 0; i < count; i++) {
        double value = 0;
        if (!number_parse(call->words[i], &value) || isinf(out[i] = (float)value))
            return fail(call->error, "'%.100s' is not a finite number", call->words[i]);
    }
    return true;
}

static bool run_step(const Call *call) {
    Session *session = call->session;
    double steps = 1;
    uint64_t printed = session->print_total;
    if (call->count && !call_number(call, 0, 1e15, &steps)) return false;
    // The single-step key must not end the progress of a run with --steps.
    Progress *progress = &session->outputs.progress;
    bool alone = !progress->total;
    if (alone) *progress = progress_begin((uint64_t)steps);
    bool ok = session_advance(session, (uint64_t)steps, true, call->error);
    if (alone) progress_end(progress);
    if (!ok || !session_check_interrupt(session, call->error)) return false;
    text_format(call->members, ",\"step\":%ju", (uintmax_t)session->sim.world.step);
    call_add_prints(call, printed);
    return true;
}

static bool run_pause(const Call *call) {
    return call->session->paused = true;
}

static bool run_resume(const Call *call) {
    call->session->paused = false;
    return true;
}

static bool run_quit(const Call *call) {
    return call->session->quit = true;
}

static bool run_reset(const Call *call) {
    return session_reset(call->session, call->error);
}

static bool run_rewind(const Call *call) {
    double steps = -1;
    if ((call->count && !call_number(call, 0, 1e15, &steps)) ||
        !session_rewind(call->session, steps, call->error))
        return false;
    text_format(call->members, ",\"step\":%ju", (uintmax_t)call->session->sim.world.step);
    return true;
}

// An equals sign may come between the name and the value, as in --set.
static bool run_set(const Call *call) {
    Text text = {0};
    for (size_t i = 0; i < call->count; i++)
        text_format(&text, "%s%s", i ? " " : "", call->words[i]);
    char *name = text_take(&text), *end = name + strcspn(name, " =");
    char *value = end + strspn(end, " ");
    value = string_trim(value + (*value == '='));
    *end = '\0';
    bool ok = (*value || fail(call->error, "usage: set NAME VALUE")) &&
              settings_check_section(session_behaviour(call->session), name, call->error) &&
              session_set(call->session, name, value, call->error);
    free(name);
    return ok;
}

static bool run_unset(const Call *call) {
    return session_set(call->session, call->words[0], NULL, call->error);
}

static bool run_use(const Call *call) {
    if (call->count > 1 && strcasecmp(call->words[1], "keep") != 0)
        return fail(call->error,
                    "only `keep` may follow the target; put a name with spaces in double quotes");
    return session_open(call->session,
                        &(Request){.target = call->words[0], .keep = call->count > 1}, call->error);
}

static bool run_count(const Call *call) {
    return session_set(call->session, "simulation.count", call->words[0], call->error);
}

static bool run_reload(const Call *call) {
    return session_reload(call->session, call->error);
}

static bool call_hook(const Call *call, Hook hook, const void *event) {
    Sim *sim = &call->session->sim;
    bool ok =
        sim_call_hook(sim, &sim->world, sim->world.store->count, hook, event, NULL, call->error);
    sim->changes++;
    session_relay(call->session);
    return ok || session_fault(call->session, call->error);
}

static bool run_pointer(const Call *call) {
    motes_pointer_event event = {.size = sizeof event};
    if (!read_floats(call, 3, event.position)) return false;
    bool down = false;
    for (size_t i = 3; i < call->count; i++) {
        const char *word = call->words[i];
        if (!strcasecmp(word, "down"))
            down = true;
        else if (!strcasecmp(word, "shift"))
            event.modifiers |= MOTES_SHIFT;
        else if (!strcasecmp(word, "alt"))
            event.modifiers |= MOTES_ALT;
        else if (strcasecmp(word, "up") != 0)
            return fail(call->error, "'%.100s' is not down, shift or alt", word);
    }
    Inputs *inputs = &call->session->sim.world.inputs;
    event.action = down == inputs->pointer_down ? MOTES_POINTER_MOVE
                   : down                       ? MOTES_POINTER_PRESS
                                                : MOTES_POINTER_RELEASE;
    memcpy(event.eye, settings_look(&call->session->settings, 0, 0).camera.position,
           sizeof event.eye);
    Inputs before = *inputs;
    memcpy(inputs->pointer, event.position, sizeof event.position);
    inputs->pointer_down = down;
    if (call_hook(call, HOOK_POINTER, &event)) return true;
    *inputs = before;
    return false;
}

static bool run_key(const Call *call) {
    for (char *c = call->words[0]; *c; c++) *c = (char)tolower((unsigned char)*c);
    return call_hook(call, HOOK_KEY, &(motes_key_event){sizeof(motes_key_event), call->words[0]});
}

static bool run_save(const Call *call) {
    return session_advance(call->session, 0, true, call->error) &&
           save_file(call->session, call->words[0], call->error);
}

static bool run_load(const Call *call) {
    return session_open(call->session, &(Request){.load = call->words[0]}, call->error);
}

static bool run_record(const Call *call) {
    if (!strcasecmp(call->words[0], "stop"))
        return call->session->outputs.video ? outputs_stop_recording(call->session, call->error)
                                            : fail(call->error, "nothing is being recorded");
    const OutputOptions *options = call->session->outputs.options;
    return outputs_start_recording(call->session, call->words[0], options ? options->fps : 60,
                                   call->error);
}

static bool run_watch(const Call *call) {
    double id = -1;
    bool off = !strcasecmp(call->words[0], "off") || !strcasecmp(call->words[0], "none");
    return (off || call_number(call, 0, call->session->sim.world.store->count - 1, &id)) &&
           session_set(call->session, "simulation.watch", number_double(id).text, call->error);
}

static bool run_pick(const Call *call) {
    Session *session = call->session;
    float at[4] = {0};
    if (call->count == 3) return fail(call->error, "give both the width and the height");
    if (!read_floats(call, call->count, at)) return false;
    Look look = settings_look(&session->settings, (uint32_t)CLAMP(at[2], 0, 65536),
                              (uint32_t)CLAMP(at[3], 0, 65536));
    session_census(session, true);
    look.suspect = session->non_finite > 0;
    uint32_t id = 0;
    if (!raster_pick(&session->renderers[0].raster, &session->sim, &look, at[0], at[1], &id,
                     call->error))
        return false;
    text_format(call->members, ",\"id\":%s", id == UINT32_MAX ? "null" : number_double(id).text);
    return session_set(session, "simulation.watch", number_double((int32_t)id).text, call->error);
}

static bool set_point(Params *settings, const char *name, const float point[3], Error *error) {
    char *text = string_format("%.9g, %.9g, %.9g", point[0], point[1], point[2]);
    bool ok = params_set(settings, LAYER_CHOSEN, name, text, error);
    free(text);
    return ok;
}

static bool run_frame(const Call *call) {
    Session *session = call->session;
    Store *store = session->sim.world.store;
    Stats stats = survey_now(store, layout_find(&store->layout, "position"));
    if (!stats.finite)
        return fail(call->error, "no particle is finite, so there is nothing to frame");
    Look look = settings_look(&session->settings, 0, 0);
    camera_frame(&look.camera, stats.min, stats.max, (float)look.width / (float)look.height);
    Params settings = params_copy(&session->settings);
    bool ok = set_point(&settings, "camera.position", look.camera.position, &(Error){0}) &&
              set_point(&settings, "camera.target", look.camera.target, &(Error){0});
    params_free(ok ? &session->settings : &settings);
    if (!ok) return fail(call->error, "the particles are spread too far for the camera");
    session->settings = settings;
    settings_inputs(&settings, store->count, &session->sim.world.inputs);
    return true;
}

enum {
    ANY_TIME = 1, // It works before anything is running.
    REPLAYED = 2, // It goes in the journal.
};

static const struct {
    const char *name, *arguments;
    size_t least, most;
    bool (*run)(const Call *call);
    const char *help;
    unsigned traits;
} commands[] = {
    {"step", "[N]", 0, 1, run_step, "Take N steps", 0},
    {"pause", "", 0, 0, run_pause, "Stop the window's clock", ANY_TIME},
    {"resume", "", 0, 0, run_resume, "Start it again", ANY_TIME},
    {"reset", "", 0, 0, run_reset, "Respawn at step 0, keeping parameters, seed and camera",
     REPLAYED},
    {"rewind", "[N]", 0, 1, run_rewind, "Go back to before the last reload, or by at least N steps",
     REPLAYED},
    {"quit", "", 0, 0, run_quit, "End the run", ANY_TIME},
    {"set", "NAME VALUE", 1, SIZE_MAX, run_set, "Choose a parameter, or a setting as SECTION.KEY",
     ANY_TIME | REPLAYED},
    {"unset", "NAME", 1, 1, run_unset, "Go back to its default", ANY_TIME | REPLAYED},
    {"get", "NAME", 1, 1, query_get, "Its value", 0},
    {"use", "TARGET [keep]", 1, 2, run_use, "Switch; `keep` carries the particles over",
     ANY_TIME | REPLAYED},
    {"count", "N", 1, 1, run_count, "Keep the ids below N, and spawn the rest", REPLAYED},
    {"reload", "", 0, 0, run_reload, "Read the behaviour's files again", 0},
    {"pointer", "X Y Z [down] [shift] [alt]", 3, 6, run_pointer, "Move the pointer, in the world",
     REPLAYED},
    {"key", "NAME", 1, 1, run_key, "Send a key to the plugin", REPLAYED},
    {"stats", "FIELD", 1, 1, query_stats, "A field's min, max, mean and mean square", 0},
    {"save", "FILE", 1, 1, run_save, "As --save", 0},
    {"load", "FILE", 1, 1, run_load, "As --load", ANY_TIME | REPLAYED},
    {"record", "FILE|stop", 1, 1, run_record, "As --record", 0},
    {"inspect", "ID", 1, 1, query_inspect, "One particle's fields", 0},
    {"watch", "ID|off", 1, 1, run_watch, "Choose the particle that prints", 0},
    {"pick", "X Y [WIDTH HEIGHT]", 2, 4, run_pick, "Watch the particle at a pixel", 0},
    {"frame", "", 0, 0, run_frame, "Move the camera to show every particle", REPLAYED},
    {"status", "", 0, 0, query_status, "What is running, and what is wrong", ANY_TIME},
    {"time", "WORK N [split]", 2, 3, query_time, "Time a step, draw, frame or transfer N times", 0},
    {"resources", "", 0, 0, query_resources, "The GPU, and what motes holds on it", ANY_TIME},
};

void commands_describe(Text *out) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        text_format(out, "  %s %-*s %s\n", commands[i].name, 34 - (int)strlen(commands[i].name),
                    commands[i].arguments, commands[i].help);
}

bool commands_run(Session *session, const Strings *words, Text *members, Error *error) {
    if (!words->count) return true;
    Call call = {session, words->items + 1, words->count - 1, members, error};
    Nearest nearest = {.wrong = words->items[0]};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        nearest_offer(&nearest, commands[i].name);
        if (strcasecmp(commands[i].name, words->items[0]) != 0) continue;
        if (call.count < commands[i].least || call.count > commands[i].most)
            return fail(error, "usage: %s%s%s%s", commands[i].name, commands[i].most ? " " : "",
                        commands[i].arguments,
                        call.count && string_starts(commands[i].arguments, "FILE")
                            ? "; put a name with spaces in double quotes"
                            : "");
        if (!(commands[i].traits & ANY_TIME) && !session_behaviour(session))
            return fail(error, "nothing is running yet");
        bool ok = commands[i].run(&call);
        if (ok && commands[i].traits & REPLAYED) outputs_after_command(session, words);
        session->just_reloaded = false;
        return ok;
    }
    return fail(error, "unknown command '%.100s'%s", words->items[0], nearest.hint);
}

bool commands_split(const char *line, Strings *words, Error *error) {
    for (const char *at = line; *(at += strspn(at, " \t\n\r\f\v")) && *at != '#' && *at != ';';) {
        Text word = {0};
        bool quoted = false;
        for (; *at && (quoted || !isspace((unsigned char)*at)); at++) {
            if (*at == '"') {
                quoted = !quoted;
                continue;
            }
            at += quoted && at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
            text_add_bytes(&word, at, 1);
        }
        array_push(words, text_take(&word));
        if (quoted) return fail(error, "a double quote is never closed");
    }
    return true;
}

bool commands_run_line(Session *session, const char *line, Text *members, Error *error) {
    Strings words = {0};
    bool ok = commands_split(line, &words, error) && commands_run(session, &words, members, error);
    strings_free(&words);
    return ok;
}
