// Fits the world to the count, and picks a new matrix on a key.
#include <math.h>
#include <motes/plugin.h>
#include <stdio.h>

enum { SEEDS = 10000 };
static const double PI = 3.14159265358979, ASPECT = 16.0 / 9;
static const double FILLS_VIEW = 5000; // Particles.

// Each particle has as many neighbours at any count. Once the view is full, most of the room for
// more comes from a larger world and the rest from smaller creatures, so that they stay visible.
static void configure(motes_host *host) {
    double height = fmax(pow(host->count / FILLS_VIEW, 1.0 / 3), 1);
    double bounds[3] = {ASPECT * height, height, 0};
    host->fit(host, "bounds", bounds, 3);
    host->get(host, "bounds", bounds, 3);

    double share = fmax(motes_get(host, "neighbours"), 1) / host->count;
    double area = fabs(4 * bounds[0] * bounds[1]) * share, volume = area * 2 * fabs(bounds[2]);
    motes_fit(host, "radius", fmax(sqrt(area / PI), cbrt(volume / (4 * PI / 3))));
}

// The next seed depends on the step, so it is a surprise to a person and the same for a script.
static void on_key(motes_host *host, const motes_key_event *event) {
    if (strcmp(event->name, "m") != 0) return;
    uint64_t seed = (uint64_t)fabs(motes_get(host, "matrix_seed"));
    uint64_t jump = (seed + host->step + host->seed + 1) * 0x9e3779b97f4a7c15U >> 32;
    seed = (seed + 1 + jump % (SEEDS - 1)) % SEEDS;
    motes_set(host, "matrix_seed", (double)seed);

    char message[80];
    snprintf(message, sizeof message, "a new matrix: share it as --set matrix_seed=%u",
             (unsigned)seed);
    host->say(host, message);
}

static const motes_param params[] = {
    {"neighbours", "60", "10, 100", "Of each particle at a reset", "Fitted to the count"},
    {.name = "radius", .group = "Fitted to the count"},
    {.name = "bounds", .group = "Fitted to the count"},
};

MOTES_PLUGIN(.name = "life", .description = "Creatures that arise from species' likes and dislikes",
             .help = "M: a new attraction matrix\n"
                     "Hold the right button: scatter them",
             .shader_file = "life.comp", .count = 1048576, .software_count = 5000,
             .camera_position = {0, 0, 2.41F}, MOTES_PARAMS(params), .configure = configure,
             .key = on_key);
