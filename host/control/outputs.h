// The files that a session writes: those of `save` and --save, and the rule for those that services
// write as it goes. One of the latter that fails is given up, with a notice, and the others go on.
// The run then ends in failure.
#pragma once

#include "control/service.h"

// Zeroed, nothing has been written.
typedef struct {
    bool is_open;  // The session has started, so the files of the options are due.
    size_t losses; // How many files have been given up.
    Error failure; // Why.
} Outputs;

// A long run must not end by finding that it has nowhere to go. This checks the saves.
bool outputs_check(Session *session, Error *error);
// The same for a file that is about to be replaced, which must not be one that the run reads. A
// null path passes.
bool outputs_check_replaceable(const Session *session, const char *path, Error *error);
// How many steps may pass before a picture is saved, if `left` are to be taken before the next
// command.
uint64_t outputs_steps_to_picture(const Session *session, uint64_t left);

// Saves a layer, or unless `table` is null that table. A numbered name takes the step, and its
// folders are made. Refuses a file that is being written as the run goes.
bool outputs_save(Session *session, Layer *layer, const char *name, const char *table,
                  Error *error);
// Records that a file has just been given up, and takes the error over. False if nothing is left to
// run for, and the error then stays.
bool outputs_give_up(Session *session, Error *cause);
// The saves that are not numbered.
bool outputs_save_final(Session *session, Error *error);
// Instead of those, for a run that was cut short: a snapshot under a new name beside them.
void outputs_save_cut_short(Session *session, Error *error);
