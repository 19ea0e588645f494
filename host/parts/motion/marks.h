// Where the particles were between steps. A mark keeps their positions as of one step, and they are
// taken to have gone straight from there. An earlier moment is drawn from a copy of the particles,
// moved back along that line, so that every way of drawing sees them there.
#pragma once

#include "parts/motion/camera_path.h"
#include "render/drawer.h"

// Zeroed, there is no mark.
typedef struct {
    bool is_marked;
    Clock clock;             // The world's, at the mark,
    uint64_t changes;        // and so is this.
    ARRAY(Buffer) positions; // At the mark, in order of id. One for each section of the store.
    Store *blended;          // The copy.
    bool is_copied;          // The copy has every field,
    uint64_t copied_at;      // as of these `changes` of the world.
    Buffer farthest;
    CameraPath cameras;
} Marks;

// If the GPU has no room, there is no mark.
void marks_set(Marks *marks, const World *world);
// Seconds since the mark, or 0 if there is none, or if anything but steps has happened since.
double marks_span(const Marks *marks, const World *world);

// The next two need a span. The speed of the fastest particle in view, in pixels a second, as the
// camera moves too.
double marks_fastest(Marks *marks, const World *world, const Look *look);
// The world `early` seconds before its latest step, which may be before the mark. Each particle
// takes its own time within `scatter` seconds round that. `look` is that of the latest step. The
// result is valid until the next such call.
WorldMoment marks_go_back(Marks *marks, const World *world, const Look *look, double early,
                          double scatter);
// Call this once such moments have been drawn.
void marks_finish(Marks *marks);
// Afterwards it is zeroed.
void marks_free(Marks *marks);
