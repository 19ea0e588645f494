// `motes check`: runs a behaviour at its defaults, with input, and over each parameter's range.
#include "app/commands.h"
#include "app/options.h"
#include "app/subcommands.h"
#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <xxhash.h>

enum { USUAL_STEPS = 20, RANGE_PARTS = 4 };

typedef struct {
    Session *session;
    uint64_t steps;
    Pairs chosen; // The parameters that every run starts from.
    Strings heard;
    int runs, failures;
} Check;

// What one run does differently.
typedef struct {
    const char *param, *value;
    bool input;
} Trial;

// Hashes the particles, and names the first value in them that is not finite.
static bool read_particles(Check *check, uint64_t *hash, Error *error) {
    const World *world = &check->session->sim.world;
    const Layout *layout = &world->store->layout;
    uint32_t batch = MIN(rows_batch(layout), world->store->count);
    Word *rows = memory_new((size_t)batch * layout->words * sizeof *rows);
    bool ok = true;
    for (uint32_t first = 0, count = 0; ok && first < world->store->count; first += count) {
        count = MIN(batch, world->store->count - first);
        store_read(world->store, first, count, rows);
        *hash = XXH3_64bits_withSeed(rows, (size_t)count * layout->words * sizeof *rows, *hash);
        for (size_t row = 0; ok && row < count; row++)
            for (const Field *field = layout->fields; field < layout->fields + layout->count;
                 field++)
                for (uint32_t c = 0; ok && c < field->type.width; c++) {
                    Word word = rows[row * layout->words + field->offset + c];
                    if (field->type.scalar != SCALAR_FLOAT || isfinite(word.f)) continue;
                    ok = fail(error,
                              "particles are not finite at step %ju: particle %zu has %s in %s",
                              (uintmax_t)world->step, first + row,
                              isnan(word.f) ? "NaN" : "infinity", field->name);
                }
    }
    free(rows);
    return ok;
}

// A hook's call that the host refused is only a notice in a run, but here it is a failure.
static bool hooks_were_heeded(Check *check, Error *error) {
    bool ok = true;
    array_each (notice, &check->heard)
        if (string_starts(*notice, HOOKS_REFUSAL)) ok = fail(error, "%s", *notice);
    strings_free(&check->heard);
    string_replace(&check->session->notice, NULL); // Or the same one would not be heard again.
    return ok;
}

static bool command(Check *check, const char *line, Error *error) {
    Text reply = {0};
    bool ok = commands_run_line(check->session, line, &reply, error);
    text_free(&reply);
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
    for (size_t i = 0; ok && i < COUNT_OF(moves); i++) ok = command(check, moves[i], error);
    return ok;
}

// Undoes what a reset keeps: whatever hooks and the last trial have changed.
static bool restart(Check *check, const Trial *trial, Error *error) {
    World *world = &check->session->sim.world;
    Params *params = &world->behaviour->params;
    for (int layer = 0; layer < LAYER_COUNT; layer++) pairs_free(&params->layers[layer]);
    params->layers[LAYER_CHOSEN] = pairs_copy(&check->chosen);
    params_resolve(params);
    memset(world->behaviour->data, 0, behaviour_info(world->behaviour)->data_size);
    memset(world->inputs.pointer, 0, sizeof world->inputs.pointer);
    world->inputs.pointer_down = false;
    return (!trial->param || params_set(params, LAYER_CHOSEN, trial->param, trial->value, error)) &&
           session_reset(check->session, error);
}

// Every step is looked at, since an emitter recycles the particles that have gone wrong.
static bool play(Check *check, uint64_t *hash, Error *error) {
    bool ok = read_particles(check, hash, error);
    for (uint64_t step = 0; ok && step < check->steps; step++)
        ok = session_advance(check->session, 1, true, error) && read_particles(check, hash, error);
    return ok;
}

static bool draw(Check *check, Error *error) {
    return session_draw(check->session, 64, 36, DRAW_FOR_FILE, error);
}

