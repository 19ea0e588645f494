// Fits the grid to the count, and gravity to the grid.
#include <math.h>
#include <motes/plugin.h>

enum { BODIES = 4, WALL = 2 };     // As in mpm.comp.
static const double COURANT = 0.4; // The same.
static const double PARTICLES_PER_CELL = 5;
static const double FEWEST_CELLS = 16, MOST_CELLS = 384; // Along an edge.
static const double SQUEEZE = 0.04;                      // Of water that is one world unit deep.

static double volume_of_bodies(motes_host *host) {
    double sizes[BODIES][3] = {{0}}, balls[BODIES] = {0}, volume = 0;
    host->get(host, "sizes", &sizes[0][0], 3 * BODIES);
    host->get(host, "balls", balls, BODIES);
    double count = fmax(motes_get(host, "body_count"), 1);
    for (int i = 0; i < BODIES && i < count; i++)
        volume += fabs(sizes[i][0] * sizes[i][1] * sizes[i][2]) * (balls[i] != 0 ? 4.18879 : 8);
    return volume;
}

// Sound may cross only part of a cell in a step, and must still outrun whatever falls. So on a
// finer grid things fall more slowly, as if the tank were larger.
static void configure(motes_host *host) {
    double cell = cbrt(volume_of_bodies(host) * PARTICLES_PER_CELL / host->count);
    double side = 2 / fmax(cell, 1e-6) + 2 * WALL;
    motes_fit(host, "side", round(fmin(fmax(side, FEWEST_CELLS), MOST_CELLS)));

    double sound = COURANT * 2 / fmax(motes_get(host, "side"), 1) / host->dt;
    motes_fit(host, "gravity", SQUEEZE * sound * sound);
}

static const motes_param params[] = {
    {.name = "body_count", .group = "Bodies"},
    {.name = "materials", .group = "Bodies"},
    {.name = "balls", .group = "Bodies"},
    {.name = "centres", .group = "Bodies"},
    {.name = "sizes", .group = "Bodies"},
    {.name = "tumble", .group = "Bodies"},
    {.name = "side", .group = "Fitted to the count"},
    {.name = "gravity", .group = "Fitted to the count"},
};

MOTES_PLUGIN(.name = "mpm", .description = "Water, jelly, snow and sand fall into one tank",
             .help = "Hold the right button: lift what is near", .shader_file = "mpm.comp",
             .count = 1048576, .software_count = 6000, .camera_position = {1.3F, 0.6F, 3.7F},
             .camera_target = {0, -0.6F, 0},
             .settings = "camera.fov = 27\n"
                         "render.look = surface\n"
                         "render.background = 0.001, 0.002, 0.004\n",
             MOTES_PARAMS(params), .configure = configure);
