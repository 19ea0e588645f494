// Where the particles were between steps. A mark keeps their positions as of one step, and they are
// taken to have gone straight from there. To draw an earlier moment, they are moved back along that
// line in the store itself, so that every way of drawing sees them there, and then restored.
#pragma once

#include "render/look.h"
#include "step/world.h"

// Zeroed, there is no mark.
typedef struct {
    ARRAY(Buffer) copies; // Two for each part of the store: at the mark, and the true positions.
    Buffer farthest;
    bool marked, moved;
    Clock mark;
    uint64_t changes; // The world's, at the mark.
    double true_time; // While they are moved.
} Motion;

// If the GPU has no room, there is no mark.
void motion_mark(Motion *motion, World *world);
// Seconds since the mark, or 0 if there is none, or if anything but steps has happened since.
double motion_span(const Motion *motion, const World *world);

// The rest need a span. The speed of the fastest particle in view, in pixels a second.
double motion_fastest(Motion *motion, World *world, const Look *look);
// Moves the particles and the clock to `early` seconds before the true time, which may be before
// the mark. Each particle takes its own moment within `scatter` seconds round that.
void motion_go_back(Motion *motion, World *world, const Look *look, double early, double scatter);
// Undoes that, if it was done. Nothing but drawing may come between the two.
void motion_restore(Motion *motion, World *world, const Look *look);
void motion_free(Motion *motion);
