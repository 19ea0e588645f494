// What the panel shows of the GPU's work. gauges.h takes the measurements.
#pragma once

#include "base/layout.h"

enum { READINGS_FRAMES = 120, READINGS_SAMPLES = 300, PREVIEW_SIDE = 128 };

typedef struct {
    float search, step, draw; // Milliseconds.
    double when;              // Seconds on the wall clock.
    uint64_t number;          // Of frames drawn by then. On a GPU only some of them are timed.
} FrameTime;

typedef struct {
    double time; // Simulated.
    double mean[4];
} Sample;

// A field of a grid, shrunk so that each value is the mean of a block of cells.
typedef struct {
    uint32_t axes; // How many of the grid's are longer than one cell. With 0, there is no preview.
    uint32_t width, height, components;
    float low, high;             // Of the finite values.
    float bars[PREVIEW_SIDE][4]; // With one axis.
    unsigned texture;            // With more, bottom row first. It looks along the third.
    float aspect;                // Of the box, for the texture.
} Preview;

// The lists end with the newest.
typedef struct {
    FrameTime frames[READINGS_FRAMES];
    size_t frame_count;

    // A field of the particles, or of a sum, is sampled over time. That of any other grid is
    // previewed.
    char plotted[2 * NAME_SIZE]; // FIELD or GRID.FIELD.
    Type plotted_type;
    Preview preview;
    Sample samples[READINGS_SAMPLES];
    size_t sample_count;

    bool has_births;
    uint32_t alive;
    uint64_t dropped;

    int64_t watched;   // The id that the next two are of, or -1.
    bool watches_cell; // There are no particles.
    Pairs fields;
    Pairs prints; // Of the latest step that had any, each with its file and line.
} Readings;
