// Rods bounce round a tray, here on the CPU, and each step streams them to the shader as a grid.
#include <math.h>
#include <motes/plugin.h>

enum { RODS = 7 };                         // As in the shader's grid.
static const float TRAY[2] = {1.6F, 0.9F}; // Half of its size.

// The data block, so that a rewind or a snapshot has the rods too.
typedef struct {
    float place[RODS][2], heading[RODS][2];
    uint32_t throws;
} Rods;

static void throw_rods(motes_host *host) {
    Rods *rods = host->data;
    for (uint32_t i = 0; i < RODS; i++) {
        double angle = 6.2831853 * motes_random(host, i, 2 + rods->throws);
        rods->heading[i][0] = (float)cos(angle);
        rods->heading[i][1] = (float)sin(angle);
    }
    rods->throws++;
}

static void start(motes_host *host) {
    Rods *rods = host->data;
    if (host->step) return; // Only the count has changed.
    rods->throws = 0;
    for (uint32_t i = 0; i < RODS; i++)
        for (uint32_t c = 0; c < 2; c++)
            rods->place[i][c] = 0.7F * TRAY[c] * (float)(2 * motes_random(host, i, c) - 1);
    throw_rods(host);
}

static void before_step(motes_host *host) {
    Rods *rods = host->data;
    float speed = (float)motes_get(host, "speed"), velocity[RODS][2];
    for (int i = 0; i < RODS; i++)
        for (int c = 0; c < 2; c++) {
            float *place = &rods->place[i][c], *heading = &rods->heading[i][c];
            if (fabsf(*place) > 0.8F * TRAY[c] && *place * *heading > 0) *heading = -*heading;
            velocity[i][c] = speed * *heading;
            *place += velocity[i][c] * (float)host->dt;
        }
    host->write(host, "rods.place", 0, RODS, MOTES_FLOAT, 2, rods->place);
    host->write(host, "rods.velocity", 0, RODS, MOTES_FLOAT, 2, velocity);
}

static void key(motes_host *host, const motes_key_event *event) {
    if (strcmp(event->name, "throw") == 0) throw_rods(host);
}

static const motes_param params[] = {
    {.name = "speed", .value = "0.3", .range = "0, 1", .help = "Of the rods"},
    {.name = "throw", .range = "button", .help = "Send the rods off in new directions"},
};

MOTES_PLUGIN(.name = "marbling", .description = "Rings of ink, combed by rods that the CPU moves",
             .shader_file = "marbling.comp", .count = 4000000, .software_count = 100000,
             .camera_position = {0, 0, 2.1F}, MOTES_PARAMS(params), .data_size = sizeof(Rods),
             .start = start, .before_step = before_step, .key = key);
