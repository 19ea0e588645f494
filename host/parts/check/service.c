// `motes check`: runs a behaviour at its defaults, with input, and over each parameter's range.
#include "behaviour/library.h"
#include "behaviour/locate.h"
#include "control/commands.h"
#include "lib/number.h"
#include "lib/path.h"
#include "parts/check/other_kinds.h"
#include "run/change.h"

#include <math.h>
#include <stdio.h>
#include <xxhash.h>

enum { USUAL_STEPS = 20, RANGE_PARTS = 4 };

typedef struct {
    Layer *layer;
    Session session;
    uint64_t steps;
    Params params;     // The parameters that every run starts from.
    Settings settings; // And its settings, which hooks may change too.
    Strings notices;   // Kept here, and not printed.
    int runs, failures;
} Check;

// What one run does differently.
typedef struct {
    const char *param, *value;
    bool input;
} Trial;

// Hashes the particles, or the table of that name, and names the first value in them that is not
// finite.
static bool read_store(const World *world, Store *store, const char *table, uint64_t *hash,
                       Error *error) {
    const Layout *layout = &store->layout;
    const char *noun = table ? "cell" : "particle";
    uint32_t batch = MIN(rows_batch(layout), store->count);
    Word *rows = memory_new((size_t)batch * layout->words * sizeof *rows);
    bool ok = true;
    for (uint32_t first = 0, count = 0; ok && first < store->count; first += count) {
        count = MIN(batch, store->count - first);
        store_read(store, first, count, rows);
        *hash = XXH3_64bits_withSeed(rows, (size_t)count * layout->words * sizeof *rows, *hash);
        for (size_t row = 0; ok && row < count; row++)
            for (const Field *field = layout->fields; field < layout->fields + layout->count;
                 field++)
                for (uint32_t c = 0; ok && c < field->type.width; c++) {
                    double value = field_value(field, rows + row * layout->words, c);
                    if (isfinite(value)) continue;
                    ok = fail(error, "%ss are not finite at step %ju: %s %zu has %s in %s%s%s",
                              noun, (uintmax_t)world->clock->step, noun, first + row,
                              isnan(value) ? "NaN" : "infinity", table ? table : "",
                              table ? "." : "", field->name);
                }
    }
    free(rows);
    return ok;
}

static bool read_state(Check *check, uint64_t *hash, Error *error) {
    const World *world = check->layer->world;
    bool ok = read_store(world, world->particles, NULL, hash, error);
    array_each (table, &world->tables)
        if (ok) ok = read_store(world, table->store, table->name, hash, error);
    return ok;
}

// A hook's call that the host refused is only a notice in a run, but here it is a failure.
static bool check_hook_calls(Check *check, Error *error) {
    bool ok = true;
    array_each (notice, &check->notices)
        if (string_starts(*notice, HOOKS_REFUSAL)) ok = fail(error, "%s", *notice);
    strings_free(&check->notices);
    // A notice that repeats the last one would not be given.
    messages_forget(check->layer->messages);
    return ok;
}

static bool command(Check *check, const char *line, Error *error) {
    Strings words = {0};
    bool ok = command_parse_line(line, &words, error) &&
              command_run(&check->session, &words, NULL, error);
    strings_free(&words);
    return ok;
}

// Leaves the pointer down, for the steps that follow.
static bool give_input(Check *check, Error *error) {
    static const char *const moves[] = {
        "pointer 0.3 0.2 0.1 down shift", "pointer 0.3 0.2 0.1",
        "pointer -0.4 0.1 0.2 down alt",  "pointer -0.4 0.1 0.2",
        "pointer 0.2 0.3 0.1 down",       "pointer 0.1 -0.3 0.2 down"};
    bool ok = true;
    for (const char *key = "abcdefghijklmnopqrstuvwxyz0123456789[]-=,."; ok && *key; key++)
        ok = command(check, (char[]){'k', 'e', 'y', ' ', *key, '\0'}, error);
    array_each (param, &check->params.list)
        if (ok && param->form == FORM_BUTTON)
            ok = command_give(&check->session, (const char *[]){"key", param->name, NULL}, error);
    for (size_t i = 0; ok && i < COUNT_OF(moves); i++) ok = command(check, moves[i], error);
    return ok;
}

