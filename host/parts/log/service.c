// The file that --log writes: step, time, and the statistics of every field. Each cell of a short
// table with at most one axis has columns for its values too.
#include "base/new_file.h"
#include "control/session.h"
#include "lib/number.h"
#include "lib/path.h"
#include "parts/series/series.h"
#include "state/statistics.h"

#include <string.h>

enum { MOST_CELLS = 1024 };

typedef struct {
    char *name;
    uint32_t width;
    uint32_t cells; // How many have columns of their own.
    Measurement measurement;
    bool is_measured, of_particles; // For the next row.
} LoggedField;

typedef struct {
    FILE *stream; // Null with no log, or once it has been given up.
    const char *path;
    ARRAY(LoggedField) fields; // The columns stay as they began if the run's fields change.
    bool has_population;       // The log has the columns `alive` and `dropped`.
    uint32_t restarts;         // The run's count of those, as of the last row.
} Log;

extern const Service log_service;

static Log *log_of(const Session *session) {
    return session_state(session, &log_service);
}

// The table whose cells each get a column for this field, or null.
static const Table *listed_table(const World *world, const StateField *field) {
    array_each (table, &world->tables)
        if (table->store == field->store && table->spec->axes <= 1 &&
            table->store->count <= MOST_CELLS)
            return table;
    return NULL;
}

// Whether the field is of a table that holds no result until a step has filled it.
static bool awaits_step(const World *world, const StateField *field) {
    array_each (table, &world->tables)
        if (table->store == field->store) return table->awaits_step;
    return false;
}

static void add_cells(const LoggedField *logged, const World *world, Text *out) {
    if (!logged->cells) return;
    StateField now = {0};
    state_find_field(&world->state, logged->name, &now, &(Error){0});
    uint32_t width = now.field && !awaits_step(world, &now) ? now.field->type.width : 0;
    double values[4 * MOST_CELLS];
    uint32_t count = tables_read_field(&world->behaviour->shader->outline, &world->state,
                                       logged->name, values, logged->cells * width);
    for (uint32_t c = 0; c < logged->width; c++)
        for (uint32_t cell = 0; cell < logged->cells; cell++)
            text_format(out, ",%s",
                        c < width && cell * width < count
                            ? number_double(values[cell * width + c]).text
                            : "");
}

// Takes over the name. Fields such as `vec2 a` and `float a_x` would share one, so as in a saved
// file the later gets `p.` before it.
static void add_column(Strings *names, char *name) {
    while (strings_have(names, name)) {
        char *longer = string_format("p.%s", name);
        free(name);
        name = longer;
    }
    array_push(names, name);
}

static void add_header(const World *world, const StateFields *fields, Text *out) {
    Strings names = {0};
    array_each (field, fields) {
        int prefix = (int)(strlen(field->name) - strlen(field->field->name));
        for (uint32_t c = 0; c < field->field->type.width; c++)
            for (int f = 0; f < STATISTICS_LOGGED; f++)
                add_column(&names, string_format("%.*s%s_%s", prefix, field->name,
                                                 field_component_name(field->field, c).text,
                                                 statistics_names[f]));
        const Table *table = listed_table(world, field);
        for (uint32_t c = 0; table && c < field->field->type.width; c++) {
            FlatName name = field_component_name(field->field, c);
            for (uint32_t cell = 0; cell < table->store->count; cell++)
                add_column(&names,
                           table->spec->axes
                               ? string_format("%.*s%s_%u", prefix, field->name, name.text, cell)
                               : string_format("%.*s%s", prefix, field->name, name.text));
        }
    }
    text_add(out, "step,time");
    array_each (name, &names) text_format(out, ",%s", *name);
    text_add(out, world_population_buffer(world) ? ",non_finite,alive,dropped\n" : ",non_finite\n");
    strings_free(&names);
}

// All are queued before any is read, so that a row waits for the GPU only once.
static void start_row(Log *log, const World *world) {
    StateFields now = state_fields(&world->state);
    array_each (logged, &log->fields) {
        logged->is_measured = false;
        array_each (field, &now) {
            if (!string_is(field->name, logged->name) || awaits_step(world, field)) continue;
            measurement_start(&logged->measurement, field->store, field->field);
            logged->is_measured = true;
            logged->of_particles = field->store == world->particles;
        }
    }
    array_free(&now);
}

