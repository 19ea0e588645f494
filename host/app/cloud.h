// A point file brought onto the GPU, as the starting particles of a behaviour.
#pragma once

#include "app/session.h"

// It has those of the behaviour's fields that the file supplies. Says what it left out or assumed.
Store *cloud_load(Session *session, const char *path, const Behaviour *behaviour, Error *error);
// For the session's cloud once it is running: says why it may not look as expected.
void cloud_advise(Session *session);