// Undoes what a reset keeps: whatever hooks and the last trial have changed.
static bool restart(Check *check, const Trial *trial, Error *error) {
    World *world = check->layer->world;
    Params *params = &world->behaviour->params;
    params_clear(params, RANK_SUGGESTED);
    params_replace(params, RANK_CHOSEN, &check->params.ranks[RANK_CHOSEN]);
    settings_free(&check->layer->setup.settings);
    check->layer->setup.settings = settings_copy(&check->settings);
    memset(world->data->bytes, 0, world->data->size);
    layer_point(check->layer, (Pointer){0});
    if (trial->param && !params_set(params, RANK_CHOSEN, trial->param, trial->value, error))
        return false;
    return command(check, "reset", error);
}

// Every step is looked at, since an emitter recycles the particles that have gone wrong.
static bool play(Check *check, uint64_t *hash, Error *error) {
    bool ok = read_state(check, hash, error);
    for (uint64_t step = 0; ok && step < check->steps; step++)
        ok = session_advance(&check->session, 1, true, error) && read_state(check, hash, error);
    return ok;
}

static bool draw(Check *check, Error *error) {
    return pictures_draw(&check->session.pictures, check->layer, (Shot){0}, error);
}

static bool play_twice(Check *check, const Trial *trial, Error *error) {
    uint64_t hashes[2] = {0};
    bool ok = true;
    for (int i = 0; ok && i < 2; i++, check->runs++)
        ok = restart(check, trial, error) && (!trial->input || give_input(check, error)) &&
             play(check, &hashes[i], error);
    if (ok) ok = draw(check, error);
    if (!check_hook_calls(check, error) || !ok) return false;
    if (hashes[0] == hashes[1]) return true;
    return fail(error, "it is not repeatable: two runs with one seed gave different particles");
}

// Prints the problems, each with the circumstances in which it arose. Returns false.
static bool report(Check *check, const char *circumstances, Error *error) {
    for (Problem *problem = error->problems; problem < error->problems + error->count; problem++) {
        char *message = string_format("%s: %s", circumstances, problem->message);
        string_put(problem->message, sizeof problem->message, message);
        free(message);
    }
    error_locate(error, check->layer->world->behaviour->path, 0);
    messages_error(check->layer->messages, error);
    check->failures++;
    return false;
}

// Both ends, evenly spaced points between them, and zero.
static Strings values_to_try(const Param *param) {
    Strings values = {0};
    bool is_bool = param->type.scalar == SCALAR_BOOL;
    if (!param->has_range && !is_bool && param->form != FORM_COLOR) return values;
    double low = param->has_range ? param->low : 0, high = param->has_range ? param->high : 1;
    int parts = param->has_range && !is_bool ? RANGE_PARTS : 1;
    for (int i = 0; i <= parts + 1; i++) {
        double value = i <= parts ? (low * (parts - i) + high * i) / parts : CLAMP(0, low, high);
        Scalar scalar = param->type.scalar;
        NumberText number = scalar == SCALAR_FLOAT
                                ? number_float((float)value)
                                : number_double(word_value(word_from(value, scalar), scalar));
        const char *text = !is_bool ? number.text : value != 0 ? "true" : "false";
        if (!strings_have(&values, text)) strings_add(&values, text);
    }
    return values;
}

// Gives every component of every item the same value, and stops at the first that fails.
static void vary(Check *check, const Param *param) {
    Strings values = values_to_try(param);
    if (!values.count) printf("%s has no range, so it is not varied\n", param->name);
    bool ok = true;
    for (size_t i = 0; ok && i < values.count; i++) {
        Text all = {0};
        Error error = {0};
        for (uint32_t n = 0; n < param_size(param); n++)
            text_format(&all, "%s%s", n ? "," : "", values.items[i]);
        char *circumstances = string_format("with %s = %s%s", param->name, values.items[i],
                                            param_size(param) > 1 ? " throughout" : "");
        ok = play_twice(check, &(Trial){param->name, all.data, false}, &error) ||
             report(check, circumstances, &error);
        free(circumstances);
        text_free(&all);
    }
    strings_free(&values);
}

static bool compile_drawing(Check *check, Error *error) {
    Shader *shader = check->layer->world->behaviour->shader;
    if (!drawers_compile_programs(shader, error)) return false;
    return shader_compile_extras(shader, error);
}

static void examine(Check *check) {
    Error error = {0};
    session_obey_hooks(&check->session);
    check->params = params_copy(&check->layer->world->behaviour->params);
    check->settings = settings_copy(&check->layer->setup.settings);
    // A snapshot is not where a reset goes back to, so the run as it was opened comes first.
    if (!compile_drawing(check, &error) || !play(check, &(uint64_t){0}, &error) ||
        !play_twice(check, &(Trial){0}, &error)) {
        report(check, "as it starts", &error);
    } else {
        if (!play_twice(check, &(Trial){.input = true}, &error))
            report(check, "with keys and the pointer", &error);
        array_each (param, &check->params.list)
            if (param->form != FORM_BUTTON) vary(check, param);
    }
    params_free(&check->params);
    settings_free(&check->settings);
}

