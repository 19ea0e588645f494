// A change to a session, worked out on copies, and then made all at once or not at all.
#pragma once

#include "app/session.h"

typedef struct {
    Params settings;
    Plan plan; // It starts as "go on as you are", with a copy of any running behaviour.
} Draft;

// It first waits for the steps that are under way, since a fault in one turns the clock back.
Draft draft_begin(Session *session);
// Whether or not it was committed.
void draft_free(Draft *draft);

// Starts compiling the behaviour at `path` with the draft's settings.
Behaviour *draft_compile(const Session *session, const Params *settings, const char *path,
                         Watch *watch, Error *error);
// Puts a finished behaviour in place of the draft's, with its values and data, as a reload does.
void draft_succeed(Draft *draft, Behaviour *behaviour);
// Works out the defaults anew from the behaviour, the config files and `scene`.
bool draft_suggest(Draft *draft, const Session *session, const Scene *scene, Error *error);
// A parameter or a setting. A null value unsets.
bool draft_set(Draft *draft, const char *name, const char *value, Error *error);
// As params_withdraw.
void draft_withdraw(Draft *draft, const char *name);
// Takes the count from the settings, keeping the particles that there are.
void draft_recount(Draft *draft);
// Starts again from step 0, with `cloud` if it is not null.
void draft_restart(Draft *draft, uint32_t count, Store *cloud);

bool draft_commit(Draft *draft, Session *session, Error *error);
