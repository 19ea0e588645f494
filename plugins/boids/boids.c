#include <math.h>
#include <motes/plugin.h>

// The box stays in view, so more boids are smaller ones: every length and speed shrinks with the
// radius that gives each about the same number of neighbours.
static void configure(motes_host *host) {
    const double neighbours = 32, pi = 3.14159265358979;
    double bounds[3] = {1, 1, 1};
    host->get(host, "bounds", bounds, 3);
    double volume = 8 * fabs(bounds[0] * bounds[1] * bounds[2]);
    double radius =
        fmin(cbrt(neighbours * volume / host->count / (4 * pi / 3)), 0.5 * cbrt(volume));
    motes_fit(host, "radius", radius);
    motes_fit(host, "max_speed", fmin(12 * radius, 0.6));
}

static const motes_param params[] = {
    {.name = "separation_weight", .group = "Steering"},
    {.name = "alignment_weight", .group = "Steering"},
    {.name = "cohesion_weight", .group = "Steering"},
    {.name = "stir", .group = "Steering"},
};

// The camera is near enough that the sides of the box are just out of view.
MOTES_PLUGIN(.name = "boids", .description = "Reynolds' flocking, in a box that wraps",
             .help = "Hold the right button: stir the flock", .shader_file = "boids.comp",
             .count = 10000, .camera_position = {0, 0, 2.9F}, MOTES_PARAMS(params),
             .configure = configure);
