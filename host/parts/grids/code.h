// The stretch of a behaviour's program that declares its grids. shaders/grid.glsl is the
// text that each grid gets, and says what the macros mean.
#pragma once

#include "behaviour/shader.h"
#include "parts/grids/specs.h"

// Runs the `shade` of a grid, which is its pass.
extern const ProgramType grid_shade_program;

// A program reads this many grids as storage blocks, which are scarce, and any more as textures.
// Other features' blocks take the place of these.
enum { GRID_MOST_BLOCKS = 2 };

// What a program calls something that is private to a grid, as an array with an item for each grid.
#define GRID_NAMES(name)                                                                           \
    (const char *const[GRIDS_MOST]) {                                                              \
        "motes_grid0_" name, "motes_grid1_" name, "motes_grid2_" name, "motes_grid3_" name,        \
            "motes_grid4_" name, "motes_grid5_" name, "motes_grid6_" name, "motes_grid7_" name     \
    }

// Whether code with these uses reads the grid as a texture.
bool grid_code_uses_texture(const Outline *outline, const TableSpec *grid, Uses uses);
// The grid by whose cells the host may keep the particles in order, or null. Its programs then find
// a particle's id as MOTES_REORDERED says.
const TableSpec *grid_code_leading_grid(const Shader *shader);
// How many cells each invocation of a pass over a grid takes.
uint32_t grid_code_cells_each(const Shader *shader, const Pass *pass);
// How many words of its particle a pass sets aside before it changes them, in case it must be run
// again. Unless `calls` is null, it gains a MOTES_X for each.
uint32_t grid_code_kept_words(const Outline *outline, const Pass *pass, Text *calls);

// The feature's hooks of these names.
void grid_code_define(Wrapper *wrapper);
void grid_code_write(Wrapper *wrapper);
