// Makes one canvas of those of several layers. A canvas with depth hides what is behind it by its
// alpha. A glow has no depth, so it is drawn last, and each dot is dimmed as it is drawn.
#pragma once

#include "gpu/program.h"
#include "render/look.h"
#include "render/targets.h"

// Zeroed, it is ready.
typedef struct {
    Targets targets;
    Target sum;
    GLuint sheets;       // For Covers,
    uint32_t sheet_room; // and how many of those it holds.
} Stack;

// Allocates for pictures of that look, with that many layers that hide others.
bool stack_reserve(Stack *stack, Device *device, const Look *look, uint32_t sheets, Error *error);
// Fills one sheet. `weight` is how much of the layer shows, and `scale` how large it is drawn.
void stack_cover(Stack *stack, const Device *device, uint32_t sheet, Canvas canvas, float weight,
                 float scale);
// Adds a canvas to `sum`, or if it `is_first` replaces that. `covers` are those that have yet to be
// applied to it, among which its own is `sheet`.
void stack_add(Stack *stack, const Device *device, Canvas canvas, float weight, Covers covers,
               uint32_t sheet, bool is_first);
// Leaves `sum` empty.
void stack_clear(Stack *stack, const Device *device);
// Afterwards it is zeroed.
void stack_free(Stack *stack);

// For a program that includes shaders/render/covers.glsl.
void stack_bind_covers(Covers covers, Program *program);