static bool read_options(Options *options, int count, char **arguments, Error *error) {
    // Put first, so that --gpu is allowed.
    ARRAY(char *) all = {0};
    const char *usual[] = {"--headless", "--history", "0", "--size", "64x36"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) array_push(&all, (char *)usual[i]);
    for (int i = 0; i < count; i++) array_push(&all, arguments[i]);
    bool ok = options_parse(options, (int)all.count, all.items, error);
    array_free(&all);
    if (ok && !options->target)
        return fail(error, "check needs a TARGET: a behaviour, a scene or a snapshot");
    if (ok && (options_count_results(options) || options->commands ||
               options_get(options, "--osc") || options_get(options, "--input")))
        return fail(error, "check writes no files and takes no commands");
    return ok;
}

static bool open_and_examine(Check *check, Options *options, Error *error) {
    if (!session_open(&check->session, error)) return false;
    Layer *layer = check->layer = check->session.layer;
    // More than one work group, and not a whole number of them.
    if (!pairs_get(&options->flags, SETTING(simulation.count)))
        pairs_set(&options->flags, SETTING(simulation.count),
                  layer->device->gpu->software ? "300" : "20000");
    Request request = options_request(options);
    if (!layer_open(layer, &request, error)) return false;
    examine(check);
    printf("%s: %s (%d runs of %ju steps, with %u particles)\n",
           layer->setup.scene.path ? options->target : layer->world->behaviour->name,
           check->failures ? "failed" : "ok", check->runs, (uintmax_t)check->steps,
           layer->world->particles->count);
    return !check->failures;
}

// The library that a target means, if it is one of that kind: by its path, or by its name among
// those that are installed. The caller frees it.
static char *find_plugin(const char *target, const char *symbol, const char *folder) {
    char *name = string_before(target, ":");
    char *path = locate_behaviour(name, &(Error){0});
    if (!path) {
        Pairs installed = locate_plugins(folder, *name == '.' ? name + 1 : name);
        if (installed.count) path = string_copy(installed.items[0].value);
        pairs_free(&installed);
    }
    if (path && (!path_has_extension(path, ".so") || !library_mentions(path, symbol) ||
                 library_mentions(path, "motes_plugin")))
        string_replace(&path, NULL);
    free(name);
    return path;
}

// Returns false if the target is neither a format nor an input.
static bool check_other_kind(int count, char **arguments, ExitStatus *status, Error *error) {
    char *format = find_plugin(arguments[0], "motes_format", "formats");
    char *input = format ? NULL : find_plugin(arguments[0], "motes_input", "inputs");
    if (!format && !input) return false;
    bool ok = false;
    if (format)
        ok = check_format(format, count - 1, arguments + 1, error);
    else if (count > 1)
        fail(error, "an input's argument follows a colon: %s:%s", arguments[0], arguments[1]);
    else
        ok = check_input(input, arguments[0], error);
    error_locate(error, format ? format : input, 0);
    printf("%s: %s\n", arguments[0], ok ? "ok" : "failed");
    *status = ok ? EXIT_FINE : EXIT_FAILED;
    free(format);
    free(input);
    return true;
}

static ExitStatus subcommand_check(int count, char **arguments, Error *error) {
    ExitStatus status = EXIT_FINE;
    if (count && check_other_kind(count, arguments, &status, error)) return status;
    Options options;
    if (!read_options(&options, count, arguments, error)) {
        options_free(&options);
        return EXIT_BAD_USAGE;
    }
    Check check = {.steps = options.has_steps ? options.steps : USUAL_STEPS};
    session_init(&check.session, &options, stderr);
    check.session.is_trial = true;
    check.session.messages.notices_to = &check.notices;
    bool ok = open_and_examine(&check, &options, error);
    session_free(&check.session);
    strings_free(&check.notices);
    options_free(&options);
    return ok ? EXIT_FINE : EXIT_FAILED;
}

static const Subcommand subcommands[] = {
    {"check", " TARGET [-n N] [--steps N] [--set NAME=VALUE] | FORMAT [FILE...] | INPUT[:ARGUMENT]",
     "Run it over each parameter's range; report errors, NaN and unrepeatable runs",
     subcommand_check},
    {0},
};

const Service check_service = {.subcommands = subcommands};
