#pragma once

#include "formats/image.h"
