#include <math.h>
#include <motes/plugin.h>

// More birds are smaller ones: lengths and speeds shrink with the radius that gives each about the
// same number of neighbours. That is for birds spread over the whole box, and a flock is far
// denser.
static void configure(motes_host *host) {
    const double neighbours = 3, pi = 3.14159265358979;
    double bounds[3] = {1, 1, 1};
    host->get(host, "bounds", bounds, 3);
    double volume = 8 * fabs(bounds[0] * bounds[1] * bounds[2]);
    double radius =
        fmin(cbrt(neighbours * volume / host->count / (4 * pi / 3)), 0.5 * cbrt(volume));
    motes_fit(host, "radius", radius);
    motes_fit(host, "max_speed", fmin(12 * radius, 0.6));
    // A murmuration needs more birds than a slow machine can steer, so each leads a party.
    motes_fit(host, "party", fmin(ceil(200000.0 / fmax(host->count, 1)), 10));
}

MOTES_PLUGIN(.name = "birds", .description = "A murmuration of starlings at dusk",
             .shader_file = "birds.comp", .count = 16000, .software_count = 4000,
             .camera_position = {0, -1.45F, 3.9F}, .camera_target = {0, -0.25F, 0},
             .settings = "render.look = solid\nrender.shadow = 0\nrender.occlusion = 0",
             .configure = configure);
