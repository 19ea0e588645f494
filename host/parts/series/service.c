#include "parts/series/series.h"

#include "base/new_file.h"
#include "control/session.h"
#include "lib/number.h"
#include "lib/path.h"
#include "run/numbered.h"
#include "run/save.h"

typedef struct {
    uint64_t every;
    Strings patterns;           // The numbered saves that have not been given up.
    ARRAY(SeriesEntry) entries; // The steps that have been saved.
    uint32_t restarts;          // The run's count of those, as of the last state that was written.
    bool has_pictures;
} Series;

extern const Service series_service;

static Series *series_of(const Session *session) {
    return session_state(session, &series_service);
}

bool series_step_is_due(const Session *session) {
    return session->layer->world->clock->step % series_of(session)->every == 0;
}

static bool write_index(const Session *session, const char *pattern, Error *error) {
    const Series *series = series_of(session);
    bool of_cells = pairs_get(&session->options->saved_tables, pattern);
    return !series->entries.count || series_save_index(pattern, of_cells, series->entries.items,
                                                       series->entries.count, error);
}

static bool write_indexes(const Session *session, Error *error) {
    bool ok = true;
    array_each (pattern, &series_of(session)->patterns)
        if (!write_index(session, *pattern, error)) ok = false;
    return ok;
}

static bool save_numbered(Session *session, const char *pattern, Error *error) {
    file_skip_sync_of_new_names(true);
    bool ok = outputs_save(session, session->layer, pattern,
                           pairs_get(&session->options->saved_tables, pattern), error);
    file_skip_sync_of_new_names(false);
    return ok;
}

// Before the first step, a failure refuses the run. Later, it gives up that one pattern.
static bool save_step(Session *session, bool first, Error *error) {
    Series *series = series_of(session);
    const Clock *clock = session->layer->world->clock;
    // A name that the index cannot hold refuses the run before any file is replaced.
    array_each (pattern, &series->patterns) {
        bool of_cells = pairs_get(&session->options->saved_tables, *pattern);
        SeriesEntry entry = {clock->step, clock->time};
        if (first && !series_save_index(*pattern, of_cells, &entry, 1, error)) return false;
    }
    // After a rewind or a reset, the files of later steps are about to be written again.
    while (series->entries.count &&
           series->entries.items[series->entries.count - 1].number >= clock->step)
        series->entries.count--;
    for (size_t i = 0; i < series->patterns.count;) {
        char **pattern = &series->patterns.items[i];
        if (save_numbered(session, *pattern, error)) {
            i++;
            continue;
        }
        if (first || session->layer->fault.count) return false;
        (void)write_index(session, *pattern, error);
        free(*pattern);
        array_remove(&series->patterns, pattern);
        if (!outputs_give_up(session, error)) return false;
    }
    array_push(&series->entries, (SeriesEntry){clock->step, clock->time});

    if (first) return true;
    // Often enough that a killed run has an index, and seldom enough that writing it stays linear.
    // An index is written again when the run ends, and a failure counts then.
    size_t count = series->entries.count;
    if (count <= 64 || count % (count / 16) == 0) write_indexes(session, &(Error){0});
    return true;
}

static bool take_every(Options *options, const Option *option, const char *text, Error *error) {
    (void)options;
    return option_read_whole(option, text, 1, 1e15, &(uint64_t){0}, error);
}

static bool check_options(Options *options, Error *error) {
    (void)error;
    array_each (path, &options->saves)
        if (numbered_is_pattern(*path)) options->ongoing++;
    return true;
}

static bool prepare(Session *session, Error *error) {
    (void)error;
    Series *series = series_of(session);
    const char *text = options_get(session->options, "--every");
    double every = 1;
    if (text) number_parse_count(text, &every);
    series->every = (uint64_t)every;
    series->restarts = session->layer->restarts;
    array_each (path, &session->options->saves) {
        if (!numbered_is_pattern(*path)) continue;
        strings_add(&series->patterns, *path);
        if (save_is_picture(*path)) series->has_pictures = true;
    }
    return true;
}

static bool start(Session *session, Error *error) {
    return !series_of(session)->patterns.count || save_step(session, true, error);
}

static bool before_step(Session *session, NextStep *next, Error *error) {
    Series *series = series_of(session);
    if (!series->patterns.count) return true;
    // The state after a restart is a new beginning, which is in no file yet.
    if (series->restarts != session->layer->restarts) {
        series->restarts = session->layer->restarts;
        if (!save_step(session, false, error)) return false;
    }
    uint64_t to_next = series->every - session->layer->world->clock->step % series->every;
    if (series->has_pictures) next->pictures.steps = MIN(next->pictures.steps, to_next);
    return true;
}

static bool after_step(Session *session, Error *error) {
    if (!series_of(session)->patterns.count || !series_step_is_due(session)) return true;
    if (!layer_check(session->layer, true, error)) return false;
    return save_step(session, false, error);
}

static bool finish(Session *session, Error *error) {
    return write_indexes(session, error);
}

static void destroy(Session *session) {
    strings_free(&series_of(session)->patterns);
    array_free(&series_of(session)->entries);
}

static const Option option_table[] = {
    {"--every", "N", "Steps between numbered saves, and between rows of the log (1)", take_every,
     .after = "--save"},
    {0},
};

const Service series_service = {
    .options = option_table,
    .size = sizeof(Series),
    .check_options = check_options,
    .prepare = prepare,
    .start = start,
    .before_step = before_step,
    .after_step = after_step,
    .close = finish,
    .destroy = destroy,
};
