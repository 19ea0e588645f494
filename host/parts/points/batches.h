#pragma once

#include "formats/rows.h"
