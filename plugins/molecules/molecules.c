// Keeps the reach of the neighbour search at the cutoff.
#include <math.h>
#include <motes/plugin.h>

// The box stays in view, so more atoms, or a lower density, are smaller atoms.
static double reach_of_cutoff(motes_host *host) {
    double sigma = cbrt(8 * motes_get(host, "density") / host->count);
    return motes_get(host, "cutoff") * sigma;
}

// Beyond half the box, an atom would meet only one of its neighbour's images.
static void fit_radius(motes_host *host) {
    motes_fit(host, "radius", fmin(reach_of_cutoff(host), 1));
}

static void configure(motes_host *host) {
    if (reach_of_cutoff(host) > 1)
        host->say(host, "so few atoms fill so small a box that the potential is cut at half of it");
    fit_radius(host);
}

static const motes_param params[] = {{.name = "radius", .group = "Fitted to the count"}};

MOTES_PLUGIN(.name = "molecules", .description = "A cooled vapour of atoms condenses",
             .shader_file = "molecules.comp", .count = 108000, .software_count = 1372,
             .camera_position = {2.4F, 1.5F, 3.3F}, .camera_target = {0, -0.18F, 0},
             .settings = "simulation.speed = 3\n"
                         "render.look = solid\n"
                         "render.background = 0.006, 0.006, 0.012\n",
             MOTES_PARAMS(params), .configure = configure, .before_step = fit_radius);
