// Exact copies of earlier states, kept on the GPU within a budget, to rewind to.
#pragma once

#include "sim/sim.h"

typedef struct {
    Store *store;
    uint64_t step;
    double time;
    char *owner; // The path of the behaviour whose data block this is.
    void *data;
    uint32_t data_size, data_version;
    bool before_reload;
} Moment;

// Zeroed, it is empty.
typedef struct {
    ARRAY(Moment) moments; // Oldest first.
    size_t undone;         // How many of the newest have been rewound to or past.
} History;

// Whether a step is about to start from a state that is worth a copy.
bool history_is_due(const History *history, const World *world);
// False if the state is larger than the whole budget.
bool history_record(History *history, const World *world, bool before_reload, size_t budget);
// The reload for which the newest copy was made did not happen.
void history_retract(History *history, uint64_t step);
// Evicts copies until the rest fit.
void history_trim(History *history, size_t budget);
// Forgets what comes after the copy that was rewound to, and after `step`.
void history_forget_future(History *history, uint64_t step);
void history_clear(History *history);

// Where `rewind` goes from here: with negative `steps`, to before the latest reload if it can.
const Moment *history_find(const History *history, uint64_t step, double steps);
void history_arrive(History *history, const Moment *moment);
