// The particles of a behaviour that has no `draw`, each as one dot.
//
// Its program usually holds the rasteriser too. But NVIDIA's driver stops the whole process for
// much of a compile, and the rasteriser is most of that program. So after an edit, a window's dots
// are *staged*: a far smaller program leaves them in a buffer, and a kernel draws them from there.
#pragma once

#include "render/drawing.h"

// Zeroed, it is ready.
typedef struct {
    Buffer large; // The queue of dots that get a work group each.
    Buffer batch; // Staged dots, or vertices for GL_POINTS.
} Dots;

// Whether staging is worth its memory traffic.
bool dots_may_stage(const World *world);
// Compiles the kernels for it, if it may be used, so that the first edit need not wait for them.
void dots_prepare_staging(const World *world);

// Whether every dot is too small for the queue.
bool dots_are_small(const World *world, const Look *look);
// Each is one pass over the particles: into the frame, or into the bound framebuffer as GL_POINTS.
bool dots_draw(Dots *dots, const Drawing *drawing, Error *error);
bool dots_draw_with_gl(Dots *dots, const Drawing *drawing, Error *error);
// Runs a program that draws every particle of a store.
void dots_visit(const Shader *shader, const Store *particles, Program *program);
void dots_free(Dots *dots);
