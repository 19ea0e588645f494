// Fits the grid to the count, and the world to the grid.
#include <math.h>
#include <motes/plugin.h>

static const double ASPECT = 16.0 / 9;
static const double FEWEST_ROWS = 18, ROOMY_ROWS = 180, MOST_ROWS = 2304;

// Trails are smoothest with four agents to a cell. A small count makes do with as few as one, so
// that a network has room to form.
static void configure(motes_host *host) {
    double sparse = sqrt(host->count / ASPECT), rows = fmax(sparse / 2, fmin(sparse, ROOMY_ROWS));
    motes_fit(host, "rows", round(fmin(fmax(rows, FEWEST_ROWS), MOST_ROWS)));
    rows = fmax(motes_get(host, "rows"), 1);
    motes_fit(host, "columns", round(ASPECT * rows));

    double bounds[3] = {motes_get(host, "columns") / rows, 1, 0}; // So that cells are square.
    host->fit(host, "bounds", bounds, 3);
}

static const motes_param params[] = {
    {.name = "food", .group = "Food"},
    {.name = "stain", .group = "Food"},
    {.name = "columns", .help = "Cells across", .group = "Fitted to the count"},
    {.name = "rows", .help = "Cells from top to bottom", .group = "Fitted to the count"},
    {.name = "bounds", .group = "Fitted to the count"},
};

MOTES_PLUGIN(.name = "slime", .description = "Rival moulds that weave networks of scent",
             .help = "Hold the right button: wind them round the pointer\n"
                     "Drop a picture: feed them",
             .shader_file = "slime.comp", .count = 4194304, .software_count = 60000,
             .camera_position = {0, 0, 2.41F}, MOTES_PARAMS(params), .configure = configure);
