// What main.c can do: run a simulation, or list the behaviours.
#pragma once

#include "control/session.h"

// Runs a simulation from its start to its last saved file, with a window or without.
bool simulate(Options *options, Error *error);
// The two loops. Each opens what the options ask for, and returns when the run is over, before the
// final saves.
bool window_play(Session *session, Error *error);
bool headless_play(Session *session, Error *error);

ExitStatus subcommand_list(int count, char **arguments, Error *error);
