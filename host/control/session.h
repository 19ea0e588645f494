// A session.
#pragma once

#include "control/controls.h"