// A cell is empty if its field has gone or awaits a step, or if no row is finite.
static void add_row(Log *log, const World *world, Text *out) {
    text_format(out, "%ju,%s", (uintmax_t)world->clock->step,
                number_double(world->clock->time).text);
    uint32_t non_finite = 0;
    array_each (logged, &log->fields) {
        Statistics stats = {0};
        if (logged->is_measured) measurement_collect(&logged->measurement, true, &stats);
        if (logged->is_measured && logged->of_particles) non_finite = stats.non_finite;
        for (uint32_t c = 0; c < logged->width; c++)
            for (int f = 0; f < STATISTICS_LOGGED; f++)
                text_format(out, ",%s",
                            c < stats.width && stats.finite
                                ? number_double(statistics_figure(&stats, f)[c]).text
                                : "");
        add_cells(logged, world, out);
    }
    text_format(out, ",%u", non_finite);
    if (log->has_population) {
        Population population = world_population(world);
        text_format(out, ",%u,%ju", population.alive, (uintmax_t)population.dropped);
    }
    text_add(out, "\n");
}

// Keeps any old file aside, and writes the header and the first row.
static bool start(Session *session, Error *error) {
    const char *path = options_get(session->options, "--log");
    if (!path) return true;
    const World *world = session->layer->world;
    Log *log = log_of(session);
    *log = (Log){.path = path,
                 .has_population = world_population_buffer(world) != NULL,
                 .restarts = session->layer->restarts};
    StateFields fields = state_fields(&world->state);
    array_each (field, &fields)
        array_push(&log->fields,
                   (LoggedField){string_copy(field->name), field->field->type.width,
                                 listed_table(world, field) ? field->store->count : 0});
    Text text = {0};
    add_header(world, &fields, &text);
    array_free(&fields);
    start_row(log, world);
    add_row(log, world, &text);
    char *kept = NULL;
    log->stream = file_begin_keeping(path, &text, &kept, error);
    if (kept) messages_notice(world->messages, "the old log is now %s", kept);
    free(kept);
    text_free(&text);
    return log->stream;
}

static bool finish(Session *session, Error *error) {
    (void)error;
    Log *log = log_of(session);
    if (log->stream) fclose(log->stream);
    array_each (field, &log->fields) {
        free(field->name);
        measurement_free(&field->measurement);
    }
    array_free(&log->fields);
    *log = (Log){0};
    return true;
}

static bool write_row(Session *session, Error *error) {
    Log *log = log_of(session);
    Text text = {0};
    add_row(log, session->layer->world, &text);
    bool ok = file_append(log->stream, log->path, &text, error);
    text_free(&text);
    if (ok) return true;
    finish(session, error);
    return outputs_give_up(session, error);
}

// The state after a restart is a new beginning, which has no row yet.
static bool before_step(Session *session, NextStep *next, Error *error) {
    (void)next;
    Log *log = log_of(session);
    if (!log->stream || log->restarts == session->layer->restarts) return true;
    log->restarts = session->layer->restarts;
    start_row(log, session->layer->world);
    return write_row(session, error);
}

static bool after_step(Session *session, Error *error) {
    if (!log_of(session)->stream || !series_step_is_due(session)) return true;
    start_row(log_of(session), session->layer->world);
    if (!layer_check(session->layer, true, error)) return false;
    return write_row(session, error);
}

static bool take_log(Options *options, const Option *option, const char *path, Error *error) {
    if (!path_has_extension(path, ".csv"))
        return fail(error, "--log writes a .csv file, not '%s'", path);
    options_add_result(options, option->name);
    return true;
}

static bool prepare(Session *session, Error *error) {
    return outputs_check_replaceable(session, options_get(session->options, "--log"), error);
}

static const Option option_table[] = {
    {"--log", "FILE.csv", "Write every field's statistics as it goes", take_log, .after = "--save"},
    {0},
};

const Service log_service = {
    .options = option_table,
    .size = sizeof(Log),
    .prepare = prepare,
    .start = start,
    .before_step = before_step,
    .after_step = after_step,
    .close = finish,
};
