// The two ways to run: with a window, and without. Each opens what the options ask for, and returns
// when the run is over, before the final saves.
#pragma once

#include "app/options.h"
#include "app/remote.h"

bool window_run(Session *session, Remote *remote, const Options *options, Error *error);
bool headless_run(Session *session, Remote *remote, const Options *options, Error *error);
