// Fits the water to the count and the time step.
#include <math.h>
#include <motes/plugin.h>

static const double SPACING = 1 / 2.1, COURANT = 0.45; // As in fluid.comp.
static const double EARTH = 9.81;
static const double SQUEEZE = 0.03; // At the foot of the dam, under the water's own weight.

// The tank stays in view, so more drops are smaller ones. Sound may cross only part of a drop in a
// step, and must still outrun the water, so the tank then stands for a larger one, whose water
// takes longer to fall.
static void configure(motes_host *host) {
    double tank[3] = {1, 1, 1}, dam[3] = {1, 1, 1}, water[3];
    host->get(host, "tank", tank, 3);
    host->get(host, "dam", dam, 3);
    for (int c = 0; c < 3; c++) water[c] = fmax(2 * tank[c] * dam[c], 1e-3);
    motes_fit(host, "radius", cbrt(water[0] * water[1] * water[2] / host->count) / SPACING);

    double sound = COURANT * fmax(motes_get(host, "radius"), 1e-6) / host->dt;
    motes_fit(host, "scale", EARTH * water[1] / (SQUEEZE * sound * sound));
}

static const motes_param params[] = {
    {.name = "tank", .group = "Tank"},
    {.name = "dam", .group = "Tank"},
    {.name = "rocking", .group = "Tank"},
    {.name = "glass", .group = "Tank"},
    {.name = "radius", .group = "Fitted to the count"},
    {.name = "scale", .group = "Fitted to the count"},
};

MOTES_PLUGIN(.name = "fluid", .description = "A dam breaks in a tank of water",
             .help = "Hold the right button: lift the water", .shader_file = "fluid.comp",
             .count = 1048576, .software_count = 5000, .camera_position = {-1.2F, 0.25F, 5.2F},
             .camera_target = {-0.12F, -0.08F, 0},
             .settings = "camera.fov = 35\n"
                         "render.look = surface\n"
                         "render.background = 0.001, 0.002, 0.004\n"
                         "render.smoothing = 0.6\n",
             MOTES_PARAMS(params), .configure = configure);
