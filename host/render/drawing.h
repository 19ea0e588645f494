// One picture's drawing, as raster.c hands it to the files that draw dots and shapes.
#pragma once

#include "render/look.h"
#include "step/world.h"

// raster.c gives programs what they need through the two functions.
typedef struct Drawing {
    struct Raster *raster;
    World *world;
    const Look *look;
    Shader *shader; // The behaviour's, or the last one while that compiles.
    ProgramKind kind;
    bool second_pass;
    // The behaviour's program, ready to run.
    Program *(*program)(const struct Drawing *drawing, Error *error);
    // Gives any program the camera, the frame and the pass.
    void (*describe)(const struct Drawing *drawing, Program *program);
} Drawing;
