#pragma once

#include "formats/rows.h"

#define points_save_grid cells_save
#define points_check_grid_path cells_check_path
