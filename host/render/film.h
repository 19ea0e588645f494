// The light of one frame, gathered over time and over the lens. Motion blur and trails are both
// made by drawing the particles at several moments: the first takes the mean, and the second the
// brightest.
#pragma once

#include "parts/grids/drawn_grids.h"
#include "parts/motion/motion.h"
#include "parts/solid/shading.h"

// Zeroed, it is ready.
typedef struct {
    Raster raster;
    Shading shading;
    DrawnGrids grids;
    // What the target of light shows, and how much of the target of trails is in it.
    bool exposed;
    Clock shown;
    Camera camera;
    float trail;
} Film;

// A bit for each of the targets that film_expose needs.
unsigned film_targets(const Look *look);
// Fills the targets of light and depth, which must be as it left them. The same moment drawn twice
// gives the same light.
bool film_expose(Film *film, Targets *targets, World *world, Motion *motion, const Look *look,
                 Error *error);
void film_free(Film *film);
