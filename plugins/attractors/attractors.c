// Lets the pointer and keys add and remove attractors and move the emitter, and marks where they
// are.
#include <math.h>
#include <motes/plugin.h>
#include <stdio.h>

enum { MOST = 64 };

// The attractors are parameters, so scenes, snapshots and the panel all see the same ones.
typedef struct {
    double items[MOST][4];
    uint32_t count, capacity;
} Attractors;

static Attractors read_attractors(motes_host *host) {
    Attractors all = {0};
    all.capacity =
        (uint32_t)fmin(host->get(host, "attractors", all.items[0], 4 * MOST) / 4.0, MOST);
    all.count = (uint32_t)fmax(fmin(motes_get(host, "attractor_count"), all.capacity), 0);
    return all;
}

// The picture is clean until the user changes something, and then needs to see where things are.
static void show_markers(motes_host *host) {
    if (motes_get(host, "render.markers") == 0) motes_set(host, "render.markers", 1);
}

static void write_attractors(motes_host *host, const Attractors *all) {
    host->set(host, "attractors", all->items[0], 4 * all->capacity);
    motes_set(host, "attractor_count", all->count);
    show_markers(host);
}

static void add(motes_host *host) {
    Attractors all = read_attractors(host);
    if (all.count == all.capacity) {
        host->say(host, "there is no room for another attractor: remove one first");
        return;
    }
    double *added = all.items[all.count++];
    for (int c = 0; c < 3; c++) added[c] = host->pointer[c];
    added[3] = motes_get(host, "next_mass");
    write_attractors(host, &all);
}

// How far a place is from the pointer: as seen from the eye if there is one, or else in space.
static double distance_from_pointer(const motes_host *host, const float *eye, const double *place) {
    double offset2 = 0, along = 0, ray2 = 0;
    for (int c = 0; c < 3; c++) {
        double offset = place[c] - host->pointer[c], ray = eye ? host->pointer[c] - eye[c] : 0;
        offset2 += offset * offset;
        along += offset * ray;
        ray2 += ray * ray;
    }
    return ray2 > 0 ? offset2 - 0.99 * along * along / ray2 : offset2;
}

static void remove_nearest(motes_host *host, const float *eye) {
    Attractors all = read_attractors(host);
    if (!all.count) return;
    uint32_t nearest = 0;
    for (uint32_t i = 1; i < all.count; i++)
        if (distance_from_pointer(host, eye, all.items[i]) <
            distance_from_pointer(host, eye, all.items[nearest]))
            nearest = i;
    all.count--;
    memmove(all.items[nearest], all.items[nearest + 1],
            (all.count - nearest) * sizeof all.items[0]);
    memset(all.items[all.count], 0, sizeof all.items[0]);
    write_attractors(host, &all);
}

static void move_emitter(motes_host *host) {
    host->set(host, "origin", (double[]){host->pointer[0], host->pointer[1], host->pointer[2]}, 3);
    show_markers(host);
}

static void scale_next_mass(motes_host *host, double factor) {
    char message[64];
    motes_set(host, "next_mass", factor * motes_get(host, "next_mass"));
    snprintf(message, sizeof message, "the next attractor's mass is %.3g",
             motes_get(host, "next_mass"));
    host->say(host, message);
}

static void on_pointer(motes_host *host, const motes_pointer_event *event) {
    if (host->pointer_down && event->modifiers & MOTES_ALT)
        move_emitter(host);
    else if (event->action == MOTES_POINTER_PRESS && event->modifiers & MOTES_SHIFT)
        remove_nearest(host, event->eye);
    else if (event->action == MOTES_POINTER_PRESS)
        add(host);
}

static void on_key(motes_host *host, const motes_key_event *event) {
    if (!strcmp(event->name, "x")) remove_nearest(host, NULL);
    if (!strcmp(event->name, "o")) move_emitter(host);
    if (!strcmp(event->name, "]")) scale_next_mass(host, 1.5);
    if (!strcmp(event->name, "[")) scale_next_mass(host, 1 / 1.5);
}

static void mark(motes_host *host, const double *at, double radius, const float *color) {
    host->mark(host, (float[]){(float)at[0], (float)at[1], (float)at[2]}, (float)radius, color);
}

static void markers(motes_host *host) {
    static const float pulls[] = {1, 0.85F, 0.5F}, pushes[] = {0.4F, 0.6F, 1},
                       emits[] = {0.7F, 1, 0.8F};
    Attractors all = read_attractors(host);
    for (uint32_t i = 0; i < all.count; i++)
        mark(host, all.items[i], 0.16 * cbrt(fabs(all.items[i][3])),
             all.items[i][3] < 0 ? pushes : pulls);
    double origin[3] = {0};
    host->get(host, "origin", origin, 3);
    mark(host, origin, 0.04, emits);
}

static const motes_param params[] = {
    // The stream falls between the first two, which tear it into veils. The third repels.
    {.name = "attractors",
     .value = "-1.34, 0.4, -0.1, 0.027,  0.85, -0.16, -0.03, 0.035,  -0.77, 1.44, -1.57, -0.007",
     .group = "Attractors"},
    {.name = "attractor_count", .group = "Attractors"},
    {.name = "softening", .group = "Attractors"},
    {.name = "next_mass",
     .value = "0.01",
     .range = "-0.05, 0.05",
     .help = "The mass that a click adds",
     .group = "Attractors"},
    {.name = "origin", .group = "Emitter"},
    {.name = "launch_speed", .group = "Emitter"},
    {.name = "decay", .group = "Emitter"},
    {.name = "young", .group = "Colour"},
    {.name = "old", .group = "Colour"},
};

MOTES_PLUGIN(.name = "attractors", .description = "Streams of light that swing round point masses",
             .help = "Click: add an attractor\n"
                     "Shift-click or X: remove the nearest\n"
                     "Alt-click or O: move the emitter\n"
                     "[ and ]: change the next one's mass",
             .shader_file = "attractors.comp", .count = 2097152,
             .camera_position = {0.05F, 0, 2.9F}, .camera_target = {0.05F, -0.05F, 0},
             .settings = "render.exposure = 1.3\n"
                         "render.bloom = 0.5\n"
                         "render.markers = false\n",
             MOTES_PARAMS(params), .pointer = on_pointer, .key = on_key, .markers = markers);