static bool run_twice(Check *check, const Trial *trial, Error *error) {
    uint64_t hashes[2] = {0};
    bool ok = true;
    for (int i = 0; ok && i < 2; i++, check->runs++)
        ok = restart(check, trial, error) && (!trial->input || give_input(check, error)) &&
             play(check, &hashes[i], error);
    ok = ok && draw(check, error);
    return hooks_were_heeded(check, error) && ok &&
           (hashes[0] == hashes[1] ||
            fail(error, "it is not repeatable: two runs with one seed gave different particles"));
}

// Prints the problems, each with the circumstances in which it arose. Returns false.
static bool report(Check *check, const char *circumstances, Error *error) {
    for (Problem *problem = error->problems; problem < error->problems + error->count; problem++) {
        char *message = string_format("%s: %s", circumstances, problem->message);
        string_put(problem->message, sizeof problem->message, message);
        free(message);
    }
    error_locate(error, session_behaviour(check->session)->path, 0);
    session_report(error);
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
        ok = run_twice(check, &(Trial){param->name, all.data, false}, &error) ||
             report(check, circumstances, &error);
        free(circumstances);
        text_free(&all);
    }
    strings_free(&values);
}

static bool compile_drawing(Check *check, Error *error) {
    Shader *shader = session_behaviour(check->session)->shader;
    for (Stage stage = STAGE_GLOW; stage < STAGE_PASS; stage++)
        if (!shader_program(shader, stage, NULL, error)) return false;
    return true;
}

static void examine(Check *check) {
    Error error = {0};
    Params params = params_copy(&session_behaviour(check->session)->params);
    check->chosen = params.layers[LAYER_CHOSEN];
    // A snapshot is not where a reset goes back to, so the run as it was opened comes first.
    if (!compile_drawing(check, &error) || !play(check, &(uint64_t){0}, &error) ||
        !run_twice(check, &(Trial){0}, &error)) {
        report(check, "as it starts", &error);
    } else {
        if (!run_twice(check, &(Trial){.input = true}, &error))
            report(check, "with keys and the pointer", &error);
        array_each (param, &params.list) vary(check, param);
    }
    params_free(&params);
}

static bool read_options(Options *options, int count, char **arguments, Error *error) {
    // Put first, so that --gpu is allowed.
    ARRAY(char *) all = {0};
    const char *usual[] = {"--headless", "--history", "0"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) array_push(&all, (char *)usual[i]);
    for (int i = 0; i < count; i++) array_push(&all, arguments[i]);
    bool ok = options_parse(options, (int)all.count, all.items, error);
    array_free(&all);
    if (ok && !options->target)
        return fail(error, "check needs a TARGET: a behaviour, a scene or a snapshot");
    const OutputOptions *outputs = &options->outputs;
    if (ok && (outputs->saves.count || outputs->record || outputs->log || options->commands ||
               options->osc))
        return fail(error, "check writes no files and takes no commands");
    return ok;
}

ExitStatus subcommand_check(int count, char **arguments, Error *error) {
    Options options;
    if (!read_options(&options, count, arguments, error))
        return options_free(&options), EXIT_BAD_USAGE;
    Request request = options_request(&options);
    Check check = {.session = session_create(options.gpu, &request, error),
                   .steps = options.has_steps ? options.steps : USUAL_STEPS};
    if (check.session) {
        check.session->heard = &check.heard;
        // More than one work group, and not a whole number of them.
        if (!pairs_get(&options.flags, "simulation.count"))
            pairs_set(&options.flags, "simulation.count",
                      check.session->gpu->software ? "300" : "20000");
    }
    bool opened = check.session && session_open(check.session, &request, error);
    if (opened) {
        examine(&check);
        printf("%s: %s (%d runs of %ju steps, with %u particles)\n",
               check.session->scene.path ? options.target : session_behaviour(check.session)->name,
               check.failures ? "failed" : "ok", check.runs, (uintmax_t)check.steps,
               check.session->sim.world.store->count);
    }
    session_destroy(check.session);
    strings_free(&check.heard);
    options_free(&options);
    return opened && !check.failures ? EXIT_FINE : EXIT_FAILED;
}
