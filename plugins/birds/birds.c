#include <math.h>
#include <motes/plugin.h>

// More birds are smaller ones: lengths and speeds shrink with the radius that gives each about the
// same number of neighbours.
static void configure(motes_host *host) {
    const double neighbours = 16, pi = 3.14159265358979;
    double bounds[3] = {1, 1, 1};
    host->get(host, "bounds", bounds, 3);
    double volume = 8 * fabs(bounds[0] * bounds[1] * bounds[2]);
    double radius =
        fmin(cbrt(neighbours * volume / host->count / (4 * pi / 3)), 0.5 * cbrt(volume));
    motes_fit(host, "radius", radius);
    motes_fit(host, "max_speed", fmin(12 * radius, 0.6));
}

MOTES_PLUGIN(.name = "birds", .description = "A flock of lit birds that flap their wings",
             .shader_file = "birds.comp", .count = 6000, .camera_position = {0, 0.3F, 3.2F},
             .settings = "render.look = solid\nrender.background = 0.006, 0.025, 0.09",
             .configure = configure);
