// What the panel shows of the GPU's work. gauges.h takes the measurements.
#pragma once

#include "ui/overlay.h"

enum { READINGS_FRAMES = 120, READINGS_SAMPLES = 300, PREVIEW_SIDE = 128 };

typedef struct {
    double time; // Simulated.
    double mean[4];
} Sample;

// A field of a table, shrunk so that each value is the mean of a block of cells.
typedef struct {
    uint32_t axes; // How many of the table's are longer than one cell. With 0, there is no preview.
    uint32_t width, height, components;
    float low, high;             // Of the finite values.
    float bars[PREVIEW_SIDE][4]; // With one axis.
    unsigned texture;            // With more, bottom row first. The view is along the third.
    float aspect;                // Of the box, for the texture.
} Preview;

// A good save of the behaviour's code.
typedef struct {
    uint32_t number;
    double time; // Seconds since 1970.
    char summary[160];
    // The step at which the next version took over, or -1 if that was not in the present run.
    double last_step;
} VersionRow;

enum { READINGS_VERSIONS = 100 };

// The lists end with the newest.
typedef struct {
    FrameTime frames[READINGS_FRAMES];
    size_t frame_count;

    // A field of the particles, or of a sum, is sampled over time. That of any other table is
    // previewed.
    char plotted[2 * NAME_SIZE]; // FIELD or TABLE.FIELD.
    Type plotted_type;
    Preview preview;
    Sample samples[READINGS_SAMPLES];
    size_t sample_count;

    VersionRow versions[READINGS_VERSIONS];
    size_t version_count;

    bool has_population;
    uint32_t alive;
    uint64_t dropped;

    int64_t watched;   // The id that the next two are of, or -1.
    bool watches_cell; // There are no particles.
    Pairs fields;
    Pairs prints; // Of the latest step that had any, each with its file and line.
} Readings;
