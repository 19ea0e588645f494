// Writes or reads every particle's velocity in each step, and does nothing else.
#include <motes/plugin.h>

enum { MOST = 10000000 };
static float rows[3 * MOST];

static void start(motes_host *host) {
    for (uint32_t i = 0; i < 3 * host->count && i < 3 * MOST; i++) rows[i] = 1;
}

static void before_step(motes_host *host) {
    uint32_t count = host->count < MOST ? host->count : MOST, moved = 0;
    if (motes_get(host, "writes") != 0)
        moved = host->write(host, "velocity", 0, count, MOTES_FLOAT, 3, rows);
    if (motes_get(host, "reads") != 0)
        moved = host->read(host, "velocity", 0, count, MOTES_FLOAT, 3, rows);
    motes_set(host, "moved", moved);
}

static const motes_param params[] = {
    {.name = "writes", .value = "false"}, {.name = "reads", .value = "false"}, {.name = "moved"}};

MOTES_PLUGIN(.shader_source =
                 "struct Particle { vec3 position; vec3 velocity; };"
                 "void update(inout Particle p) { p.position += p.velocity * sim.dt; }",
             MOTES_PARAMS(params), .start = start, .before_step = before_step);
