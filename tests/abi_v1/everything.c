// Uses every hook and member of ABI version 1, and says what it saw. Like the header beside it, it
// stands for plugins that are already built, so it never changes. It is both C and C++.
#include "motes/plugin.h"

#include <stdio.h>

typedef struct {
    uint32_t starts, steps;
} State;

#define SAY(...)                                                                                   \
    do {                                                                                           \
        char line[200];                                                                            \
        snprintf(line, sizeof line, __VA_ARGS__);                                                  \
        host->say(host, line);                                                                     \
    } while (0)

static void start(motes_host *host) {
    State *state = (State *)host->data;
    SAY("start %u: count %u seed %u dt %g whole %d", ++state->starts, host->count, host->seed,
        host->dt, host->size >= sizeof *host);
}

static void configure(motes_host *host) {
    motes_suggest(host, "suggested", 2.0 * host->count);
}

static void fill(motes_host *host, const motes_chunk *chunk) {
    for (uint32_t id = chunk->first; id < chunk->first + chunk->count; id++) {
        double position[3] = {0}, kind = -(double)id, tag = 0;
        motes_take(chunk, id, "position", position, 3);
        motes_take(chunk, id, "tag", &tag, 1);
        position[1] = motes_random(host, id, 0);
        tag += id;
        motes_put(chunk, id, "position", position, 3);
        motes_put(chunk, id, "kind", &kind, 1);
        motes_put(chunk, id, "tag", &tag, 1);
    }
    SAY("fill: fields %u missing %d whole %d", chunk->field_count,
        motes_put(chunk, 0, "missing", &host->dt, 1), chunk->size >= sizeof *chunk);
}

static void before_step(motes_host *host) {
    State *state = (State *)host->data;
    SAY("step %u: at %u time %g", ++state->steps, (unsigned)host->step, host->time);
}

static void pointer(motes_host *host, const motes_pointer_event *event) {
    double at[3] = {host->pointer[0], host->pointer[1], host->pointer[2]};
    host->set(host, "clicked", at, 3);
    SAY("pointer: action %u modifiers %u down %u z %g eye %g whole %d", event->action,
        event->modifiers, host->pointer_down, event->position[2], event->eye[2],
        event->size >= sizeof *event);
}

static void key(motes_host *host, const motes_key_event *event) {
    double at[3] = {0};
    uint32_t count = host->get(host, "clicked", at, 3);
    motes_set(host, "speed", motes_get(host, "speed") + at[1]);
    SAY("key %s: numbers %u whole %d", event->name, count, event->size >= sizeof *event);
}

static void markers(motes_host *host) {
    static const float centre[] = {0, 1, 0}, red[] = {1, 0, 0};
    host->mark(host, centre, 1, red);
}

static const motes_param params[] = {
    {"speed", "4", "0, 8", "From the table", "Motion"},
    {"suggested", "1", NULL, NULL, NULL},
    {"clicked", "0, 0, 0", "color", NULL, NULL},
};

MOTES_PLUGIN(.name = "version one", .description = "Everything in the first ABI", .help = "Any key",
             .shader_file = "everything.comp", .shader_source = NULL, .count = 5,
             .software_count = 5, .camera_position = {0, 1, 7}, .camera_target = {0, 1, 0},
             .settings = "render.bloom = 0\nsimulation.dt = 0.25\n", MOTES_PARAMS(params),
             .data_size = sizeof(State), .data_version = 3, .start = start, .configure = configure,
             .fill = fill, .before_step = before_step, .pointer = pointer, .key = key,
             .markers = markers);
