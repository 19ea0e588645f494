// Takes: journal.h writes one down, and replay.h plays one again. A session may do both at once.
#include "control/session.h"
#include "parts/journal/journal.h"
#include "parts/journal/replay.h"

typedef struct {
    Journal journal;
    Replay replay;
} Takes;

extern const Service journal_service;

static Takes *takes_of(const Session *session) {
    return session_state(session, &journal_service);
}

bool journal_is_open(const Session *session) {
    return takes_of(session)->journal.stream;
}

static bool take_journal(Options *options, const Option *option, const char *path, Error *error) {
    (void)error;
    pairs_set(&options->written, option->name, path);
    return true;
}

static bool read_head(Session *session, Error *error) {
    (void)error;
    replay_read_head(&takes_of(session)->replay, session);
    return true;
}

static void set_up(Session *session) {
    takes_of(session)->journal.layer = session->layer;
    replay_set_up(&takes_of(session)->replay, session);
}

static bool prepare(Session *session, Error *error) {
    return outputs_check_replaceable(session, options_get(session->options, "--journal"), error);
}

static bool start(Session *session, Error *error) {
    return journal_open(&takes_of(session)->journal, session, error);
}

static bool before_line(Session *session, const char *line, Strings *words, Error *error) {
    Takes *takes = takes_of(session);
    return replay_line(&takes->replay, session, &takes->journal.files, line, words, error);
}

static void after_command(Session *session, const char *name, const Strings *arguments) {
    journal_add(&takes_of(session)->journal, name, arguments);
}

static void after_reload(Session *session, Layer *layer, bool has_new_code) {
    Journal *journal = &takes_of(session)->journal;
    journal_follow_aspect(journal);
    // A replay must also run `configure` here, and take a copy to rewind to.
    if (has_new_code) journal_add_reload(journal, layer);
    journal_list_files(journal);
}

static void tick(Session *session) {
    Journal *journal = &takes_of(session)->journal;
    journal_tick(journal);
    // A window goes on after a replay, with the files that are saved and a shape of its own.
    if (session->script.ended) shared_forget_code(&session->shared);
    if (session->script.ended && session->shared.aspect > 0 && !session->options->gpu.headless) {
        session_check(session);
        layer_fix_aspect(session->layer, 0);
        journal_follow_aspect(journal);
    }
}

static bool before_step(Session *session, NextStep *next, Error *error) {
    (void)next, (void)error;
    Journal *journal = &takes_of(session)->journal;
    // Only a replay's note changes the shape with no command, and then no step is under way.
    journal_follow_aspect(journal);
    journal_tick(journal);
    return true;
}

static void stop(Session *session) {
    journal_flush(&takes_of(session)->journal);
}

static bool finish(Session *session, Error *error) {
    return journal_close(&takes_of(session)->journal, error);
}

static void destroy(Session *session) {
    take_files_free(&takes_of(session)->journal.files);
    replay_free(&takes_of(session)->replay);
}

static const Option option_table[] = {
    {"--journal", "FILE", "Write down what is done to the run, for --commands to play again",
     take_journal, .after = "--output"},
    {0},
};

const Service journal_service = {
    .options = option_table,
    .size = sizeof(Takes),
    .connect = read_head,
    .open = set_up,
    .prepare = prepare,
    .start = start,
    .before_line = before_line,
    .after_command = after_command,
    .after_reload = after_reload,
    .poll = tick,
    .before_step = before_step,
    .stop = stop,
    .close = finish,
    .destroy = destroy,
};
