// Exact copies of earlier states, kept on the GPU within a budget, for `rewind` to go back to.
#pragma once

#include "state/state.h"

// One copy.
typedef struct {
    State state;
    uint64_t step;
    char *owner;      // The file of the behaviour that was running.
    bool before_edit; // The copy was made just before a reload, and not because time had passed.
    bool replaces;    // The copy took the place of a copy of the same step.
} Moment;

// Zeroed, it is empty.
typedef struct {
    ARRAY(Moment) moments; // Oldest first.
    size_t undone;         // How many of the newest have been rewound to or past.
} History;

// Whether enough steps of `dt` seconds have passed for another copy.
bool history_is_due(const History *history, uint64_t step, double dt);
// Copies what `now` holds, evicting older copies as need be. It makes no copy if there is no room.
void history_record(History *history, const Moment *now, size_t budget);
// The edit for which the newest copy was made did not happen, so neither did the copy.
void history_retract(History *history, uint64_t step);
// Evicts copies until the rest fit.
void history_trim(History *history, size_t budget);
// Forgets what comes after the copy that was rewound to, and after `step`.
void history_forget_future(History *history, uint64_t step);
void history_clear(History *history);

// The newest copy that is at least `steps` before `step`. With negative `steps` it is the one from
// before the latest edit that has not been rewound past, or else the newest. Null if there is none.
const Moment *history_find(const History *history, uint64_t step, double steps);
// The run has gone back to this copy.
void history_arrive(History *history, const Moment *moment);
