// Chooses each time step from the greatest force, and stops when that is small enough.
#include <math.h>
#include <motes/plugin.h>
#include <stdio.h>

// The discs are sized to cover that share of the unit sphere.
static void configure(motes_host *host) {
    motes_fit(host, "diameter", 4 * sqrt(motes_get(host, "cover") / host->count));
}

static void start(motes_host *host) {
    *(uint32_t *)host->data = 0;
}

static void before_step(motes_host *host) {
    const double longest_step = 1.0 / 60; // Any longer, and the discs would overshoot.
    uint32_t *has_settled = host->data;
    float speed = 0; // In diameters a second, as the last step left it.
    if (!host->read(host, "greatest.speed", 0, 1, MOTES_FLOAT, 1, &speed)) return;
    // Before the first step there is only the lowest float.
    if (speed < 0) speed = 100;
    motes_set(host, "simulation.dt", fmin(motes_get(host, "stride") / speed, longest_step));

    uint32_t had_settled = *has_settled;
    *has_settled = speed < motes_get(host, "tolerance");
    if (!*has_settled || had_settled) return;
    char message[64];
    snprintf(message, sizeof message, "settled after %llu steps", (unsigned long long)host->step);
    host->say(host, message);
    host->command(host, "pause");
}

static const motes_param params[] = {
    {.name = "cover",
     .value = "0.78",
     .range = "0.3, 0.85",
     .help = "The share of the sphere under discs, after a reset"},
    {.name = "stride",
     .value = "0.05",
     .range = "0.01, 0.2",
     .help = "The most diameters that a disc may move in a step"},
    {.name = "tolerance",
     .value = "0.02",
     .range = "0.001, 1",
     .help = "It stops when no disc moves this many diameters in a second"},
};

MOTES_PLUGIN(.name = "settle",
             .description = "Discs on a sphere push apart, in steps that adapt, until none overlap",
             .shader_file = "settle.comp", .count = 20000, .software_count = 2000,
             .camera_position = {0, 0, 3.4F}, .settings = "render.look = solid\n",
             MOTES_PARAMS(params), .data_size = sizeof(uint32_t), .start = start,
             .configure = configure, .before_step = before_step);
