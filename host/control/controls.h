// The old name of a session.
#pragma once

#include "control/session.h"

typedef Session Controls;
#define session_makes_video(session) ((session)->makes_video)
